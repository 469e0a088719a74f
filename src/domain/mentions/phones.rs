//! Phones in running text.

use std::{borrow::Cow, ops::Range};

use regex_lite::Captures;

use super::{patterns, runs_of};
use crate::domain::{Phone, text::clean};

patterns! {
    DATE = r"\b\d\d?[./-]\d\d?[./-](?:19|20)\d\d\b";
}

/// Letters that may touch a phone: "sdt0901000001". After any others the digits are an order's.
const BEFORE_A_PHONE: [&str; 8] = ["dt", "so", "la", "phone", "tel", "zalo", "thoai", "minh"];

/// Whatever in a text reads as a phone. It may be of any length, and is not bounded as a message is.
pub fn phones_in(text: &str) -> Vec<Phone> {
    find(&without_dates(&clean(text)), |_| false).into_iter().map(|(_, phone)| phone).collect()
}

/// The text with an ellipsis in place of each phone for which `is_meant`, given the text before it and its own.
pub fn without_phones(text: &str, is_meant: fn(&str, &str) -> bool) -> String {
    let mut text = clean(text).into_owned();
    for (span, _) in find(&without_dates(&text), |_| false).into_iter().rev() {
        if is_meant(&text[..span.start], &text[span.clone()]) {
            text.replace_range(span, "…");
        }
    }
    text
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
            let phone = (has_prefix || lost_its_zero && !typed.ends_with("000"))
                .then(|| typed.replace(',', ".").parse().ok())??;
            Some((start..last.end, phone))
        };
        found.extend(groups[index..].iter().take(MAX_GROUPS).rev().find_map(read));
    }
    found
}
