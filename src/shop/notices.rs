//! What a platform's webhook reports beside messages.

use std::{net::IpAddr, sync::Arc};

use super::Shop;
use crate::{
    channel::PolicyNotice,
    domain::{Channel, CustomerId, Fault},
    store::{FaultChange, StoreError},
};

impl Shop {
    /// Erases a customer who has withdrawn their consent. One of the two names them.
    pub async fn withdraw(
        &self,
        customer: Option<CustomerId>,
        alias: Option<String>,
    ) -> Result<(), StoreError> {
        let erased = self
            .store
            .erase(customer.as_ref(), alias.as_deref(), "the customer, through Zalo")
            .await;
        erased
            .map(drop)
            .inspect_err(|error| tracing::error!("a withdrawal could not be carried out: {error}"))
    }

    /// Once this returns `Ok`, the notice survives any crash.
    pub async fn note_policy(&self, notice: PolicyNotice) -> Result<(), StoreError> {
        let began = |what, reason| FaultChange::Began {
            cause: format!("Meta {what}: {reason}"),
            needs_real_use: false,
        };
        let (fault, change) = match notice {
            PolicyNotice::Warning { reason } => {
                (Fault::PageWarning, began("warned the Page", reason))
            }
            PolicyNotice::Block { reason } => {
                (Fault::PageBlocked, began("blocked the Page", reason))
            }
            PolicyNotice::Unblock => (Fault::PageBlocked, FaultChange::Ended),
        };
        let stored = self.faults.store_change(fault, &change).await;
        stored.inspect_err(|error| {
            tracing::error!("Meta's policy notice could not be stored: {error}")
        })
    }

    /// For a well-formed event with a bad signature: an attack, or more likely a wrong secret.
    pub fn note_bad_signature(self: &Arc<Self>, channel: Channel, from: IpAddr) {
        self.metrics.failure("signature");
        let shop = self.clone();
        tokio::spawn(async move {
            let cause = format!(
                "{channel} events arrive from {from} with a bad signature and are dropped; check its secret"
            );
            shop.faults.raise(Fault::Signature, &cause).await;
        });
    }
}
