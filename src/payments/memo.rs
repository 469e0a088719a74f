//! A transfer's memo, which holds its order's number without the dash.

use crate::domain::{BOOK_PREFIX, OrderNumber};

/// The random digits after a number's dash.
const SECRET_DIGITS: usize = 3;
/// How many digits the serial before the dash can have.
const SERIAL_DIGITS: std::ops::RangeInclusive<usize> = 4..=7;
/// A memo that mentions more orders than this matches none, which bounds the lookups for one transfer.
const MAX_MENTIONS: usize = 8;

pub fn for_order(number: &OrderNumber) -> String {
    number.as_str().replace('-', "")
}

/// Every number that the memo may hold; the book says which are real.
///
/// Banks change a memo's case, drop and insert spaces and dashes, and put their own digits straight after it.
pub fn candidates(memo: &str) -> Vec<OrderNumber> {
    let plain: String = memo.chars().filter(char::is_ascii_alphanumeric).collect();
    let mut numbers = Vec::new();
    for after in plain.to_ascii_uppercase().split(BOOK_PREFIX).skip(1) {
        let digits = &after[..after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len())];
        for serial in SERIAL_DIGITS {
            let Some(secret) = digits.get(serial..serial + SECRET_DIGITS) else { break };
            let number = format!("{BOOK_PREFIX}{}-{secret}", &digits[..serial]).parse().ok();
            numbers.extend(number.filter(|number| !numbers.contains(number)));
        }
        if numbers.len() > MAX_MENTIONS * SERIAL_DIGITS.count() {
            return Vec::new();
        }
    }
    numbers
}
