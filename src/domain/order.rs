use std::{fmt, str::FromStr};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Change, CustomerId, Money, Phone,
    text::{clean, fold},
};

/// An order as the shop keeps it. It has no field for a name, address or note, so none can reach the model.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub number: OrderNumber,
    /// The number as the shop writes it, such as `A-1001`.
    pub label: String,
    /// The buyer's and the recipient's phone; either proves the order.
    pub phones: Vec<Phone>,
    pub items: Vec<String>,
    pub status: String,
    pub placed_at: Option<Timestamp>,
    pub total: Option<Money>,
    pub payment: Payment,
    pub chat: Option<CustomerId>,
    pub courier: Option<String>,
    pub tracking_code: Option<String>,
    pub eta: Option<String>,
    /// What staff have approved in the chat since, without the customer's words.
    pub changes: Vec<Change>,
    /// When this was last known to be true. `None` for a source that is asked live.
    pub as_of: Option<Timestamp>,
}

/// What the order's source says of its payment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Payment {
    /// In the source's words, such as `paid` or `Chưa thanh toán`.
    pub status: Option<String>,
    pub paid: Option<Money>,
    /// What the courier will collect.
    pub cod: Option<Money>,
}

/// An order's number in one spelling, so that `#a-1001` and `A1001` are the same order.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OrderNumber(String);

#[derive(Debug, thiserror::Error)]
#[error("not an order number")]
pub struct BadOrderNumber;

impl OrderNumber {
    const LONGEST: usize = 40;

    pub fn as_str(&self) -> &str {
        &self.0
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
        let nearby = text.char_indices().take(3 * Self::LONGEST);
        let mut written = nearby.filter(|&(at, c)| at == 0 || !Self::is_separator(c));
        self.0.chars().filter(|&c| c != '-').try_fold(0, |_, wanted| {
            written.next().filter(|(_, c)| c.eq_ignore_ascii_case(&wanted)).map(|(at, _)| at + 1)
        })
    }

    fn is_separator(character: char) -> bool {
        character.is_whitespace() || "#-‐‒–_/.'".contains(character)
    }
}

impl FromStr for OrderNumber {
    type Err = BadOrderNumber;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut number = String::with_capacity(text.len());
        for piece in fold(&clean(text)).split(Self::is_separator) {
            // A break between digits counts: 12-3 and 1-23 are different orders.
            if number.ends_with(|c: char| c.is_ascii_digit())
                && piece.starts_with(|c: char| c.is_ascii_digit())
            {
                number.push('-');
            }
            number.push_str(piece);
        }
        let plain = number.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if !plain || number.is_empty() || number.len() > Self::LONGEST {
            return Err(BadOrderNumber);
        }
        number.make_ascii_uppercase();
        Ok(Self(number))
    }
}

impl fmt::Display for OrderNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
