//! Entering an order, editing it, and moving it along. Each fails if the order has changed since it was read.

use super::{Decision, Moved, StaffOrdering};
use crate::{
    domain::{
        Announcement, BookedOrder, ChatUpdate, Language, OrderDetails, OrderNumber, OrderUpdate,
        OrderWrite, Seller, Stage,
        audit::{Event, Seq, StaffAction},
    },
    ordering::numbers::unused_number,
    sentences::orders as news,
    store::{Conversation, StoreError},
};

/// What staff's form showed of the chat. If it has gained an order since, theirs may be the same one.
pub struct ChatAsSeen {
    /// The draft that the form was filled from, and that the order takes the place of.
    pub draft: Option<Seq>,
    pub open_orders: Option<Vec<OrderNumber>>,
}

impl StaffOrdering<'_> {
    /// Enters an order that is accepted from the start. A repeated `nonce` enters nothing.
    pub async fn create(
        &self,
        details: OrderDetails,
        conversation: Option<&Conversation>,
        seen: ChatAsSeen,
        nonce: String,
    ) -> Result<(OrderNumber, Moved), StoreError> {
        let number = unused_number(self.store, self.orders).await?;
        let chat = conversation.map(|conversation| conversation.customer.clone());
        let placed = BookedOrder::placed(number.clone(), details, chat);
        let order = BookedOrder { seller: Seller::Staff, stage: Stage::BeingMade, ..placed };
        let event = Event::by_staff(self.staff, StaffAction::CreateOrder, Some(number.to_string()));
        let (mut update, told) = self.update_with_event(&order, conversation, event, |language| {
            Some(news::entered(&order, language))
        });
        for chat in &mut update.chats {
            (chat.closes_draft, chat.open_orders_seen) = (seen.draft, seen.open_orders.clone());
        }
        update.order = Some(announced(None, order));
        Ok((number, self.save(OrderUpdate { nonce: Some(nonce), ..update }, told).await?))
    }

    pub async fn edit(
        &self,
        before: &BookedOrder,
        details: OrderDetails,
    ) -> Result<Moved, StoreError> {
        if details == before.details {
            return Ok(Moved::Already);
        }
        let (after, conversation) =
            (before.with_details(details), self.store.conversation_of(before).await?);
        let event =
            Event::by_staff(self.staff, StaffAction::EditOrder, Some(after.number.to_string()));
        let (mut update, told) =
            self.update_with_event(before, conversation.as_ref(), event, |language| {
                news::changed(before, &after, language)
            });
        // Until it is accepted, the shop's own system has not heard of it.
        update.order = Some(match after.was_accepted() {
            true => announced(Some(before), after),
            false => OrderWrite::new(Some(before), after),
        });
        self.save(update, told).await
    }

    /// Accepts or declines a placed order.
    pub async fn decide_order(
        &self,
        before: &BookedOrder,
        decision: Decision,
    ) -> Result<Moved, StoreError> {
        if before.stage != Stage::Placed {
            return Ok(Moved::Already);
        }
        let accepts = matches!(decision, Decision::Approve);
        let after = before.at_stage(if accepts { Stage::BeingMade } else { Stage::Declined });
        let conversation = self.store.conversation_of(before).await?;
        // The order outlasts its request if the chat is erased or expires.
        let request =
            conversation.as_ref().and_then(|conversation| conversation.request_for(before));
        let event = match request {
            Some(request) if accepts => Event::order_approved(request, self.actor(), &after),
            Some(request) => Event::RequestDeclined { request, staff: self.staff.to_owned() },
            None => self.status_event(&after),
        };
        let (mut update, told) =
            self.update_with_event(before, conversation.as_ref(), event, |language| {
                Some(match &decision {
                    Decision::Approve => news::accepted(&after, language),
                    Decision::Decline { reason } => {
                        news::order_declined(&after, reason.as_deref(), language)
                    }
                })
            });
        update.chats.iter_mut().for_each(|chat| chat.closes_requests.extend(request));
        update.order = Some(match accepts && request.is_none() {
            true => announced(Some(before), after),
            false => OrderWrite::new(Some(before), after),
        });
        self.save(update, told).await
    }

    /// Moves an accepted order to any later or earlier stage, so that a wrong tap can be undone.
    pub async fn move_order(
        &self,
        before: &BookedOrder,
        stage: Stage,
    ) -> Result<Moved, StoreError> {
        let after = before.at_stage(stage);
        let is_unaccepted = |stage| matches!(stage, Stage::Placed | Stage::Declined);
        if after.stage == before.stage {
            return Ok(Moved::Already);
        } else if is_unaccepted(before.stage) || is_unaccepted(stage) {
            return Ok(Moved::Outdated);
        }
        let (conversation, event) =
            (self.store.conversation_of(before).await?, self.status_event(&after));
        let (mut update, told) =
            self.update_with_event(before, conversation.as_ref(), event, |language| {
                Some(news::moved(&after, language))
            });
        update.order = Some(match before.stage.is_sold() == after.stage.is_sold() {
            true => OrderWrite::new(Some(before), after),
            false => announced(Some(before), after),
        });
        self.save(update, told).await
    }

    /// An update that logs `event` in the order's conversation and tells the customer, or else logs it for the shop.
    fn update_with_event(
        &self,
        order: &BookedOrder,
        conversation: Option<&Conversation>,
        event: Event,
        write: impl FnOnce(Language) -> Option<String>,
    ) -> (OrderUpdate, Moved) {
        let Some(conversation) = conversation else {
            let has_expired = order.chat.is_some() && write(self.profile.language).is_some();
            let told = if has_expired { Moved::ButNotTold } else { Moved::Quietly };
            return (OrderUpdate::of_shop(event), told);
        };
        let (notification, told) = self.tell(conversation, write);
        let chat = ChatUpdate {
            events: vec![event],
            notification,
            ..ChatUpdate::new(&conversation.customer)
        };
        (OrderUpdate::of_chat(chat), told)
    }

    fn status_event(&self, order: &BookedOrder) -> Event {
        let detail = format!("{}: {}", order.number, order.stage.status());
        Event::by_staff(self.staff, StaffAction::OrderStatus, Some(detail))
    }
}

fn announced(before: Option<&BookedOrder>, after: BookedOrder) -> OrderWrite {
    OrderWrite { announcements: vec![Announcement::Updated], ..OrderWrite::new(before, after) }
}
