//! What is broken now, shared between processes so that each fault is reported once.

use std::collections::HashMap;

use redis::AsyncCommands;
use serde::Serialize;

use super::{Store, StoreError, entry::Entry, script::shared::KEY_FAULTS};
use crate::domain::{Fault, FaultChange, FaultReport, audit::Event};

#[derive(Serialize)]
pub(super) struct FaultArgs<'a> {
    fault: Fault,
    #[serde(flatten)]
    change: &'a FaultChange,
    entry: Entry,
    each_cause_is_new: bool,
    queues_alert: bool,
}

impl Store {
    /// True if the fault began or ended by this call.
    pub async fn change_fault(
        &self,
        fault: Fault,
        change: &FaultChange,
    ) -> Result<bool, StoreError> {
        let event = match change.clone() {
            FaultChange::Began { cause, .. } | FaultChange::GoesOn { cause, .. } => {
                Event::Fault { fault, cause }
            }
            FaultChange::Ended => Event::Recovered { fault },
        };
        let args = FaultArgs {
            fault,
            change,
            entry: Entry::from(&event),
            // Each of Meta's notices is news, even while an earlier one stands.
            each_cause_is_new: matches!(fault, Fault::PageWarning | Fault::PageBlocked),
            // A fault of Redis itself is alerted without Redis.
            queues_alert: event.is_error() && fault != Fault::Storage,
        };
        Ok(self.run(&args).await?.changed())
    }

    pub async fn faults(&self) -> Result<HashMap<Fault, FaultReport>, StoreError> {
        let stored: HashMap<String, String> =
            self.redis.clone().hgetall(self.key(KEY_FAULTS)).await?;
        let read = |(fault, report): (String, String)| {
            Some((fault.parse().ok()?, serde_json::from_str(&report).ok()?))
        };
        Ok(stored.into_iter().filter_map(read).collect())
    }
}
