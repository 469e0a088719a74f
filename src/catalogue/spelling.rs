//! Matching a name that someone typed against the names that a thing goes by.

use unicode_normalization::UnicodeNormalization;

use crate::domain::text::{fold, fold_words};

/// Folded words that say what kind of value follows, as in "size M, màu đen".
const ATTRIBUTE_WORDS: [&str; 6] = ["size", "sz", "co", "mau", "color", "colour"];

/// The ways to compare names, the stricter first.
const SPELLINGS: [fn(&str) -> String; 2] =
    [|name| name.trim().to_lowercase().nfc().collect(), key_with_points];

/// A name or code without case, diacritics, spaces and punctuation.
pub fn key(name: &str) -> String {
    fold_words(name).replace(' ', "")
}

/// As [`key`], except that 1.5L is not 15L.
fn key_with_points(name: &str) -> String {
    let is_digit_at = |at: usize| name.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let points = name.match_indices(['.', ',']);
    let points = points.filter(|(at, _)| is_digit_at(at.wrapping_sub(1)) && is_digit_at(at + 1));
    key(name) + &".".repeat(points.count())
}

/// Those that go by the name `asked`. Diacritics count only where they tell things apart: dừa is not dứa.
pub fn called<T, Names: IntoIterator<Item: AsRef<str>>>(
    things: impl Iterator<Item = T> + Clone,
    asked: &str,
    names: impl Fn(&T) -> Names,
) -> Vec<T> {
    let matches = SPELLINGS.iter().map(|spell| {
        let asked = spell(asked);
        let is_called = |thing: &T| names(thing).into_iter().any(|it| spell(it.as_ref()) == asked);
        things.clone().filter(is_called).collect::<Vec<_>>()
    });
    matches.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
}

/// A variant's values in a fixed order, so that "size M, màu đen" and "Đen / M" read the same.
pub fn values(variant: &str) -> String {
    let words = variant.split(|c: char| c.is_whitespace() || "/,:-|()".contains(c));
    let mut words: Vec<_> = words.map(|word| (fold(word), word)).collect();
    words.retain(|(folded, _)| !folded.is_empty() && !ATTRIBUTE_WORDS.contains(&&**folded));
    words.sort();
    words.into_iter().map(|(_, word)| word).collect::<Vec<_>>().join(" ")
}
