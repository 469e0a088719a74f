//! The counts behind the caps on guessing.

use serde::{Deserialize, Serialize};

use super::{
    LEASE, Store, StoreError,
    script::{Lua, insist, script},
};
use crate::domain::{CustomerId, OrderNumber, Phone};

static GUESS: Lua = script!("guess", flags "allow-oom", uses);

/// A lookup that rests on what a customer typed.
#[derive(Serialize)]
pub struct Guess<'a> {
    pub customer: &'a CustomerId,
    pub phones: &'a [Phone],
    /// The order number that the phones are tried with, if any.
    pub number: Option<&'a OrderNumber>,
    /// The number was right, and so does not count.
    pub hit: bool,
}

impl Store {
    /// Counts the guess. False if it is past a cap, and its result must not be shown.
    pub async fn admit(&self, guess: &Guess<'_>) -> Result<bool, StoreError> {
        #[derive(Deserialize)]
        struct Verdict {
            #[serde(default)]
            allowed: bool,
        }
        Ok(insist(LEASE, || self.run::<Verdict>(&GUESS, guess)).await?.allowed)
    }
}
