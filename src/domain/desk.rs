//! What staff set in the console for the whole shop, beside the shop file.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default)]
pub struct Desk {
    /// Changes with every edit.
    pub version: Option<String>,
    pub paused: bool,
    /// Whether staff have ever approved a request. Until then the order book is empty.
    pub has_approvals: bool,
    /// Names as the menu has them.
    pub sold_out: BTreeSet<String>,
    pub note: Option<DayNote>,
    /// Oldest first.
    pub lessons: BTreeMap<LessonId, Lesson>,
}

impl Desk {
    /// Every lesson is in every prompt, so their number and length are bounded.
    pub const MOST_LESSONS: usize = 200;
    /// In characters, for a question, an answer or a note.
    pub const LONGEST_TEXT: usize = 600;

    pub fn is_full(&self) -> bool {
        self.lessons.len() >= Self::MOST_LESSONS
    }

    /// The lesson with this very question.
    pub fn lesson_on(&self, question: &str) -> Option<LessonId> {
        let question = question.to_lowercase();
        let is_it = |lesson: &Lesson| lesson.question.to_lowercase() == question;
        self.lessons.iter().find_map(|(id, lesson)| is_it(lesson).then_some(*id))
    }

    pub fn current_note(&self) -> Option<&DayNote> {
        self.note.as_ref().filter(|note| note.until > Timestamp::now())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LessonId(pub i64);

/// The right answer to a question, as the owner wrote it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lesson {
    pub question: String,
    pub answer: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DayNote {
    pub text: String,
    pub until: Timestamp,
}
