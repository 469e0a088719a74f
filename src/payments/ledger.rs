//! Recording an order's payments and refunds, and undoing them. Wake the worker after each.

use super::Payments;
use crate::{
    domain::{
        Announcement, BookedOrder, ChatUpdate, Dong, EntryKind, Language, LedgerEntry, OrderUpdate,
        OrderWrite, PayBy, TransferId, audit::Event,
    },
    sentences,
    store::{StoreError, UpdateOutcome},
};

/// Whether a staff action on money was recorded, and the customer told of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Recorded {
    Yes,
    /// The customer's reply window has closed.
    ButNotTold,
    /// The order's money or the transfer is no longer as the page showed it, and nothing was changed.
    Outdated,
}

impl Payments<'_> {
    /// Records that all that is left to pay has been paid.
    pub async fn mark_paid(
        &self,
        order: &BookedOrder,
        staff: &str,
    ) -> Result<Recorded, StoreError> {
        match order.left_to_pay() {
            Dong(0) => Ok(Recorded::Outdated),
            amount => self.save(self.money_in(order, amount, None, Some(staff)).await?).await,
        }
    }

    /// Records that the order's [refundable](BookedOrder::refundable) amount has been given back.
    pub async fn mark_refunded(
        &self,
        before: &BookedOrder,
        staff: &str,
    ) -> Result<Recorded, StoreError> {
        let amount = before.refundable();
        if amount == Dong(0) {
            return Ok(Recorded::Outdated);
        }
        let mut after = before.clone();
        after.ledger.record(LedgerEntry::by_hand(EntryKind::Refund, amount));
        let event =
            Event::Refund { amount, order_id: before.number.to_string(), staff: staff.to_owned() };
        let text = |language| sentences::payments::refunded(before, amount, language);
        self.save(self.update(before, after, event, text).await?).await
    }

    /// Undoes an entry of the order's ledger that was a mistake. Its transfer, if it has one, is listed again.
    pub async fn undo(
        &self,
        before: &BookedOrder,
        index: usize,
        staff: &str,
    ) -> Result<Recorded, StoreError> {
        let mut after = before.clone();
        let Some(entry) = after.ledger.undo(index) else { return Ok(Recorded::Outdated) };
        let was_only_transfer = entry.transfer.is_some() && after.ledger.first_transfer().is_none();
        if was_only_transfer && after.details.pay_by == Some(PayBy::Transfer) {
            after = after.with_pay_by(entry.pay_by_before);
        }
        let event = Event::Correction {
            undoes: entry.kind,
            amount: entry.amount,
            order_id: before.number.to_string(),
            transfer: entry.transfer.clone(),
            staff: staff.to_owned(),
        };
        let text = |language| sentences::payments::corrected(&after, &entry, language);
        let update = self.update(before, after.clone(), event, text).await?;
        self.save(OrderUpdate { transfer: self.detach(&entry, before).await?, ..update }).await
    }

    pub(super) async fn money_in(
        &self,
        before: &BookedOrder,
        amount: Dong,
        transfer: Option<&TransferId>,
        staff: Option<&str>,
    ) -> Result<OrderUpdate, StoreError> {
        let mut entry = LedgerEntry::by_hand(EntryKind::Payment, amount);
        let mut after = before.clone();
        if let Some(transfer) = transfer {
            entry.transfer = Some(transfer.clone());
            entry.pay_by_before = match before.ledger.first_transfer() {
                Some(first) => first.pay_by_before,
                None => before.details.pay_by,
            };
            // Whatever they had said, a customer who has begun to transfer is asked for the rest that way.
            after = after.with_pay_by(Some(PayBy::Transfer));
        }
        after.ledger.record(entry);
        let order_id = Some(before.number.to_string());
        let event = Event::Payment {
            amount,
            order_id,
            transfer: transfer.cloned(),
            staff: staff.map(str::to_owned),
        };
        let paid = after.clone();
        self.update(before, after, event, |language| {
            sentences::payments::received(&paid, amount, language)
        })
        .await
    }

    async fn update(
        &self,
        before: &BookedOrder,
        after: BookedOrder,
        event: Event,
        write: impl FnOnce(Language) -> String,
    ) -> Result<OrderUpdate, StoreError> {
        let mut update = match self.store.conversation_of(before).await? {
            Some(conversation) => OrderUpdate::of_chat(ChatUpdate {
                events: vec![event],
                notification: sentences::notification(&conversation, self.profile, write),
                ..ChatUpdate::new(&conversation.customer)
            }),
            None => OrderUpdate::of_shop(event),
        };
        // Until it is accepted, the shop's own system has not heard of it.
        let announcements = Vec::from_iter(after.was_accepted().then_some(Announcement::Updated));
        update.order = Some(OrderWrite { announcements, ..OrderWrite::new(Some(before), after) });
        self.follow_up(&mut update).await?;
        Ok(update)
    }

    pub(super) async fn save(&self, update: OrderUpdate) -> Result<Recorded, StoreError> {
        let has_chat = update.order.as_ref().is_some_and(|write| write.after.chat.is_some());
        let is_told = update.chats.iter().any(|chat| chat.notification.is_some());
        Ok(match self.store.update_order(update).await? {
            UpdateOutcome::Made if has_chat && !is_told => Recorded::ButNotTold,
            UpdateOutcome::Made => Recorded::Yes,
            UpdateOutcome::Repeated | UpdateOutcome::Outdated => Recorded::Outdated,
        })
    }
}
