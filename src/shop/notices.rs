//! What a platform's webhook reports beside messages.

use std::sync::Arc;

use super::Shop;
use crate::{
    channel::PolicyNotice,
    domain::{Actor, CustomerId, Fault, FaultChange, Reason},
    store::StoreError,
};

impl Shop {
    /// Erases a customer who has withdrawn their consent. One of the two names them.
    pub async fn withdraw(
        &self,
        customer: Option<CustomerId>,
        alias: Option<String>,
        platform: &str,
    ) -> Result<(), StoreError> {
        let by = Actor::CustomerThrough { platform: platform.to_owned() };
        let erased = self.store.erase(customer.as_ref(), alias.as_deref(), by).await;
        erased
            .map(drop)
            .inspect_err(|error| tracing::error!("a withdrawal could not be carried out: {error}"))
    }

    /// Once this returns `Ok`, the notice survives any crash.
    pub async fn note_policy(&self, notice: PolicyNotice) -> Result<(), StoreError> {
        let began = |cause| FaultChange::Began { cause, needs_real_use: false };
        let (fault, change) = match notice {
            PolicyNotice::Warning { reason } => {
                let cause = reason.map(|message| Reason::PageWarned { message });
                (Fault::PageWarning, began(cause.unwrap_or(Reason::PageWarnedWithoutReason)))
            }
            PolicyNotice::Block { reason } => {
                let cause = reason.map(|message| Reason::PageBlocked { message });
                (Fault::PageBlocked, began(cause.unwrap_or(Reason::PageBlockedWithoutReason)))
            }
            PolicyNotice::Unblock => (Fault::PageBlocked, FaultChange::Ended),
        };
        let stored = self.faults.store_change(fault, &change).await;
        stored.inspect_err(|error| {
            tracing::error!("Meta's policy notice could not be stored: {error}")
        })
    }

    /// For a well-formed event with a bad signature: an attack, or more likely a wrong secret.
    pub fn note_bad_signature(self: &Arc<Self>, cause: Reason) {
        self.metrics.failure("signature");
        let shop = self.clone();
        tokio::spawn(async move { shop.faults.raise(Fault::Signature, &cause).await });
    }
}
