//! The counts behind the caps on guessing.

use serde::{Deserialize, Serialize};

use super::{LEASE, Store, StoreError, script::retry_for};
use crate::domain::{CustomerId, OrderNumber, Phone};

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
    /// Only then may its result be shown.
    Allowed,
    /// Left for the model to ask for.
    Deferred,
    Locked,
    /// Locked, since too many wrong numbers were tried with the phone, by anyone.
    PhoneClosed,
}

#[derive(Serialize)]
pub(super) struct GuessArgs<'a> {
    customer: &'a CustomerId,
    phones: &'a [Phone],
    looks_ahead: bool,
    #[serde(flatten)]
    operation: Operation<'a>,
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
enum Operation<'a> {
    PhoneAlone,
    NumberAndPhones { number: &'a OrderNumber, hit: Option<&'a Phone> },
}

impl Store {
    pub async fn count_guess(&self, guess: &Guess<'_>) -> Result<GuessVerdict, StoreError> {
        let &Guess { customer, phones, number, hit, looks_ahead } = guess;
        let operation = number
            .map_or(Operation::PhoneAlone, |number| Operation::NumberAndPhones { number, hit });
        let args = GuessArgs { customer, phones, looks_ahead, operation };
        retry_for(LEASE, || self.run(&args)).await
    }
}
