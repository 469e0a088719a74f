//! Recording money that arrives, and refunds. Wake the worker after each.

use jiff::SignedDuration;

use super::{Payments, memo};
use crate::{
    domain::{
        Announcement, BookedOrder, ChatUpdate, Dong, Language, OrderUpdate, OrderWrite, PayBy,
        Transfer, TransferId, TransferWrite, audit::Event,
    },
    sentences,
    store::{StoreError, UpdateOutcome},
};

/// Longer than any service redelivers for.
const MIN_TRANSFERS_KEPT: SignedDuration = SignedDuration::from_hours(5 * 24);

/// What came of staff's tap.
#[derive(Clone, Copy, PartialEq)]
pub enum Recorded {
    Yes,
    /// The customer's reply window has closed.
    ButNotTold,
    /// The order's money or the transfer is no longer as the page showed it, and nothing was changed.
    Outdated,
}

impl Payments<'_> {
    /// Stores a transfer once, and pays the order that its memo names. True if it did, now or the first time.
    pub async fn receive(&self, transfer: Transfer) -> Result<bool, StoreError> {
        loop {
            let named = self.order_named_by(&transfer).await?;
            let number = named.as_ref().map_or("", |order| order.number.as_str());
            let fingerprint = Some(format!("{} {} {number}", transfer.reference, transfer.amount));
            // This may be the very money that staff saw in the bank's app and recorded, so they judge it.
            let order = named
                .filter(|order| !order.has_money_by_hand || transfer.amount <= order.left_to_pay());
            let mut update = match &order {
                Some(order) => {
                    self.money_in(order, transfer.amount, Some(&transfer.id), None).await?
                }
                None => {
                    let event = Event::Payment {
                        amount: transfer.amount,
                        order_id: None,
                        transfer: Some(transfer.id.clone()),
                        staff: None,
                    };
                    OrderUpdate { shop_event: Some(event), ..OrderUpdate::default() }
                }
            };
            let matched = order.map(|order| order.number);
            let has_paid = matched.is_some();
            update.transfer = Some(TransferWrite {
                fingerprint: fingerprint.filter(|_| !transfer.reference.is_empty()),
                ..self.transfer_write(Transfer { matched, ..transfer.clone() }, true, has_paid)
            });
            match self.store.update_order(update).await? {
                UpdateOutcome::Made => return Ok(has_paid),
                UpdateOutcome::Repeated => {
                    return Ok(self
                        .store
                        .transfer(&transfer.id)
                        .await?
                        .map_or(has_paid, |first| first.matched.is_some()));
                }
                // Someone changed the order meanwhile.
                UpdateOutcome::Outdated => {}
            }
        }
    }

    /// Pays an order with a transfer that named none.
    pub async fn attach(
        &self,
        transfer: Transfer,
        order: &BookedOrder,
        staff: &str,
    ) -> Result<Recorded, StoreError> {
        let update = self.money_in(order, transfer.amount, Some(&transfer.id), Some(staff)).await?;
        self.save(OrderUpdate {
            transfer: Some(self.transfer_write(transfer, false, true)),
            ..update
        })
        .await
    }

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
        let after = BookedOrder { refunded: before.refunded + amount, ..before.clone() };
        let event =
            Event::Refund { amount, order_id: before.number.to_string(), staff: staff.to_owned() };
        let text = |language| sentences::payments::refunded(before, amount, language);
        self.save(self.update(before, after, event, text).await?).await
    }

    /// Only a transfer into the shop's account, whose memo holds exactly one number of the book.
    async fn order_named_by(&self, transfer: &Transfer) -> Result<Option<BookedOrder>, StoreError> {
        let ours = self.profile.payment.as_ref().map(|payment| payment.account.as_str());
        if !transfer
            .accounts
            .iter()
            .any(|account| ours.is_some_and(|ours| ours.eq_ignore_ascii_case(account)))
        {
            return Ok(None);
        }
        let mut named = Vec::new();
        for number in memo::candidates(&transfer.memo) {
            named.extend(self.store.booked(&number).await?);
        }
        Ok(named.pop().filter(|_| named.is_empty()))
    }

    async fn money_in(
        &self,
        before: &BookedOrder,
        amount: Dong,
        transfer: Option<&TransferId>,
        staff: Option<&str>,
    ) -> Result<OrderUpdate, StoreError> {
        let mut after = BookedOrder { received: before.received + amount, ..before.clone() };
        after.has_money_by_hand |= transfer.is_none();
        // Whatever they had said, a customer who has begun to transfer is asked for the rest that way.
        if transfer.is_some() && after.details.pay_by != Some(PayBy::Transfer) {
            (after.details.pay_by, after.revision) = (Some(PayBy::Transfer), after.revision + 1);
        }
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
            None => OrderUpdate { shop_event: Some(event), ..OrderUpdate::default() },
        };
        // Until it is accepted, the shop's own system has not heard of it.
        let announcements = Vec::from_iter(after.was_accepted().then_some(Announcement::Updated));
        update.order = Some(OrderWrite { announcements, ..OrderWrite::new(Some(before), after) });
        self.follow_up(&mut update).await?;
        Ok(update)
    }

    fn transfer_write(
        &self,
        mut transfer: Transfer,
        is_new: bool,
        has_order: bool,
    ) -> TransferWrite {
        if has_order {
            transfer.memo.clear();
        }
        let kept_for = self.settings.store.retention.max(MIN_TRANSFERS_KEPT);
        TransferWrite { transfer, is_new, has_order, fingerprint: None, kept_for }
    }

    async fn save(&self, update: OrderUpdate) -> Result<Recorded, StoreError> {
        let has_chat = update.order.as_ref().is_some_and(|write| write.after.chat.is_some());
        let is_told = update.chats.iter().any(|chat| chat.notification.is_some());
        Ok(match self.store.update_order(update).await? {
            UpdateOutcome::Made if has_chat && !is_told => Recorded::ButNotTold,
            UpdateOutcome::Made => Recorded::Yes,
            UpdateOutcome::Repeated | UpdateOutcome::Outdated => Recorded::Outdated,
        })
    }
}
