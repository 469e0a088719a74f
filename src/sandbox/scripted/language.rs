//! Telling Vietnamese from English, and the few words that the script can translate.

use crate::{
    domain::{Language, text::fold_words},
    sentences::count_known_words,
};

#[rustfmt::skip]
const GLOSSARY: [(&str, &str); 14] = [
    ("new", "mới nhận"), ("confirmed", "đã xác nhận"), ("being made", "đang chuẩn bị"),
    ("ready", "đã làm xong"), ("out for delivery", "đang giao"), ("delivered", "đã giao"),
    ("cancelled", "đã hủy"), ("unknown", "chưa rõ"), ("black coffee", "cà phê đen"),
    ("milk coffee", "cà phê sữa"), ("bac xiu", "bạc xỉu"), ("salt coffee", "cà phê muối"),
    ("egg banh mi", "bánh mì trứng"), ("milk tea", "trà sữa"),
];

/// `None` for a text that gives no hint, such as a phone number.
pub fn detect(text: &str) -> Option<Language> {
    let accented = text.chars().any(|letter| letter.is_alphabetic() && !letter.is_ascii());
    match count_known_words(text) {
        (0, 0) if !accented => None,
        (vi, en) if vi > en || vi == en && accented => Some(Language::Vi),
        _ => Some(Language::En),
    }
}

/// A status or an item in `language`, or as it is if the glossary lacks it.
pub fn translate(phrase: &str, language: Language) -> &str {
    let words = fold_words(phrase);
    let entry = GLOSSARY.iter().find(|(en, vi)| *en == words || fold_words(vi) == words);
    entry.map_or(phrase, |(en, vi)| language.pick(vi, en))
}
