//! What the sources of orders on other machines share.

use std::{sync::Mutex, time::Duration};

use super::error::OrdersError;
use crate::domain::Reason;

/// How long a customer waits for one lookup.
pub const LOOKUP_TIMEOUT: Duration = Duration::from_secs(4);

/// How the latest request went, until the shop's chores take it to raise or clear the fault.
#[derive(Default)]
pub struct LastOutcome(Mutex<Option<Result<(), Reason>>>);

impl LastOutcome {
    pub fn set(&self, outcome: Result<(), Reason>) {
        *self.0.lock().expect("no holder panics") = Some(outcome);
    }

    pub fn take(&self) -> Option<Result<(), OrdersError>> {
        let outcome = self.0.lock().expect("no holder panics").take()?;
        Some(outcome.map_err(OrdersError::Unavailable))
    }
}
