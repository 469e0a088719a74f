//! An order's number, however it is spelt.

use std::{
    fmt,
    hash::{Hash, Hasher},
    str::FromStr,
};

use serde::{Deserialize, Serialize};

use super::text::{clean, fold, is_dash};

/// Compared, shown and stored in one normalised spelling, so `#a-1001` and `A1001` are the same order.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct OrderNumber {
    normalised: String,
    written: String,
}

#[derive(Debug, thiserror::Error)]
#[error("not an order number")]
pub struct BadOrderNumber;

impl OrderNumber {
    const MAX_CHARS: usize = 40;

    pub fn as_str(&self) -> &str {
        &self.normalised
    }

    /// The text that it was read from, less a leading `#`. Some order systems find no other spelling.
    pub fn as_written(&self) -> &str {
        &self.written
    }

    /// Whether a text holds this very number, in any spelling and not as part of a longer word.
    pub fn is_written_in(&self, text: &str) -> bool {
        let text = fold(&clean(text));
        let is_in_word = |c: char| c.is_ascii_alphanumeric();
        let starts = text.char_indices().map(|(at, _)| at);
        starts.filter(|&at| !text[..at].ends_with(is_in_word)).any(|start| {
            let rest = &text[start..];
            let end = self.end_in(rest).filter(|&end| !rest[end..].starts_with(is_in_word));
            end.is_some_and(|end| rest[..end].parse().is_ok_and(|found: Self| found == *self))
        })
    }

    /// Where this number's letters and digits end, if folded text starts with them.
    fn end_in(&self, text: &str) -> Option<usize> {
        let nearby = text.char_indices().take(3 * Self::MAX_CHARS);
        let mut written = nearby.filter(|&(at, c)| at == 0 || !Self::is_separator(c));
        self.normalised.chars().filter(|&c| c != '-').try_fold(0, |_, wanted| {
            written.next().filter(|(_, c)| c.eq_ignore_ascii_case(&wanted)).map(|(at, _)| at + 1)
        })
    }

    fn is_separator(character: char) -> bool {
        character.is_whitespace() || is_dash(character) || "#_/.'+".contains(character)
    }
}

impl FromStr for OrderNumber {
    type Err = BadOrderNumber;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut number = String::with_capacity(text.len());
        let text = clean(text);
        for piece in fold(&text).split(Self::is_separator) {
            // A break between digits counts: 12-3 and 1-23 are different orders.
            if number.ends_with(|c: char| c.is_ascii_digit())
                && piece.starts_with(|c: char| c.is_ascii_digit())
            {
                number.push('-');
            }
            number.push_str(piece);
        }
        let plain = number.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if !plain || number.is_empty() || number.len() > Self::MAX_CHARS {
            return Err(BadOrderNumber);
        }
        number.make_ascii_uppercase();
        let written =
            text.trim().trim_start_matches('#').chars().take(3 * Self::MAX_CHARS).collect();
        Ok(Self { normalised: number, written })
    }
}

impl TryFrom<String> for OrderNumber {
    type Error = BadOrderNumber;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<OrderNumber> for String {
    fn from(number: OrderNumber) -> Self {
        number.normalised
    }
}

impl PartialEq for OrderNumber {
    fn eq(&self, other: &Self) -> bool {
        self.normalised == other.normalised
    }
}

impl Hash for OrderNumber {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.normalised.hash(state);
    }
}

impl fmt::Display for OrderNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.normalised)
    }
}
