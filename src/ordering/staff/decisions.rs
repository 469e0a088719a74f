//! Approving and declining requests, and confirming a draft for the customer.

use super::{Moved, StaffOrdering};
use crate::{
    domain::{
        Actor, BookedOrder, Change, ChatOrders, ChatUpdate, OrderChange, OrderUpdate, OrderWrite,
        Refusal, Request, Stage,
        audit::{Event, Seq, StaffAction},
    },
    ordering::{changes, numbers::unused_number, pricing::Pricing},
    sentences::orders as news,
    store::{Conversation, StoreError},
};

pub enum Decision {
    Approve,
    /// The reason goes to the customer.
    Decline {
        reason: Option<String>,
    },
}

impl StaffOrdering<'_> {
    /// Approves or declines a waiting request. `shown` is the revision of the order that staff's card showed,
    /// if it named one.
    pub async fn decide(
        &self,
        conversation: &Conversation,
        request: Seq,
        decision: Decision,
        shown: Option<u32>,
    ) -> Result<Moved, StoreError> {
        let Some((_, asked)) = conversation.requests().find(|(seq, _)| *seq == request) else {
            return Ok(Moved::Already);
        };
        let order = self.store.order_of_request(conversation, request, &asked).await?;
        if is_newer(order.as_ref(), shown) {
            return Ok(Moved::Outdated);
        }
        let chat = ChatUpdate {
            closes_requests: vec![request],
            ..ChatUpdate::new(&conversation.customer)
        };
        let moved = match (asked, order, decision) {
            (Request::Change(asked), order, Decision::Approve) => {
                self.approve_change(conversation, chat, request, &asked, order).await?
            }
            (Request::Change(asked), order, Decision::Decline { reason }) => {
                self.decline_change(conversation, chat, request, &asked, order, reason).await?
            }
            (_, Some(order), decision) => self.decide_order(&order, decision).await?,
            _ => Moved::Already,
        };
        // Of two who decide at once, the second finds the request gone.
        let is_gone = async || {
            let now = self.store.conversation(conversation.no).await?;
            Ok::<_, StoreError>(now.is_none_or(|now| now.requests().all(|(seq, _)| seq != request)))
        };
        Ok(if moved == Moved::Outdated && is_gone().await? { Moved::Already } else { moved })
    }

    /// Does what the customer's yes and staff's approval would, at the prices of the summary.
    /// `shown` is as for [`Self::decide`].
    pub async fn confirm_draft(
        &self,
        conversation: &Conversation,
        seq: Seq,
        shown: Option<u32>,
    ) -> Result<Moved, StoreError> {
        let Some(draft) = conversation.draft().filter(|draft| draft.seq == seq) else {
            return Ok(Moved::Outdated);
        };
        let mut chat = ChatUpdate::new(&conversation.customer);
        chat.closes_draft = Some(seq);
        chat.events.push(Event::by_staff(self.staff, StaffAction::ConfirmDraft, None));
        match &draft.request {
            Request::Order(details) => {
                let number = unused_number(self.store, self.orders).await?;
                let order =
                    BookedOrder::placed(number, *details.clone(), Some(chat.customer.clone()))
                        .at_stage(Stage::BeingMade);
                chat.events.push(Event::order_approved(seq, self.actor(), &order));
                let told;
                (chat.notification, told) =
                    self.tell(conversation, |language| Some(news::entered(&order, language)));
                let order = Some(OrderWrite::new(None, order));
                self.save(OrderUpdate { order, ..OrderUpdate::of_chat(chat) }, told).await
            }
            Request::Change(asked) => {
                let under_way = ChatOrders {
                    requests: conversation.requests().collect(),
                    ..ChatOrders::default()
                };
                chat.withdraw(under_way.replaced_by(asked));
                let order = self.store.booked_for(asked).await?;
                if is_newer(order.as_ref(), shown) {
                    return Ok(Moved::Outdated);
                }
                self.approve_change(conversation, chat, seq, asked, order).await
            }
            Request::Withdrawal { .. } => Ok(Moved::Outdated),
        }
    }

    /// Applies the change and tells the chats concerned. `order` is `None` for an order in the shop's own
    /// system, where staff make the change themselves.
    async fn approve_change(
        &self,
        conversation: &Conversation,
        mut chat: ChatUpdate,
        request: Seq,
        asked: &OrderChange,
        order: Option<BookedOrder>,
    ) -> Result<Moved, StoreError> {
        let order_id = asked.order_id.clone();
        chat.events.push(Event::RequestApproved {
            request,
            staff: self.actor(),
            order_id,
            order: None,
        });
        let pricing = Pricing::for_staff(self.profile);
        let after = order
            .as_ref()
            .map(|order| changes::apply(asked, order, &conversation.customer, pricing));
        let step = match after.transpose() {
            Ok(after) => order.zip(after),
            Err(refusal) => return Ok(Moved::Refused(refusal)),
        };
        let told;
        (chat.notification, told) = self.tell(conversation, |language| {
            Some(match step.as_ref().filter(|_| asked.revised.is_some()) {
                Some((before, after)) => {
                    let [was, is] =
                        [before, after].map(|order| changes::as_seen(order, asked.proof));
                    let text = news::revision_approved(asked, &was, &is, language);
                    news::with_new_stage(text, before, after, language)
                }
                None => news::change_approved(asked, language),
            })
        });
        let mut update = OrderUpdate::of_chat(chat);

        let Some((before, after)) = step else {
            let approved = self.store.approved_changes(&asked.identity).await?;
            if approved.contains(&Change::Cancel) && asked.change != Change::Cancel {
                return Ok(Moved::Refused(Refusal::LeftTheShop));
            }
            update.outside_change = Some((asked.identity.clone(), asked.change.anonymous()));
            return self.save(update, told).await;
        };
        if let Some(owner) = self.store.conversation_of(&before).await? {
            if owner.customer != conversation.customer {
                let (notification, _) =
                    self.tell(&owner, |language| news::changed(&before, &after, language));
                update.chats.push(ChatUpdate { notification, ..ChatUpdate::new(&owner.customer) });
            }
            if after.stage == Stage::Cancelled
                && let Some(owners) = update.chats.last_mut()
            {
                owners.withdraw(owner.request_for(&before));
            }
        }
        update.order = Some(OrderWrite::new(Some(&before), after));
        self.save(update, told).await
    }

    async fn decline_change(
        &self,
        conversation: &Conversation,
        mut chat: ChatUpdate,
        request: Seq,
        asked: &OrderChange,
        order: Option<BookedOrder>,
        reason: Option<String>,
    ) -> Result<Moved, StoreError> {
        chat.events.push(Event::RequestDeclined { request, staff: self.staff.to_owned() });
        let told;
        (chat.notification, told) = self.tell(conversation, |language| {
            Some(news::change_declined(asked, order.as_ref(), reason.as_deref(), language))
        });
        self.save(OrderUpdate::of_chat(chat), told).await
    }

    pub(super) fn actor(&self) -> Actor {
        Actor::Text(self.staff.to_owned())
    }
}

/// Whether the order has changed since the revision that staff's card showed.
fn is_newer(order: Option<&BookedOrder>, shown: Option<u32>) -> bool {
    order.zip(shown).is_some_and(|(order, shown)| order.revision != shown)
}
