//! What is broken now, shared between processes so that each fault is reported once.

use std::collections::HashMap;

use jiff::{Timestamp, fmt::serde::timestamp::millisecond};
use redis::AsyncCommands;
use serde::Deserialize;
use serde_json::json;

use super::{
    Store, StoreError,
    entry::Entry,
    script::{Changed, Lua, script},
};
use crate::domain::{Fault, audit::Event};

static FAULT: Lua = script!("fault", flags "allow-oom", uses "conversation");

#[derive(Clone, Deserialize)]
pub struct FaultReport {
    #[serde(with = "millisecond::required")]
    pub since: Timestamp,
    pub cause: String,
}

impl Store {
    /// Notes a fault's `cause`, or with `None` its end. True if that is news.
    pub async fn set_fault(&self, fault: Fault, cause: Option<&str>) -> Result<bool, StoreError> {
        let event = cause.map_or(Event::Recovered { fault }, |cause| Event::Fault {
            fault,
            cause: cause.to_owned(),
        });
        let args = json!({ "fault": fault, "cause": cause, "entry": Entry::from(&event) });
        Ok(self.run::<Changed>(&FAULT, &args).await?.changed)
    }

    pub async fn faults(&self) -> Result<HashMap<Fault, FaultReport>, StoreError> {
        let stored: HashMap<String, String> =
            self.redis.clone().hgetall(self.key("faults")).await?;
        let read = |(fault, report): (String, String)| {
            Some((fault.parse().ok()?, serde_json::from_str(&report).ok()?))
        };
        Ok(stored.into_iter().filter_map(read).collect())
    }
}
