//! Finding phones and order numbers in what a customer typed. The patterns read folded text.
//!
//! This runs on the thread that answers webhooks, so the work and the result are both bounded.

use std::{hash::Hash, iter, ops::Range, sync::LazyLock};

use indexmap::IndexSet;
use regex_lite::{Captures, Regex};
use serde::{Deserialize, Serialize};

use super::{OrderNumber, Phone, text::fold};

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $pattern:expr;)*) => {
        $($(#[$doc])* static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("a valid pattern"));)*
    };
}

patterns! {
    /// "A 1001", while its case still tells it from "a" for "anh".
    SPACED_SERIES = r"(^|[ #:])([A-Z]|DH|HD) (\d{3,8})\b";
    DATE = r"\b\d\d?[./-]\d\d?[./-](?:19|20)\d\d\b";
    MARKER = r"(?:\b(?:ma ?)?don|\borders?|\bma|#)(?:[ :.]*(?:hang|so|la|cua|minh|em|toi|numbers?|no|id|is|are))*[ :.#]*";
    NUMBER = r"^(?:[a-z]{1,3}[-_]?)?\d{3,}(?:[-_]\d+|[a-z]{1,2}\d[a-z\d]*)*";
    AFTER_HASH = r"^[a-z\d]+(?:[-_][a-z]*\d+)*";
    AND = r"^[ ,&/]*(?:(?:va|voi|hay|and|or)\b)?[ #]*";
    /// What makes the number before it a price, a quantity or a house number.
    UNIT = r"^(?:[.,]\d{3}(?:\D|$)|/\d| ?(?:k|d|ng|nghin|ngan|tr|trieu|dong|vnd|ly|coc|phan|cai)\b)";
}

/// Letters that may touch a phone: "sđt0901000001". After any others the digits are an order's.
const BEFORE_A_PHONE: [&str; 8] = ["dt", "so", "la", "phone", "tel", "zalo", "thoai", "minh"];
/// The most runs of letters or digits in one order number.
const MAX_RUNS: usize = 6;
/// How much of a text is read. The bot answers no message as long as this.
const MAX_CHARS: usize = 5000;
/// How many markers, such as "đơn" or "#", are followed, and how far past each.
const MAX_MARKERS: usize = 64;
const MAX_CHARS_AFTER_MARKER: usize = 256;
const MAX_PHONES: usize = 16;
const MAX_NUMBERS: usize = 100;
const MAX_MARKED: usize = 10;

/// Each list is in the order of the text. Of too many phones or numbers the first and the last are
/// kept, since search takes the first and the proof the last. Of too many marked ones, the first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mentions {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub phones: Vec<Phone>,
    /// Everything that could be an order's number. Generous, since only a lookup counts as a guess.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub numbers: Vec<OrderNumber>,
    /// Those that the customer called an order. Sparing, since each is looked up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marked: Vec<String>,
}

impl Mentions {
    pub fn in_text(text: &str) -> Self {
        let text = head(text, MAX_CHARS);
        if !text.contains(|c: char| c.is_numeric() || c == '#') {
            return Self::default();
        }
        // Folded, "mà" (but) would read as "mã" (code).
        let mut text = text.replace("mà", "m a").replace("ma\u{300}", "m a");
        // The plain tests before two of the patterns spare most messages their cost.
        if text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_uppercase() && pair[1] == b' ') {
            text = SPACED_SERIES.replace_all(&text, "$1$2-$3").into_owned();
        }
        // Folding can lengthen it: "⑽" becomes "(10)".
        let text = head(&fold(&text), MAX_CHARS).replace(['‐', '‒', '–'], "-");
        let mut rest = match text.contains(['.', '/', '-']) {
            true => {
                DATE.replace_all(&text, |date: &Captures| ";".repeat(date[0].len())).into_owned()
            }
            false => text.clone(),
        };
        let mut mentions = Self { numbers: spellings(&text), ..Self::default() };
        for (span, phone) in phones(&rest) {
            mentions.phones.push(phone);
            // Without its zero it may as well be an order's number.
            if rest[span.clone()].starts_with(['0', '+']) || span.len() > 9 {
                rest.replace_range(span.clone(), &";".repeat(span.len()));
            }
        }
        for marker in MARKER.find_iter(&rest).take(MAX_MARKERS) {
            let after = head(&rest[marker.end()..], MAX_CHARS_AFTER_MARKER);
            for (typed, number) in marked(after, marker.as_str().ends_with('#')).take(MAX_MARKED) {
                mentions.numbers.push(number);
                mentions.marked.push(typed.to_uppercase());
            }
        }
        mentions.bounded()
    }

    /// What several messages mention together. They are given oldest first.
    pub fn merge<'a>(messages: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        for Self { phones, numbers, marked } in messages {
            all.phones.extend_from_slice(phones);
            all.numbers.extend_from_slice(numbers);
            all.marked.extend_from_slice(marked);
        }
        all.bounded()
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// A phone that is repeated stays so, because it matters which was typed last.
    fn bounded(self) -> Self {
        Self {
            phones: first_and_last(self.phones, MAX_PHONES),
            numbers: first_and_last(distinct(self.numbers).collect(), MAX_NUMBERS),
            marked: distinct(self.marked).take(MAX_MARKED).collect(),
        }
    }
}

