//! Matching a name that someone typed against the names that a thing goes by.

use unicode_normalization::UnicodeNormalization;

use crate::domain::text::{fold, fold_words};

/// Folded words that say what kind of value follows, as in "size M, màu đen".
const ATTRIBUTE_WORDS: [&str; 6] = ["size", "sz", "co", "mau", "color", "colour"];

const MARKS: [char; 2] = ['.', ','];

/// The ways to compare names, the stricter first.
const SPELLINGS: [fn(&str) -> String; 2] =
    [|name| name.trim().to_lowercase().nfc().collect(), key_with_decimals];

/// A name or code without case, diacritics, spaces and punctuation.
pub fn key(name: &str) -> String {
    fold_words(name).replace(' ', "")
}

/// As [`key`], except that 1.5L is not 15L.
fn key_with_decimals(name: &str) -> String {
    let mut key = key(name);
    key.extend(decimals(name).flat_map(|(whole, fraction)| [" ", whole, ".", fraction]));
    key
}

/// The two parts of each number such as 1.5 or 38,5. A mark before three digits separates thousands, and a number
/// with several marks is a list.
fn decimals(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let numbers = name.split(|c: char| !c.is_ascii_digit() && !MARKS.contains(&c));
    let parts = numbers.filter_map(|number| number.trim_matches(MARKS).split_once(MARKS));
    parts.filter(|(_, fraction)| fraction.len() != 3 && !fraction.contains(MARKS))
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
    let words = variant.split(|c: char| c.is_whitespace() || "/:-|()".contains(c));
    let words = words.flat_map(|word| {
        let has_decimal = decimals(word).next().is_some();
        word.split(move |c| c == ',' && !has_decimal)
    });
    let mut words: Vec<_> = words.map(|word| (fold(word), word)).collect();
    words.retain(|(folded, _)| !folded.is_empty() && !ATTRIBUTE_WORDS.contains(&&**folded));
    words.sort();
    words.into_iter().map(|(_, word)| word).collect::<Vec<_>>().join(" ")
}
