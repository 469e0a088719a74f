//! The ways in which a shop's system may have written a number, phone or chat.

use self::Spelling::*;
use crate::{domain::Channel, orders::key::Key};

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Spelling {
    /// `A1001`
    Number,
    /// `A-1001`
    NumberDashed,
    /// `SO/2027/15`, for a number with a break between its digits.
    NumberSlashed,
    /// `SO202715`, with no separator at all.
    NumberCompact,
    /// `a1001`
    NumberLower,
    /// `web_hn/15`, as it was typed.
    NumberWritten,
    /// `1001`, the last run of digits.
    Digits,
    /// The number as an integer, if it is one.
    Id,
    /// `0901000001`
    Phone,
    /// `+84901000001`
    PhonePlus,
    /// `84901000001`
    PhoneCountry,
    /// `901000001`
    PhoneTail,
    /// `messenger:7003`
    ChatId,
    /// `7003`, on Messenger only.
    Psid,
    /// `<page id>_7003`, on Messenger only.
    ConversationId,
}

pub const OF_NUMBER: &[Spelling] =
    &[Number, NumberDashed, NumberSlashed, NumberCompact, NumberLower, NumberWritten, Digits, Id];
pub const OF_PHONE: &[Spelling] = &[Phone, PhonePlus, PhoneCountry, PhoneTail];
pub const OF_CHAT: &[Spelling] = &[ChatId, Psid, ConversationId];

impl Spelling {
    pub fn named(name: &str, known: &[Self]) -> Result<Self, String> {
        let found = known.iter().copied().find(|spelling| spelling.to_string() == name);
        found.ok_or_else(|| format!("{name} is not one of {}", Self::list(known)))
    }

    pub fn list(known: &[Self]) -> String {
        known.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")
    }

    /// `None` where the key has no such spelling.
    pub fn of(self, key: Key, page_id: Option<&str>) -> Option<String> {
        match key {
            Key::Number(number) if self == NumberWritten => Some(number.as_written().to_owned()),
            Key::Number(number) => self.of_number(number.as_str()),
            Key::Phone(phone) => self.of_phone(phone.as_str()),
            Key::Chat(chat) => match (self, chat.channel()) {
                (ChatId, _) => Some(chat.to_string()),
                (Psid, Channel::Messenger) => Some(chat.platform_id().to_owned()),
                (ConversationId, Channel::Messenger) => {
                    Some(format!("{}_{}", page_id?, chat.platform_id()))
                }
                _ => None,
            },
        }
    }

    fn of_number(self, number: &str) -> Option<String> {
        let is_digit = |c: char| c.is_ascii_digit();
        match self {
            Number => Some(number.to_owned()),
            NumberDashed => Some(match number.find(is_digit) {
                Some(at @ 1..) => format!("{}-{}", &number[..at], &number[at..]),
                _ => number.to_owned(),
            }),
            NumberSlashed if number.contains('-') => {
                Some(NumberDashed.of_number(number)?.replace('-', "/"))
            }
            NumberCompact => Some(number.replace('-', "")),
            NumberLower => Some(number.to_ascii_lowercase()),
            Digits => number.split(|c| !is_digit(c)).rfind(|run| !run.is_empty()).map(Into::into),
            Id => number.parse::<i64>().ok().map(|id| id.to_string()),
            _ => None,
        }
    }

    fn of_phone(self, phone: &str) -> Option<String> {
        // A phone starts with Vietnam's 0, or with the + of another country.
        let tail = &phone[1..];
        let country = if phone.starts_with('0') { "84" } else { "" };
        match self {
            Phone => Some(phone.to_owned()),
            PhonePlus => Some(format!("+{country}{tail}")),
            PhoneCountry => Some(format!("{country}{tail}")),
            PhoneTail => Some(tail.to_owned()),
            _ => None,
        }
    }
}
