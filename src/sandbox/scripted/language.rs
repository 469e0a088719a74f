//! Telling Vietnamese from English, and the few words that the script can translate.

use crate::{config::Language, domain::text::fold_words};

const VIETNAMESE: &str = "ah anh ban bao cam chao chi cho chua co cua cuu da dau dc dia don duoc em \
    gap gi gia giao gio giup hang hoi khach khong ko kiem la luc ma may minh mo mon muon nao nay nguoi \
    nhan nhe nhieu oi phi quan roi sao sdt thanh tien toi tra trong va vay voi xin dat huy lay ly phe";
const ENGLISH: &str = "about and any are arrived can close cost day deliver delivered delivery do does \
    for from has have hello help hi hours how is it much my number of open order orders pay phone \
    please price status thank thanks the this to want was we what when where with you your \
    add cancel coffee left like pick yet";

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
    // Folded, "ít" would count as English.
    let words = ["it da", "it duong", "it ngot"]
        .iter()
        .fold(fold_words(text), |words, less| words.replace(less, "da"));
    let count = |known: &str| {
        let is_known = |word: &&str| known.split(' ').any(|known| known == *word);
        words.split(' ').filter(is_known).count()
    };
    let accented = text.chars().any(|letter| letter.is_alphabetic() && !letter.is_ascii());
    match (count(VIETNAMESE), count(ENGLISH)) {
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
