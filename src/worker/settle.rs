//! A turn in which the customer answers a summary. It needs no model, and runs in a pause too.

use super::{Worker, reply::ReplyBuilder};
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
        mut reply: ReplyBuilder<'_>,
    ) -> Result<Next, StoreError> {
        let staff_settings = self.staff_settings_as_of(turn).await?;
        let checkout = Checkout {
            store: &self.shop.store,
            orders: &self.shop.orders,
            pricing: Pricing::for_customer(reply.profile),
            settings: &staff_settings,
            customer: &lease.customer,
            conversation: turn.no,
            chat: &reply.chat,
            language: reply.language(),
            is_with_staff: turn.is_with_staff,
        };
        let outcome = checkout.settle(&consent).await?;
        let payments = self.shop.payments(reply.profile);
        let payment = payments.request_with_reply(&outcome.update, reply.language()).await?;
        let summary = outcome.summary.as_ref().map(|(request, _)| request);
        reply.paid_before = payments.paid_before(summary).await?;
        let (update, reply) = reply.settlement(outcome, payment);
        let settlement = Settlement {
            is_tap: consent.tapped.is_some(),
            reads: consent.messages,
            settings_version: staff_settings.version.clone(),
            last_said: turn.last_said(),
            update,
            reply,
        };
        self.shop.store.settle(lease, settlement).await
    }
}
