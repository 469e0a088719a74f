//! Splitting text into words that compare with or without their diacritics.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::domain::text::{clean, fold};

/// The five tones, the marks of â, ă and ơ, and the letter đ.
const MARKS: [char; 9] =
    ['\u{300}', '\u{301}', '\u{303}', '\u{309}', '\u{323}', '\u{302}', '\u{306}', '\u{31b}', 'đ'];
/// How a Vietnamese syllable can start and end, without diacritics.
const ONSETS: &str = "b c ch d g gh h k kh l m n ng ngh nh p ph q r s t th tr v x";
const CODAS: &str = "c ch m n ng nh p t";

/// A run of letters or of digits. In Vietnamese that is one syllable.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Word {
    /// In lower case, without diacritics.
    pub plain: String,
    /// A bit for each of [`MARKS`] that it has. Their places are not kept, so `hòa` equals `hoà`.
    pub marks: u16,
}

impl Word {
    fn new(text: &str) -> Self {
        let bit = |part| MARKS.iter().position(|&mark| mark == part).map_or(0, |at| 1 << at);
        let parts = text.nfd().map(|part| if "ĐðÐ".contains(part) { 'đ' } else { part });
        let marks = if text.is_ascii() { 0 } else { parts.map(bit).fold(0, |all, it| all | it) };
        Self { plain: fold(text), marks }
    }

    /// Whether this is `written`, typed with all of its diacritics or with none.
    pub fn can_be(&self, written: &Self) -> bool {
        self.plain == written.plain && (self.marks == 0 || self.marks == written.marks)
    }

    pub fn is_number(&self) -> bool {
        self.plain.starts_with(|first: char| first.is_ascii_digit())
    }

    /// A brand, a loanword or a misspelling. Unlike a syllable, it seldom has a second meaning.
    pub fn is_foreign(&self) -> bool {
        let is_vowel = |letter| "aeiouy".contains(letter);
        let is_in =
            |list: &str, part: &str| part.is_empty() || list.split(' ').any(|it| it == part);
        let (onset, rest) = self.plain.split_at(self.plain.find(is_vowel).unwrap_or(0));
        let is_syllable = is_in(ONSETS, onset) && is_in(CODAS, rest.trim_start_matches(is_vowel));
        self.plain.len() >= 3 && !self.is_number() && !is_syllable
    }
}

/// Letters and digits are split apart, so that `500ml` and `500 ml` are the same two words.
pub fn split(text: &str) -> Vec<Word> {
    let text = clean(text);
    let mut words = Vec::new();
    for mut run in text.split(|it: char| !it.is_alphanumeric() && !is_combining_mark(it)) {
        while let Some(first) = run.chars().next() {
            let end = run.find(|it: char| it.is_numeric() != first.is_numeric());
            let (word, rest) = run.split_at(end.unwrap_or(run.len()));
            words.push(Word::new(word));
            run = rest;
        }
    }
    words.retain(|word| !word.plain.is_empty());
    words
}
