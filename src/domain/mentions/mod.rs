//! Finding phones and order numbers in what a customer typed. The patterns read folded text.
//!
//! This runs on the thread that answers webhooks, so the work and the result are both bounded.

mod charges;
mod numbers;
mod phones;

use std::{hash::Hash, ops::Range};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

pub use self::{
    charges::{Charge, charges_in},
    phones::{phone_spans, phones_in, with_plain_digits, without_phones},
};
use super::{
    OrderNumber, Phone,
    text::{clean, fold, is_dash},
};

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $pattern:expr;)*) => {
        $($(#[$doc])* static $name: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("a valid pattern"));)*
    };
}
use patterns;

patterns! {
    /// "A 1001", while its case still tells it from "a" for "anh".
    SPACED_SERIES = r"(^|[ #:])([A-Z]|DH|HD) (\d{3,8})\b";
}

/// How much of a text is read. The bot answers no message as long as this.
const MAX_CHARS: usize = 5000;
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
    /// Those that the customer called an order, each whole. Sparing, since each is looked up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marked: Vec<String>,
}

impl Mentions {
    pub fn in_text(text: &str) -> Self {
        let text = head(text, MAX_CHARS);
        if !text.contains(|c: char| c.is_numeric() || c == '#') {
            return Self::default();
        }
        let original = clean(text);
        let text = prepare(&original);
        let mut mentions = Self { numbers: numbers::spellings(&text), ..Self::default() };
        let mut rest = phones::without_dates(&text).into_owned();
        for (span, phone) in phones::typed(&rest) {
            mentions.phones.push(phone);
            // Without its zero it may as well be an order's number.
            if rest[span.clone()].starts_with(['0', '+']) || span.len() > 9 {
                rest.replace_range(span.clone(), &";".repeat(span.len()));
            }
        }
        for (folded, number) in numbers::marked(&rest).take(MAX_MARKED * 2) {
            let typed = as_typed(&number, &original);
            mentions.marked.push(typed.map_or_else(|| folded.to_uppercase(), str::to_owned));
            mentions.numbers.push(number);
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

/// The word that is this number, with the case and diacritics that some order systems insist on.
fn as_typed<'a>(number: &OrderNumber, text: &'a str) -> Option<&'a str> {
    let words = text.split([' ', '\n', ',', ':', '#']);
    let words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let mut with_letters = words.filter(|word| {
        word.contains(char::is_alphabetic) && word.contains(|c: char| c.is_ascii_digit())
    });
    with_letters.find(|word| word.parse().is_ok_and(|found: OrderNumber| found == *number))
}

/// Folds clean text, after using what its case and diacritics tell.
fn prepare(text: &str) -> String {
    // Folded, "mà" (but) would read as "mã" (code).
    let mut text = with_words_apart(text).replace("mà", "m a");
    // The plain test spares most messages the pattern's cost.
    if text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_uppercase() && pair[1] == b' ') {
        text = SPACED_SERIES.replace_all(&text, "$1$2-$3").into_owned();
    }
    // Folding can lengthen it: "⑽" becomes "(10)".
    head(&fold(&text), MAX_CHARS).replace(is_dash, "-")
}

/// Puts spaces around the digits of "đơn1041nhé". Letters with a lower-case diacritic are a word, and no part of a number.
fn with_words_apart(text: &str) -> String {
    let characters: Vec<_> = text.chars().collect();
    let mut spaced = String::with_capacity(text.len());
    let mut runs = characters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic()).peekable();
    while let Some(run) = runs.next() {
        let is_word = run.iter().any(|letter| !letter.is_ascii() && letter.is_lowercase());
        if is_word && spaced.ends_with(char::is_numeric) {
            spaced.push(' ');
        }
        spaced.extend(run);
        if is_word && runs.peek().is_some_and(|next| next[0].is_numeric()) {
            spaced.push(' ');
        }
    }
    spaced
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
