//! What staff set in the console for the whole shop, beside the shop file.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::OnceLock,
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Phone, phones_in};

#[derive(Clone, Debug, Default)]
pub struct StaffSettings {
    /// Changes with every edit.
    pub version: Option<String>,
    pub paused: bool,
    /// Whether an order has ever been placed or a change approved. Until then the order book is empty.
    pub has_book: bool,
    /// The switches that are off: ids of products and variants, and those of options.
    pub sold_out: BTreeSet<String>,
    pub note: Option<DayNote>,
    /// Oldest first.
    pub lessons: BTreeMap<LessonId, Lesson>,
    pub saved_replies: SavedReplies,
    phones: OnceLock<Vec<Phone>>,
}

impl StaffSettings {
    /// Every lesson is in every prompt, so their number and length are bounded.
    pub const MAX_LESSONS: usize = 200;
    /// In characters, for a question, an answer or a note.
    pub const MAX_TEXT_CHARS: usize = 600;

    pub fn is_full(&self) -> bool {
        self.lessons.len() >= Self::MAX_LESSONS
    }

    /// The lessons with this question, whatever its case, spacing and punctuation.
    pub fn lessons_on(&self, question: &str) -> impl Iterator<Item = (LessonId, &Lesson)> {
        let asked = words_of(question);
        let lessons = self.lessons.iter().map(|(id, lesson)| (*id, lesson));
        lessons.filter(move |(_, lesson)| words_of(&lesson.question) == asked)
    }

    /// The phones in the lessons and today's note, which the bot tells anyone.
    pub fn phones(&self) -> &[Phone] {
        self.phones.get_or_init(|| {
            let answers = self.lessons.values().map(|lesson| &lesson.answer);
            answers
                .chain(self.current_note().map(|note| &note.text))
                .flat_map(|text| phones_in(text))
                .collect()
        })
    }

    pub fn current_note(&self) -> Option<&DayNote> {
        self.note.as_ref().filter(|note| note.until > Timestamp::now())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LessonId(pub i64);

/// The right answer to a question, as the owner wrote it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub question: String,
    pub answer: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DayNote {
    pub text: String,
    pub until: Timestamp,
}

/// By id, which is the microsecond at which each was begun.
pub type SavedReplies = BTreeMap<i64, SavedReply>;

/// Words that staff keep ready to send. The model is never shown them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedReply {
    pub title: String,
    pub text: String,
}

impl SavedReply {
    pub const MAX_COUNT: usize = 50;
    pub const MAX_TITLE_CHARS: usize = 60;
    pub const MAX_TEXT_CHARS: usize = 2000;

    pub fn fits(&self) -> bool {
        (1..=Self::MAX_TITLE_CHARS).contains(&self.title.chars().count())
            && (1..=Self::MAX_TEXT_CHARS).contains(&self.text.chars().count())
    }
}

/// A question's words in lower case. Diacritics stay, since "bàn" (table) is not "bán" (sell).
fn words_of(question: &str) -> Vec<String> {
    let words = question.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

pub enum StaffSettingsChange {
    /// Adds a lesson, or rewrites the one with this id.
    Teach {
        id: Option<LessonId>,
        lesson: Lesson,
        /// Another lesson, which gives way to this one.
        replaces: Option<LessonId>,
        /// The item that led to it, which leaves the review list.
        reviewed: Option<ReviewId>,
    },
    Unteach(LessonId),
    /// Takes an item off the review list without a lesson.
    Dismiss(ReviewId),
    Note(Option<DayNote>),
    /// While the bot is paused, every message goes to staff.
    Pause(bool),
    /// Adds a saved reply, or rewrites the one with this id.
    SaveReply {
        id: i64,
        reply: SavedReply,
    },
    RemoveReply {
        id: i64,
        /// For the log.
        title: String,
    },
    SoldOut {
        /// As in [`StaffSettings::sold_out`].
        switch: String,
        /// For the log.
        name: String,
        sold_out: bool,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReviewId(pub String);
