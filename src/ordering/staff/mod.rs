//! Staff's side of an order's life. The customer is told in the same write. Wake the worker after each.

mod decisions;
mod orders;

pub use self::{decisions::Decision, orders::ChatAsSeen};
use crate::{
    channel::{is_in_window, sends_templates},
    config::Profile,
    domain::{Language, Notification, OrderUpdate, OrderWrite, Refusal},
    orders::Orders,
    payments::Payments,
    sentences::{notification, status_by_template},
    store::{Conversation, Store, StoreError, UpdateOutcome},
};

pub struct StaffOrdering<'a> {
    pub store: &'a Store,
    pub orders: &'a Orders,
    pub profile: &'a Profile,
    pub payments: Payments<'a>,
    /// Who is acting.
    pub staff: &'a str,
}

/// The result of a staff action on an order, and whether the customer was told of it.
#[derive(Clone, Debug, PartialEq)]
pub enum Moved {
    AndTold,
    /// There is no chat to tell, or nothing that the customer can see has changed.
    Quietly,
    /// The reply window has closed.
    ButNotTold,
    /// The reply window has closed, and a template tells the order's status and no more.
    AndToldStatusOnly,
    /// Someone did it first, and nothing was changed.
    Already,
    /// The order, request or draft is no longer as the page showed it, and nothing was changed.
    Outdated,
    /// The change cannot be made to the order as it is now. Its request can only be declined.
    Refused(Refusal),
}

impl StaffOrdering<'_> {
    /// Stores the update. `told` is what that means for the customer whom staff are dealing with.
    async fn save(&self, mut update: OrderUpdate, told: Moved) -> Result<Moved, StoreError> {
        self.payments.follow_up(&mut update).await?;
        let told = self.add_status_template(&mut update, told).await?;
        Ok(match self.store.update_order(update).await? {
            UpdateOutcome::Made => told,
            UpdateOutcome::Repeated => Moved::Already,
            UpdateOutcome::Outdated => Moved::Outdated,
        })
    }

    /// Tells an order's own chat of its new stage by template, if nothing else can reach it.
    /// Gives what has become of `told`, which is about the update's first chat.
    async fn add_status_template(
        &self,
        update: &mut OrderUpdate,
        told: Moved,
    ) -> Result<Moved, StoreError> {
        let Some(OrderWrite { before: Some(before), after, .. }) = &update.order else {
            return Ok(told);
        };
        let place = update.chats.iter().position(|chat| {
            Some(&chat.customer) == after.chat.as_ref()
                && chat.notification.is_none()
                && sends_templates(chat.customer.channel(), self.profile)
        });
        if let Some(place) = place.filter(|_| before.stage != after.stage)
            && let Some(own) = self.store.conversation_of(after).await?
            && !is_in_window(own.customer.channel(), own.last_heard)
        {
            let language = own.language.unwrap_or(self.profile.language);
            update.chats[place].notification = Some(status_by_template(after, language));
            return Ok(if place == 0 { Moved::AndToldStatusOnly } else { told });
        }
        Ok(told)
    }

    /// Makes a notification of the text that `write` returns. There is none if `write` returns `None` or the
    /// reply window has closed, and the [`Moved`] says which.
    fn tell(
        &self,
        conversation: &Conversation,
        write: impl FnOnce(Language) -> Option<String>,
    ) -> (Option<Notification>, Moved) {
        let Some(text) = write(conversation.language.unwrap_or(self.profile.language)) else {
            return (None, Moved::Quietly);
        };
        let notification = notification(conversation, self.profile, |_| text);
        let told = if notification.is_some() { Moved::AndTold } else { Moved::ButNotTold };
        (notification, told)
    }
}
