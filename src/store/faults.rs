//! What is broken now, shared between processes so that each fault is reported once.

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp, fmt::serde::timestamp::millisecond};
use redis::AsyncCommands;
use serde::{Deserialize, Serialize};

use super::{Store, StoreError, entry::Entry, script::shared::KEY_FAULTS};
use crate::domain::{Fault, Reason, audit::Event, stored};

#[derive(Clone, Deserialize)]
pub struct FaultReport {
    #[serde(with = "millisecond::required")]
    pub since: Timestamp,
    /// When the part last failed. Version 0.1 did not store it.
    #[serde(default, with = "millisecond::required")]
    pub last: Timestamp,
    /// The newest.
    #[serde(with = "stored")]
    pub cause: Reason,
    /// No check can show that this cause is over.
    #[serde(default)]
    pub needs_real_use: bool,
}

impl FaultReport {
    pub fn last_failure(&self) -> Timestamp {
        self.last.max(self.since)
    }

    /// How long ago the part last failed.
    pub fn age(&self) -> SignedDuration {
        Timestamp::now().duration_since(self.last_failure())
    }
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum FaultChange {
    Began {
        #[serde(with = "stored")]
        cause: Reason,
        needs_real_use: bool,
    },
    /// Changes nothing if another process has seen the fault end.
    GoesOn {
        #[serde(with = "stored")]
        cause: Reason,
        needs_real_use: bool,
    },
    Ended,
}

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
