//! Staff's side: deciding requests and moving orders along. The customer is told in the same write.

use std::time::Duration;

use tokio::time::timeout;

use crate::{
    channel,
    config::Profile,
    domain::{
        BookedOrder, Effect, Language, Link, Notification, OrderChange, OrderNumber, Request,
        Stage, Verdict,
        audit::{ProofKind, Seq},
    },
    orders::{AllOrders, Orders, status_words},
    sentences,
    store::{Conversation, DecideOutcome, Store, StoreError},
};

/// How long staff are kept waiting for the shop's own order system.
const STATUS_TIMEOUT: Duration = Duration::from_millis(1500);

pub struct Approvals<'a> {
    pub store: &'a Store,
    pub orders: &'a Orders,
    pub profile: &'a Profile,
    /// Who is acting.
    pub staff: &'a str,
}

pub enum Decision {
    Approve,
    /// The reason goes to the customer.
    Decline {
        reason: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moved {
    AndTold,
    /// The reply window has closed, or the customer was erased.
    ButNotTold,
    /// Someone else did it first, or there is no such request or order.
    Already,
    /// The order that a change concerns has left the shop meanwhile. The request can only be declined.
    TooLate,
}

impl Approvals<'_> {
    /// Of two who decide at once, one gets [`Moved::Already`]. Wake the worker afterwards.
    pub async fn decide(
        &self,
        conversation: &Conversation,
        seq: Seq,
        decision: Decision,
    ) -> Result<Moved, StoreError> {
        let Some((_, request)) = conversation.requests().find(|(record, _)| record.seq == seq)
        else {
            return Ok(Moved::Already);
        };
        let language = conversation.language.unwrap_or(self.profile.language);
        let mut owners_notification = None;
        let (effect, text) = match (decision, &request) {
            (Decision::Decline { reason }, _) => {
                (Effect::Decline, sentences::declined(reason.as_deref(), language))
            }
            (Decision::Approve, Request::Change(asked)) => {
                let mut effect = Effect::ChangeOutside(asked);
                if let Some(order) = self.store.booked_as(&asked.identity).await? {
                    effect = Effect::ChangeBooked(order.number, asked);
                    let owner = order.chat.filter(|chat| *chat != conversation.customer);
                    let in_full = OrderChange { proof: ProofKind::ChatId, ..asked.clone() };
                    owners_notification = notification(
                        self.store.conversations_of(owner.as_slice()).await?.first(),
                        self.profile,
                        |language| sentences::change_approved(&in_full, language),
                    );
                }
                (effect, sentences::change_approved(asked, language))
            }
            (Decision::Approve, Request::Order(order)) => {
                let number = self.unused_number().await?;
                let text = sentences::order_approved(number.as_str(), order.total(), language);
                (Effect::Book(number, order), text)
            }
        };
        let notification = notification(Some(conversation), self.profile, |_| text);
        let told = notification.is_some();
        let verdict = Verdict {
            customer: &conversation.customer,
            request: seq,
            staff: self.staff,
            effect,
            notification,
            owners_notification,
        };
        Ok(match self.store.decide(verdict).await? {
            DecideOutcome::Decided => moved(true, told),
            DecideOutcome::NotWaiting => Moved::Already,
            DecideOutcome::TooLate => Moved::TooLate,
        })
    }

    /// Sets the status of an order in the built-in book, unless it has changed since it was read.
    /// Wake the worker afterwards.
    pub async fn move_order(&self, order: &BookedOrder, stage: Stage) -> Result<Moved, StoreError> {
        let BookedOrder { number, chat, .. } = order;
        let conversation = self.store.conversations_of(chat.as_slice()).await?.pop();
        let notification = notification(conversation.as_ref(), self.profile, |language| {
            sentences::moved(number.as_str(), stage, language)
        });
        let told = notification.is_some();
        Ok(moved(self.store.set_stage(order, stage, self.staff, notification).await?, told))
    }

    async fn unused_number(&self) -> Result<OrderNumber, StoreError> {
        loop {
            let number = self.store.next_order_number().await?;
            // The prefix alone makes a clash unlikely, so an order system that is down holds nothing up.
            if !matches!(
                timeout(STATUS_TIMEOUT, self.orders.by_number(&number)).await,
                Ok(Ok(Some(_)))
            ) {
                return Ok(number);
            }
        }
    }
}

/// Where the order that a change concerns stands now, in words for staff.
pub async fn current_status(
    asked: &OrderChange,
    orders: AllOrders<'_>,
    language: Language,
) -> String {
    let lookup = async {
        match &asked.identity {
            Link::Order { number, .. } => orders.by_number(number).await,
            Link::Phone(phone) => orders.latest_by_phone(phone).await,
        }
    };
    let found = timeout(STATUS_TIMEOUT, lookup).await.ok().and_then(Result::ok);
    match found.map(|order| order.filter(|order| asked.identity.covers(order))) {
        Some(Some(order)) => status_words(&order.status, language).to_owned(),
        Some(None) => {
            language.pick("không còn thấy đơn", "the order is no longer there").to_owned()
        }
        None => {
            language.pick("chưa xem được trạng thái", "its status cannot be checked now").to_owned()
        }
    }
}

/// A message that `write` words in the customer's language. `None` if the platform's reply window has closed.
pub fn notification(
    conversation: Option<&Conversation>,
    profile: &Profile,
    write: impl FnOnce(Language) -> String,
) -> Option<Notification> {
    let conversation =
        conversation.filter(|c| channel::is_in_window(c.customer.channel(), c.last_heard))?;
    let text = write(conversation.language.unwrap_or(profile.language));
    Some(Notification { parts: channel::split_for(conversation.customer.channel(), &text), text })
}

fn moved(changed: bool, told: bool) -> Moved {
    match (changed, told) {
        (false, _) => Moved::Already,
        (true, true) => Moved::AndTold,
        (true, false) => Moved::ButNotTold,
    }
}
