//! Staff's side of an order's life. The customer is told in the same write. Wake the worker after each.

mod decisions;
mod orders;

pub use self::{decisions::Decision, orders::ChatAsSeen};
use crate::{
    config::Profile,
    domain::{Language, Notification, OrderUpdate, Refusal},
    orders::Orders,
    payments::Payments,
    sentences::notification,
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

/// What came of staff's tap.
#[derive(Clone, Debug, PartialEq)]
pub enum Moved {
    AndTold,
    /// There is no chat to tell, or nothing that the customer can see has changed.
    Quietly,
    /// The reply window has closed.
    ButNotTold,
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
        Ok(match self.store.update_order(update).await? {
            UpdateOutcome::Made => told,
            UpdateOutcome::Repeated => Moved::Already,
            UpdateOutcome::Outdated => Moved::Outdated,
        })
    }

    /// The notification that `write` words, if it has anything to say and can be sent, and which of those holds.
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
