//! A turn in which the customer answers a summary. It needs no model, and runs in a pause too.

use super::{
    Worker,
    answer::{Asking, Purpose},
    reply::ReplyBuilder,
};
use crate::{
    ordering::{Checkout, Consent, pricing::Pricing},
    store::{Lease, Next, Settlement, StoreError, Turn},
};

impl Worker {
    pub(super) async fn settle(
        &self,
        lease: &Lease,
        turn: &Turn,
        consent: Consent,
        reply: ReplyBuilder<'_>,
    ) -> Result<Next, StoreError> {
        let settlement = self.settlement(lease.into(), turn, consent, reply).await?;
        self.shop.store.settle(lease, settlement).await
    }

    /// Works out what the answer does and what to reply, and stores none of it.
    pub(super) async fn settlement(
        &self,
        Asking { customer, purpose }: Asking<'_>,
        turn: &Turn,
        consent: Consent,
        mut reply: ReplyBuilder<'_>,
    ) -> Result<Settlement, StoreError> {
        let staff_settings = self.staff_settings_as_of(turn).await?;
        let checkout = Checkout {
            store: &self.shop.store,
            orders: &self.shop.orders,
            pricing: Pricing::for_customer(reply.profile),
            settings: &staff_settings,
            customer,
            conversation: turn.no,
            chat: &reply.chat,
            language: reply.language(),
            is_with_staff: turn.is_with_staff,
            is_trial: purpose != Purpose::Customer,
        };
        let outcome = checkout.settle(&consent).await?;
        let payments = self.shop.payments(reply.profile);
        let payment = payments.request_with_reply(&outcome.update, reply.language()).await?;
        let summary = outcome.summary.as_ref().map(|(request, _)| request);
        reply.paid_before = payments.paid_before(summary).await?;
        let (update, reply) = reply.settlement(outcome, payment);
        Ok(Settlement {
            is_tap: consent.tapped.is_some(),
            reads: consent.messages,
            settings_version: staff_settings.version.clone(),
            last_said: turn.last_said(),
            update,
            reply,
        })
    }
}
