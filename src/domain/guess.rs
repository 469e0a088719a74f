//! A lookup that counts against the caps on guessing.

use serde::Deserialize;

use super::{CustomerId, OrderNumber, Phone};

/// A lookup that rests on what a customer typed.
pub struct Guess<'a> {
    pub customer: &'a CustomerId,
    pub phones: &'a [Phone],
    /// The order number that the phones are tried with, if any.
    pub number: Option<&'a OrderNumber>,
    /// The phone that the number is right for. Only that one then counts.
    pub hit: Option<&'a Phone>,
    /// Code chose the lookup, so it may not take the customer's last guess.
    pub looks_ahead: bool,
}

#[derive(Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum GuessVerdict {
    /// The lookup's result may be shown.
    Allowed,
    /// Left for the model to ask for.
    Deferred,
    Locked,
    /// Locked, since too many wrong numbers were tried with the phone, by anyone.
    PhoneClosed,
}
