//! Order numbers in folded text.

use std::iter;

use super::{MAX_MARKED, head, patterns, runs_of};
use crate::domain::OrderNumber;

patterns! {
    MARKER = r"(?:\b(?:(?:ma ?)?don(?:hang)?|orders?|ma)[ :.#]+|\bma ?don|#[ #]*)(?:(?:hang|so|la|cua|minh|em|toi|numbers?|no|id|is|are)[ :.#]+)*";
    /// A message that opens with a number and a phone, in either order. Phones are blanked with `;` by then.
    WITH_A_PHONE = r"^(?:ma )?(\d[\w./-]{3,})[ ,\n-]+(?:sdt[ :]*)?;{9,}|^(?:sdt[ :]*)?;{9,}[ ,\n-]+(?:ma )?(\d[\w./-]{3,})\s*$";
    /// After a full stop or a slash, a number goes on only with more digits.
    NUMBER = r"^[a-z\d]+(?:[-_][a-z\d]+|[./][a-z]*\d[a-z\d]*)*";
    AND = r"^[ ,&/]*(?:(?:va|voi|hay|and|or)\b)?[ #]*";
    /// A price, a quantity, a time or a house number, written as one word.
    AMOUNT = r"^(?:\d{1,3}(?:\.\d{3})+[a-z]{0,4}|[\d.]+(?:k|d|ng|nghin|ngan|tr|trieu|dong|vnd|ly|coc|phan|cai|ml|g|kg|h)\d{0,2}|\d{1,3}/[\d/]+|\d{2,5}000)$";
    /// What makes the digits before it a price or a quantity.
    UNIT = r"^(?:,\d{3}(?:\D|$)| (?:k|d|ng|nghin|ngan|tr|trieu|dong|vnd|ly|coc|phan|cai)\b)";
    /// Digits that may be the rest of a number with spaces in it.
    MORE_DIGITS = r"^ (\d{3,})(?:[ ,;?!]|$)";
}

/// "Mã" (code) alone is more often a product's, unless the message also has one of these.
#[rustfmt::skip]
const PROGRESS: [&str; 9] = [
    "toi dau", "den dau", "giao chua", "chua giao", "chua nhan", "chua thay", "xong chua", "sao roi", "tra cuu",
];
/// What people type straight after a number, without diacritics to tell it by.
const GLUED_WORDS: [&str; 4] = ["nhe", "nha", "sdt", "shop"];
/// The most runs of letters or digits in a number that is only part of a word.
const MAX_RUNS: usize = 6;
/// How many markers, such as "đơn" or "#", are followed, and how far past each.
const MAX_MARKERS: usize = 64;
const MAX_CHARS_AFTER_MARKER: usize = 256;

/// The numbers that the text calls orders, each as typed and as read. Where it is in doubt where one ends, it is
/// left out, since looking up a part of it would use up a guess.
pub fn marked(text: &str) -> impl Iterator<Item = (&str, OrderNumber)> {
    let markers = MARKER.find_iter(text).take(MAX_MARKERS);
    let asks_for_progress = PROGRESS.iter().any(|words| text.contains(words));
    let is_of_an_order = move |marker: &str| {
        asks_for_progress || !marker.starts_with("ma") || marker.contains("don")
    };
    let after_markers = markers.filter(move |it| is_of_an_order(it.as_str())).flat_map(|marker| {
        let after = head(&text[marker.end()..], MAX_CHARS_AFTER_MARKER);
        list(after, marker.as_str().ends_with('#')).take(MAX_MARKED)
    });
    let alone = WITH_A_PHONE.captures(text).and_then(|found| found.get(1).or(found.get(2)));
    after_markers.chain(alone.and_then(|word| list(word.as_str(), false).next()))
}

/// The number that `rest` starts with, and further ones of its length: "1041 và 1042".
fn list(mut rest: &str, after_hash: bool) -> impl Iterator<Item = (&str, OrderNumber)> {
    let mut found = first_number(rest);
    iter::from_fn(move || {
        let typed = found.take()?;
        rest = &rest[typed.len()..];
        let digits = typed.bytes().filter(u8::is_ascii_digit).count();
        let is_amount = || {
            AMOUNT.is_match(typed)
                || (typed.len() <= 3 || typed.ends_with("000")) && UNIT.is_match(rest)
        };
        let is_order = if after_hash { digits > 0 } else { digits >= 3 && !is_amount() };
        let may_go_on = MORE_DIGITS.captures(rest).is_some_and(|more| more[1].len() != typed.len());
        let number = typed.parse().ok().filter(|_| is_order && !may_go_on)?;
        rest = &rest[AND.find(rest).map_or(0, |and| and.end())..];
        found = first_number(rest).filter(|next| next.len() == typed.len());
        Some((typed, number))
    })
}

fn first_number(text: &str) -> Option<&str> {
    let word = NUMBER.find(text)?.as_str();
    let is_digits = |part: &&str| part.len() >= 3 && part.bytes().all(|byte| byte.is_ascii_digit());
    let first_of_list = word.split('/').next().filter(|first| {
        word.split('/').all(|part| is_digits(&part) && part.len() == first.len() && part.len() > 3)
    });
    let unglued = || {
        let rest = GLUED_WORDS.iter().find_map(|glued| word.strip_suffix(glued));
        rest.map(|rest| rest.trim_end_matches('-')).filter(is_digits)
    };
    first_of_list.or_else(unglued).or(Some(word))
}

/// Each word that holds a digit and its stretches that do, so that "so1041nhe" yields 1041 and "A-1001." yields A1001.
pub fn spellings(text: &str) -> Vec<OrderNumber> {
    let mut found = Vec::new();
    let has_digit = |text: &&str| text.contains(|c: char| c.is_ascii_digit());
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_/.".contains(c));
    for word in words.filter(has_digit) {
        found.extend(word.parse());
        let mut runs =
            [runs_of(word, u8::is_ascii_digit), runs_of(word, u8::is_ascii_alphabetic)].concat();
        runs.sort_by_key(|run| run.start);
        for (index, first) in runs.iter().enumerate().take(MAX_RUNS) {
            let stretches =
                runs[index..].iter().take(MAX_RUNS).map(|last| &word[first.start..last.end]);
            let parts = stretches.filter(|part| has_digit(part) && *part != word);
            found.extend(parts.filter_map(|part| part.parse().ok()));
        }
    }
    found
}
