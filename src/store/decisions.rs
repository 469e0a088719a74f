//! Approving or declining a confirmed request.

use serde::{Deserialize, Serialize};

use super::{Store, StoreError, book::NotificationArgs, entry::Entry, script::json_text};
use crate::domain::{
    Change, CustomerId, Effect, OrderChange, OrderNumber, Phone, Verdict,
    audit::{Event, Seq},
};

#[derive(Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum DecideOutcome {
    Decided,
    /// The request is not waiting for a decision.
    NotWaiting,
    /// The order to change is no longer being made.
    TooLate,
}

#[derive(Serialize)]
pub(super) struct DecideArgs<'a> {
    customer: &'a CustomerId,
    request: Seq,
    entry: Entry,
    notification: Option<NotificationArgs>,
    owners_notification: Option<NotificationArgs>,
    #[serde(flatten)]
    operation: Operation<'a>,
}

/// An [`Effect`] as `decide.lua` reads it. `anonymous` replaces the order or the change on erasure.
#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
enum Operation<'a> {
    Decline,
    Book { number: OrderNumber, phone: Option<&'a Phone>, order: String, anonymous: String },
    ChangeBooked { number: OrderNumber, change: String, anonymous: String, cancels: bool },
    ChangeOutside { identity: String, anonymous: String },
}

impl Effect<'_> {
    /// The number of the order that is approved.
    fn order_id(&self) -> Option<String> {
        match self {
            Self::Decline => None,
            Self::Book(number, _) => Some(number.to_string()),
            Self::ChangeBooked(_, asked) | Self::ChangeOutside(asked) => {
                Some(asked.order_id.clone())
            }
        }
    }
}

impl<'a> From<Effect<'a>> for Operation<'a> {
    fn from(effect: Effect<'a>) -> Self {
        match effect {
            Effect::Decline => Self::Decline,
            Effect::Book(number, order) => Self::Book {
                number,
                phone: order.phone.as_ref(),
                order: json_text(order),
                anonymous: json_text(&order.anonymous()),
            },
            Effect::ChangeBooked(number, OrderChange { change, .. }) => Self::ChangeBooked {
                number,
                change: json_text(change),
                anonymous: json_text(&change.anonymous()),
                cancels: *change == Change::Cancel,
            },
            Effect::ChangeOutside(OrderChange { identity, change, .. }) => Self::ChangeOutside {
                identity: json_text(identity),
                anonymous: json_text(&change.anonymous()),
            },
        }
    }
}

impl Store {
    /// Closes the request, applies its effect and queues the notifications, in one write.
    pub async fn decide(&self, verdict: Verdict<'_>) -> Result<DecideOutcome, StoreError> {
        let (request, staff) = (verdict.request, verdict.staff.to_owned());
        let event = match verdict.effect.order_id() {
            Some(order_id) => Event::RequestApproved { request, staff, order_id },
            None => Event::RequestDeclined { request, staff },
        };
        let args = DecideArgs {
            customer: verdict.customer,
            request,
            entry: Entry::from(&event),
            notification: verdict.notification.map(Into::into),
            owners_notification: verdict.owners_notification.map(Into::into),
            operation: verdict.effect.into(),
        };
        self.run(&args).await
    }
}
