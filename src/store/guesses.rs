//! The counts behind the caps on guessing.

use serde::Serialize;

use super::{LEASE, Store, StoreError, script::retry_for};
use crate::domain::{CustomerId, Guess, GuessVerdict, OrderNumber, Phone};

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
