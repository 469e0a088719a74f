//! Telling Vietnamese from English.

use crate::{domain::Language, sentences::count_known_words};

/// `None` for a text that gives no hint, such as a phone number.
pub fn detect(text: &str) -> Option<Language> {
    let accented = text.chars().any(|letter| letter.is_alphabetic() && !letter.is_ascii());
    match count_known_words(text) {
        (0, 0) if !accented => None,
        (vi, en) if vi > en || vi == en && accented => Some(Language::Vi),
        _ => Some(Language::En),
    }
}
