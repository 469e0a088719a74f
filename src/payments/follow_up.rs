//! What a step in an order's life means for its money: a request for a transfer, or a refund to make.

use super::{PaymentRequest, Payments};
use crate::{
    domain::{
        Announcement, BookedOrder, ChatUpdate, CustomerId, Dong, FlagReason, Language,
        Notification, OrderUpdate, OrderWrite, PayBy, Request, audit::ProofKind,
    },
    sentences,
    store::StoreError,
};

impl Payments<'_> {
    /// Adds to the update what the order's own chat and staff must be told of its money, if anything.
    pub async fn follow_up(&self, update: &mut OrderUpdate) -> Result<(), StoreError> {
        let Some(write) = &mut update.order else { return Ok(()) };
        let is_refund_due =
            write.after.left_over() > write.before.as_ref().map_or(Dong(0), BookedOrder::left_over);
        if !is_refund_due && !asks_for_transfer(write) {
            return Ok(());
        }
        let Some(conversation) = self.store.conversation_of(&write.after).await? else {
            write.announcements.extend(is_refund_due.then_some(Announcement::RefundDue));
            return Ok(());
        };
        let language = conversation.language.unwrap_or(self.profile.language);
        let more = if is_refund_due {
            let text = |language| sentences::payments::refund_due(&write.after, language);
            sentences::notification(&conversation, self.profile, text)
        } else {
            let Some(request) = self.request(&write.after, language).await? else { return Ok(()) };
            let parts = request.parts(conversation.customer.channel()).collect();
            sentences::notification(&conversation, self.profile, |_| request.text)
                .map(|notification| Notification { parts, ..notification })
        };
        let place = update.chats.iter().position(|chat| chat.customer == conversation.customer);
        let place = place.unwrap_or_else(|| {
            update.chats.push(ChatUpdate::new(&conversation.customer));
            update.chats.len() - 1
        });
        let chat = &mut update.chats[place];
        chat.flag = is_refund_due.then_some(FlagReason::Refund);
        // One reply, so that staff can send all of it again if it fails.
        if let Some(more) = more {
            let notification = chat.notification.get_or_insert_default();
            notification.text = format!("{}\n\n{}", notification.text, more.text).trim().to_owned();
            notification.parts.extend(more.parts);
        }
        Ok(())
    }

    /// What has been paid for the order that a summary would change, if this customer may know it.
    pub async fn paid_before(&self, summary: Option<&Request>) -> Result<Dong, StoreError> {
        let order = match summary {
            Some(Request::Change(asked)) if asked.proof != ProofKind::PhoneOnly => {
                self.store.booked_for(asked).await?
            }
            _ => None,
        };
        Ok(order.map_or(Dong(0), |order| order.paid()))
    }

    /// The request that goes with the reply to a customer's yes, if that has had the order accepted.
    pub async fn request_with_reply(
        &self,
        update: &OrderUpdate,
        language: Language,
    ) -> Result<Option<PaymentRequest>, StoreError> {
        match update.order.as_ref().filter(|write| asks_for_transfer(write)) {
            Some(write) => self.request(&write.after, language).await,
            None => Ok(None),
        }
    }
}

/// The update that makes an order one to be paid by transfer, when its own chat asks for the details.
/// Another chat changes an order only through staff.
pub fn switch_to_transfer(order: &BookedOrder, asker: &CustomerId) -> Option<OrderUpdate> {
    let after = order.with_pay_by(Some(PayBy::Transfer));
    (after != *order && order.chat.as_ref() == Some(asker)).then(|| {
        let announcements = vec![Announcement::Updated];
        let write = OrderWrite { announcements, ..OrderWrite::new(Some(order), after) };
        OrderUpdate { order: Some(write), ..OrderUpdate::default() }
    })
}

/// Whether the order is paid by transfer, and the step leaves another amount to ask for than before.
fn asks_for_transfer(OrderWrite { before, after, .. }: &OrderWrite) -> bool {
    let asked = |order: &BookedOrder| {
        let is_by_transfer = order.details.pay_by == Some(PayBy::Transfer);
        (is_by_transfer && order.stage.is_sold()).then(|| order.left_to_pay())
    };
    // Staff who record a refund have settled something with the customer, who is not asked for it back.
    let is_refund =
        before.as_ref().is_some_and(|before| after.ledger.refunded() > before.ledger.refunded());
    asked(after).is_some_and(|amount| amount > Dong(0))
        && asked(after) != before.as_ref().and_then(asked)
        && !is_refund
}
