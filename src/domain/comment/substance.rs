//! Telling a comment that says something from one that only tags friends or cheers.

use serde::{Deserialize, Serialize};

use crate::domain::text::{clean, fold_words, has_any_phrase};

/// Faces that are typed with a letter or a digit.
const EMOTICONS: [&str; 9] = [":d", ":p", ":v", ":3", ":o", "<3", "xd", "=d", ";p"];
/// With diacritics, since without them several are everyday words: "Đỗ" and "đỏ", "Lê" and "lẻ".
#[rustfmt::skip]
const FAMILY_NAMES: [&str; 24] = [
    "Nguyễn", "Trần", "Lê", "Phạm", "Hoàng", "Huỳnh", "Phan", "Vũ", "Võ", "Đặng", "Bùi", "Đỗ", "Ngô", "Dương", "Đinh",
    "Trương", "Nguyen", "Tran", "Pham", "Hoang", "Huynh", "Bui", "Truong", "Le",
];
/// Some people start every word with a capital. With one of these, their words are no name.
#[rustfmt::skip]
const SHOPPING_WORDS: [&str; 16] = [
    "bao nhieu", "bn", "bnhieu", "ib", "inbox", "size", "sz", "ship", "shop", "mua", "lay", "chot", "con", "khong", "ko",
    "xin gia",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Substance {
    /// Something to answer.
    Words,
    /// A photo or a video, and no text.
    Picture,
    /// Only tags, emoji or a sticker.
    Nothing,
}

impl Substance {
    /// `tagged` are the names in the text that the platform says are tags.
    pub fn of(text: &str, tagged: &[&str], has_picture: bool) -> Self {
        let text = clean(text.trim());
        if text.is_empty() {
            return if has_picture { Self::Picture } else { Self::Nothing };
        }
        // A lone full stop is how Vietnamese shoppers ask for the price.
        if text.chars().all(|c| matches!(c, '.' | '?')) {
            return Self::Words;
        }
        let untagged = tagged.iter().filter(|name| !name.trim().is_empty());
        let untagged =
            untagged.fold(text.into_owned(), |text, name| text.replace(&*clean(name), " "));
        let is_said = |word: &&str| {
            word.contains(char::is_alphanumeric)
                && !word.starts_with('@')
                && !EMOTICONS.contains(&word.to_lowercase().as_str())
        };
        let words: Vec<_> = untagged.split_whitespace().filter(is_said).collect();
        if words.is_empty() || are_names(&words) { Self::Nothing } else { Self::Words }
    }
}

/// Facebook often gives a tag as the bare name. In doubt this is false, since a needless reply costs
/// less than a missed customer.
fn are_names(words: &[&str]) -> bool {
    let letters =
        |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '?').to_owned();
    let words: Vec<_> = words.iter().copied().map(letters).collect();
    let is_capitalised = |word: &String| {
        word.starts_with(char::is_uppercase) && word.chars().skip(1).all(char::is_lowercase)
    };
    words.len() >= 2
        && words.iter().all(is_capitalised)
        && words.iter().any(|word| FAMILY_NAMES.contains(&word.as_str()))
        && !words.iter().any(|word| word == "Giá")
        && !has_any_phrase(&fold_words(&words.join(" ")), &SHOPPING_WORDS)
}
