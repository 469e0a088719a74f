//! Erasing a message that its customer has taken back.

use serde::Serialize;

use super::{Store, StoreError, entry::Entry, inbox::ACCEPT_TIMEOUT, script::retry_for};
use crate::domain::{Activity, CustomerId, audit::Event};

#[derive(Serialize)]
pub(super) struct UnsendArgs<'a> {
    customer: &'a CustomerId,
    id: &'a str,
    /// What the log has in the message's place.
    note: Entry,
}

impl Store {
    /// `id` is the platform's for the message. One that has yet to arrive is dropped when it does.
    pub async fn unsend(&self, customer: &CustomerId, id: &str) -> Result<(), StoreError> {
        let note = Entry::from(&Event::Activity { what: Activity::Unsent });
        let args = UnsendArgs { customer, id, note };
        retry_for(ACCEPT_TIMEOUT, || self.run(&args)).await.map(drop)
    }
}