/// The number after a marker, and further ones like it: "đơn 1041 và 1042". Each as typed and as read.
fn marked(mut rest: &str, after_hash: bool) -> impl Iterator<Item = (&str, OrderNumber)> {
    let mut found = NUMBER.find(rest).or_else(|| AFTER_HASH.find(rest).filter(|_| after_hash));
    iter::from_fn(move || {
        let typed = found.take()?.as_str();
        rest = &rest[typed.len()..];
        let is_amount = (typed.len() <= 3 || typed.ends_with("000")) && UNIT.is_match(rest)
            || typed.len() > 4
                && typed.ends_with("000")
                && typed.starts_with(|c: char| c.is_ascii_digit());
        let number = typed.parse().ok().filter(|_| after_hash || !is_amount)?;
        rest = &rest[AND.find(rest).map_or(0, |and| and.end())..];
        found = NUMBER.find(rest).filter(|next| next.len() == typed.len());
        Some((typed, number))
    })
}

/// At most `max` characters. A word that the cut would divide is left out: half a number is another number.
fn head(text: &str, max: usize) -> &str {
    match text.char_indices().nth(max) {
        Some((end, _)) => {
            text[..end].trim_end_matches(|c: char| c.is_ascii_alphabetic() || c.is_numeric())
        }
        None => text,
    }
}

fn distinct<T: Eq + Hash>(list: Vec<T>) -> impl Iterator<Item = T> {
    IndexSet::<T>::from_iter(list).into_iter()
}

fn first_and_last<T>(mut list: Vec<T>, max: usize) -> Vec<T> {
    if list.len() > max {
        list.drain(max / 2..list.len() - max / 2);
    }
    list
}

/// Every stretch of a word that holds a digit, so that "số1041nhé" yields 1041 and "A-1001." yields A1001.
fn spellings(text: &str) -> Vec<OrderNumber> {
    let mut found = Vec::new();
    for word in text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_/.".contains(c)) {
        let mut runs =
            [runs_of(word, u8::is_ascii_digit), runs_of(word, u8::is_ascii_alphabetic)].concat();
        runs.sort_by_key(|run| run.start);
        for (index, first) in runs.iter().enumerate().take(MAX_RUNS) {
            let stretches =
                runs[index..].iter().take(MAX_RUNS).map(|last| &word[first.start..last.end]);
            found.extend(
                stretches
                    .filter(|text| text.contains(|c: char| c.is_ascii_digit()))
                    .filter_map(|text| text.parse().ok()),
            );
        }
    }
    found
}

/// Each phone, with where it stands. Its digits may come in groups, next to other numbers.
fn phones(text: &str) -> Vec<(Range<usize>, Phone)> {
    const MAX_GROUPS: usize = 12;
    let groups = runs_of(text, u8::is_ascii_digit);
    let mut found: Vec<(Range<usize>, Phone)> = Vec::new();
    for (index, first) in groups.iter().enumerate() {
        let (before, digits) = (&text[..first.start], &text[first.clone()]);
        let is_glued = before.ends_with(|c: char| c.is_ascii_alphabetic() || c == '#')
            && !BEFORE_A_PHONE.iter().any(|word| before.ends_with(word));
        // "02" alone starts a date, not a landline.
        if is_glued
            || digits == "02"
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

fn runs_of(text: &str, belongs: fn(&u8) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.bytes().enumerate().filter(|(_, byte)| belongs(byte)) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}
