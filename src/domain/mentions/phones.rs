//! Phones in running text.

use std::{borrow::Cow, ops::Range};

use regex_lite::Captures;
use unicode_normalization::UnicodeNormalization;

use super::{patterns, runs_of};
use crate::domain::{
    Phone,
    text::{clean, fold},
};

patterns! {
    /// A year of two digits needs a space after it, or it could be the start of 09.01.23.45.67.
    DATE = r"\b\d\d?[./-]\d\d?[./-](?:19|20)\d\d\b|(?:^| )[0-3]?\d[./-][01]?\d[./-]\d\d ";
}

/// Letters that may touch a phone: "sdt0901000001". After any others the digits are an order's.
const BEFORE_A_PHONE: [&str; 8] = ["dt", "so", "la", "phone", "tel", "zalo", "thoai", "minh"];

/// Words that call the digits after them a phone.
const LABELS: [&str; 9] = ["sdt", "dt", "goi", "lh", "thoai", "zalo", "phone", "tel", "call"];

/// Whatever in a text reads as a phone. It may be of any length, and is not bounded as a message is.
pub fn phones_in(text: &str) -> Vec<Phone> {
    phone_spans(&with_plain_digits(text)).into_iter().map(|(_, phone)| phone).collect()
}

/// Each phone with where it stands, in a text from [`with_plain_digits`].
pub fn phone_spans(text: &str) -> Vec<(Range<usize>, Phone)> {
    find(&without_dates(text), |_| false)
}

/// The text with an ellipsis in place of each phone that follows a word such as "gọi", and of each other one
/// for which `is_meant`, given the text before it and its own.
pub fn without_phones(text: &str, is_meant: fn(&str, &str) -> bool) -> String {
    let mut text = with_plain_digits(text);
    for (span, _) in phone_spans(&text).into_iter().rev() {
        let before = &text[..span.start];
        if ends_with_a_label(before) || is_meant(before, &text[span.clone()]) {
            text.replace_range(span, "…");
        }
    }
    text
}

fn ends_with_a_label(text: &str) -> bool {
    let mut words = text.rsplit(|c: char| !c.is_alphanumeric());
    words.find(|word| !word.is_empty()).is_some_and(|word| LABELS.contains(&fold(word).as_str()))
}

/// Clean text with ordinary digits in place of bold or wide ones, as shops use on Facebook.
pub fn with_plain_digits(text: &str) -> String {
    let plain = |c: char| match c {
        '０'..='９' | '𝟎'..='𝟿' => c.nfkc().next().unwrap_or(c),
        _ => c,
    };
    clean(text).chars().map(plain).collect()
}

/// The phones that a customer typed, in folded text that has no dates.
pub(super) fn typed(text: &str) -> Vec<(Range<usize>, Phone)> {
    find(text, |before| {
        before.ends_with(|c: char| c.is_ascii_alphabetic() || c == '#')
            && !BEFORE_A_PHONE.iter().any(|word| before.ends_with(word))
    })
}

/// Blanks out dates, whose digits could pass for a phone's. Everything else keeps its place.
pub(super) fn without_dates(text: &str) -> Cow<'_, str> {
    // The plain test spares most texts the pattern's cost.
    if !text.contains(['.', '/', '-']) {
        return text.into();
    }
    DATE.replace_all(text, |date: &Captures| ";".repeat(date[0].len()))
}

/// Each phone, with where it stands, unless it comes after text that `is_glued` to it.
/// Its digits may come in groups, next to other numbers.
fn find(text: &str, is_glued: fn(&str) -> bool) -> Vec<(Range<usize>, Phone)> {
    const MAX_GROUPS: usize = 12;
    let groups = runs_of(text, u8::is_ascii_digit);
    let mut found: Vec<(Range<usize>, Phone)> = Vec::new();
    for (index, first) in groups.iter().enumerate() {
        let (before, digits) = (&text[..first.start], &text[first.clone()]);
        // "02" alone starts a date, not a landline, and "-84" alone ends a number.
        if is_glued(before)
            || digits == "02"
            || digits == "84" && before.ends_with(['-', '/', '_'])
            || found.last().is_some_and(|(span, _)| span.end > first.start)
        {
            continue;
        }
        let start = first.start - usize::from(before.ends_with('+'));
        let has_prefix = start < first.start || digits.starts_with('0') || digits.starts_with("84");
        let read = |last: &Range<usize>| {
            let typed = text.get(start..last.end).filter(|typed| typed.len() <= 32)?;
            if typed.bytes().filter(u8::is_ascii_digit).count() < Phone::MIN_DIGITS {
                return None;
            }
            let lost_its_zero = digits.len() == 9 && last == first
                || typed.len() == 11 && typed.split(' ').all(|group| group.len() == 3);
            // With spaces too, slashes are those of dates: 03/01 - 05/01 10h.
            let other_separators: &[char] = if typed.contains(' ') { &[','] } else { &[',', '/'] };
            let phone = (has_prefix || lost_its_zero && !typed.ends_with("000"))
                .then(|| typed.replace(other_separators, ".").parse().ok())??;
            Some((start..last.end, phone))
        };
        found.extend(groups[index..].iter().take(MAX_GROUPS).rev().find_map(read));
    }
    found
}
