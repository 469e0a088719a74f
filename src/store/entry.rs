//! Audit events on their way into and out of a log.

use jiff::Timestamp;
use serde::Serialize;

use super::StoreError;
use crate::domain::{
    CustomerId, FlagReason,
    audit::{Event, Record, Seq},
};

/// An event as opaque text, with the little that the scripts need to know about it.
#[derive(Serialize)]
pub(super) struct Entry {
    json: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    notable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    flag: Option<FlagReason>,
}

impl From<&Event> for Entry {
    fn from(event: &Event) -> Self {
        Self {
            json: serde_json::to_string(event).expect("an event is plain data"),
            notable: event.is_error() || !Event::ROUTINE.contains(&event.name()),
            flag: match event {
                Event::Handover { reason, .. } => Some(*reason),
                _ => None,
            },
        }
    }
}

pub(super) fn entries(events: &[Event]) -> Vec<Entry> {
    events.iter().map(Entry::from).collect()
}

/// Reads a log's `[milliseconds, event]`.
pub(super) fn record(
    customer: Option<&CustomerId>,
    seq: Seq,
    stored: &str,
) -> Result<Record, StoreError> {
    let (ms, event) = serde_json::from_str(stored)?;
    let time = Timestamp::from_millisecond(ms).map_err(|_| StoreError::Unreadable)?;
    Ok(Record { time, customer: customer.cloned(), seq, event })
}
