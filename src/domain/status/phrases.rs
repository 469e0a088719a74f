//! Finding the known phrases in a status, with or without their diacritics.

use std::{collections::HashMap, sync::LazyLock};

use unicode_normalization::UnicodeNormalization;

use super::wordings::{Meaning, WORDINGS};
use crate::domain::text::fold;

const MAX_PHRASE_WORDS: usize = 10;

/// Every phrase, under its folded words. Phrases that differ only in diacritics share a key.
static PHRASES: LazyLock<HashMap<String, Vec<Phrase>>> = LazyLock::new(|| {
    let mut phrases = HashMap::<_, Vec<_>>::new();
    for &(meaning, patterns) in WORDINGS {
        for pattern in patterns.split(", ") {
            let ends_clause = pattern.ends_with('.');
            for text in expand(pattern.trim_end_matches('.')) {
                phrases.entry(fold(&text)).or_default().push(Phrase { text, meaning, ends_clause });
            }
        }
    }
    phrases
});

struct Phrase {
    text: String,
    meaning: Meaning,
    ends_clause: bool,
}

pub struct Word<'a> {
    written: &'a str,
    folded: String,
    pub starts_clause: bool,
}

pub fn words_of(text: &str) -> Vec<Word<'_>> {
    let clauses = text.split(|c| ",;:./|()[]–—→>\n".contains(c)).flat_map(|it| it.split(" - "));
    let words = clauses.flat_map(|clause| {
        clause.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).enumerate()
    });
    words
        .map(|(nth, written)| Word { written, folded: fold(written), starts_clause: nth == 0 })
        .collect()
}

/// The meaning of the longest phrase that opens `words` within one clause, and the words after it.
pub fn phrase_at<'w, 'a>(words: &'w [Word<'a>]) -> Option<(Meaning, &'w [Word<'a>])> {
    let further = words.get(1..)?.iter().take(MAX_PHRASE_WORDS);
    let clause = 1 + further.take_while(|word| !word.starts_clause).count();
    (1..=clause).rev().find_map(|length| {
        let (head, rest) = words.split_at(length);
        let key = head.iter().map(|word| word.folded.as_str()).collect::<Vec<_>>().join(" ");
        let fits = |phrase: &&Phrase| phrase.fits(head, length == clause);
        let mut meanings = PHRASES.get(&key)?.iter().filter(fits).map(|phrase| phrase.meaning);
        let first = meanings.next()?;
        Some((if meanings.all(|other| other == first) { first } else { Meaning::Unsure }, rest))
    })
}

impl Phrase {
    /// Diacritics may be left out, but never changed: "mời" is not "mới".
    fn fits(&self, words: &[Word], ends_clause: bool) -> bool {
        // One bare word says too little when more follows or it looks like a name: "cho chị Lan", "Huy".
        let may_be_bare = words.len() > 1 || ends_clause && !words[0].is_capitalised();
        let fits = |(word, spelling): (&Word, &str)| {
            word.is(spelling) || may_be_bare && word.written.is_ascii()
        };
        (ends_clause || !self.ends_clause) && words.iter().zip(self.text.split(' ')).all(fits)
    }
}

impl Word<'_> {
    pub fn is_any(&self, spellings: &[&str]) -> bool {
        spellings.contains(&self.written.to_lowercase().as_str())
    }

    pub fn is_about_cancelling(&self) -> bool {
        self.folded == "huy" || self.folded.starts_with("cancel")
    }

    /// For a `spelling` that folds alike. Either vowel may carry the tone: "hủy" is "huỷ".
    fn is(&self, spelling: &str) -> bool {
        let marks = |word: &str| word.nfd().filter(|c| !c.is_ascii()).collect::<String>();
        marks(&self.written.to_lowercase()) == marks(spelling)
    }

    fn is_capitalised(&self) -> bool {
        self.written.starts_with(char::is_uppercase) && self.written.ends_with(char::is_lowercase)
    }
}

/// Every phrase that a pattern stands for.
fn expand(pattern: &str) -> Vec<String> {
    pattern.split(' ').fold(vec![String::new()], |heads, part| {
        let choices =
            part.trim_end_matches('?').split('|').chain(part.ends_with('?').then_some(""));
        let join = |head: &String, choice: &str| {
            format!("{head} {}", choice.replace('_', " ")).trim().to_owned()
        };
        choices.flat_map(|choice| heads.iter().map(move |head| join(head, choice))).collect()
    })
}
