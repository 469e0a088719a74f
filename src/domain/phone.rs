use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::text::{clean, fold, is_dash};

/// A phone number in one spelling: `0901000001` for Vietnam, `+14155550123` for elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Phone(String);

#[derive(Debug, thiserror::Error)]
#[error("not a phone number")]
pub struct BadPhone;

/// Eleven-digit mobile prefixes retired in 2018, without their zero, and what replaced them.
#[rustfmt::skip]
const RETIRED_PREFIXES: [(&str, &str); 21] = [
    ("162", "32"), ("163", "33"), ("164", "34"), ("165", "35"), ("166", "36"), ("167", "37"), ("168", "38"),
    ("169", "39"), ("120", "70"), ("121", "79"), ("122", "77"), ("126", "76"), ("128", "78"), ("123", "83"),
    ("124", "84"), ("125", "85"), ("127", "81"), ("129", "82"), ("186", "56"), ("188", "58"), ("199", "59"),
];

impl Phone {
    pub const MIN_DIGITS: usize = 8;
    const MAX_DIGITS: usize = 15;

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What people put between the digits of a phone.
    pub fn is_separator(character: char) -> bool {
        character.is_whitespace() || is_dash(character) || matches!(character, '.' | '(' | ')')
    }

    fn vietnamese(national: &str) -> Result<Self, BadPhone> {
        let national = national.strip_prefix('0').unwrap_or(national);
        let renumbered = RETIRED_PREFIXES
            .iter()
            .find_map(|(old, new)| Some(format!("{new}{}", national.strip_prefix(old)?)));
        let national = renumbered.as_deref().unwrap_or(national);
        match (national.as_bytes().first(), national.len()) {
            (Some(b'3' | b'5' | b'7' | b'8' | b'9'), 9) | (Some(b'2'), 10) => {
                Ok(Self(format!("0{national}")))
            }
            _ => Err(BadPhone),
        }
    }
}

/// Reads a phone as people type it and as spreadsheets keep it, with or without its leading zero.
impl FromStr for Phone {
    type Err = BadPhone;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut compact = if text.is_ascii() { text.to_owned() } else { fold(&clean(text)) };
        compact.retain(|character| !Self::is_separator(character));
        let international = compact.strip_prefix('+').or_else(|| compact.strip_prefix("00"));
        let digits = international.unwrap_or(&compact);
        if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(BadPhone);
        }
        match digits.strip_prefix("84") {
            // Nine digits that start with 84 are an 084 number that lost its zero.
            Some(national) if international.is_some() || digits.len() >= 11 => {
                Self::vietnamese(national)
            }
            _ if compact.starts_with('+')
                && (Self::MIN_DIGITS..=Self::MAX_DIGITS).contains(&digits.len())
                && !digits.starts_with('0') =>
            {
                Ok(Self(compact))
            }
            _ => Self::vietnamese(&compact),
        }
    }
}

impl fmt::Display for Phone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
