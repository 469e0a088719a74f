//! What a customer's answer to their draft does. No model takes part.

use jiff::SignedDuration;

use super::{
    Availability, Consent, changes,
    numbers::{trial_number, unused_number},
    pricing::Pricing,
    promotions,
};
use crate::{
    domain::{
        Actor, Announcement, BookedOrder, Change, ChatOrders, ChatUpdate, ConversationNo,
        CustomerId, Dong, Draft, Item, Language, OrderChange, OrderDetails, OrderUpdate,
        OrderWrite, Refusal, Request, RequestId, StaffSettings, Stage, Ticket, When,
        audit::{Event, Seq},
    },
    orders::Orders,
    sentences::{self, checkout as say, orders as news},
    store::{Store, StoreError},
};

/// How long after its summary the customer can confirm a draft.
const CONFIRM_WITHIN: SignedDuration = SignedDuration::from_mins(30);
/// A chat with this many open orders gets no more without a person looking.
const MAX_OPEN_FOR_AUTO_ACCEPT: usize = 3;

pub struct Checkout<'a> {
    pub store: &'a Store,
    pub orders: &'a Orders,
    pub pricing: Pricing<'a>,
    pub settings: &'a StaffSettings,
    pub customer: &'a CustomerId,
    pub conversation: ConversationNo,
    pub chat: &'a ChatOrders,
    pub language: Language,
    /// The bot is paused, for this chat or the whole shop.
    pub is_with_staff: bool,
    /// The outcome will not be stored, so no order number is used up.
    pub is_trial: bool,
}

/// What to store, and what to tell the customer in the same write.
#[derive(Default)]
pub struct Outcome {
    pub update: OrderUpdate,
    pub lines: Vec<String>,
    /// A summary to show after them. With a ticket, the buttons of the earlier one still work.
    pub summary: Option<(Request, Option<Ticket>)>,
}

impl Checkout<'_> {
    pub async fn settle(&self, consent: &Consent) -> Result<Outcome, StoreError> {
        let Some(draft) = &self.chat.draft else { return Ok(self.old_button()) };
        if consent.tapped.is_some_and(|ticket| ticket != draft.ticket) {
            let summary = Some((draft.request.clone(), Some(draft.ticket)));
            return Ok(Outcome { summary, ..self.old_button() });
        }
        let order = match &draft.request {
            Request::Change(asked) => self.store.booked_for(asked).await?,
            _ => None,
        };
        if !consent.confirms {
            return Ok(self.drop_draft(draft, self.outcome_of_no(&draft.request, order.as_ref())));
        }
        let request = match self.recheck(&draft.request, order.as_ref()) {
            Ok(request) => request,
            Err(refusal) => return Ok(self.refuse(draft, &refusal)),
        };
        let (items, had) = request.items_after_and_before();
        let catalogue = &self.pricing.profile.catalogue;
        let stock = Availability::of_items(items, catalogue, self.settings, self.store).await?;
        let needs_stock = match stock.check(items, had) {
            Ok(units) => units,
            Err(refusal) => return Ok(self.refuse(draft, &refusal)),
        };
        if let Some(outcome) =
            self.outcome_if_promotion_lapsed(draft, &request, order.as_ref()).await?
        {
            return Ok(outcome);
        }
        // With other ids, the order would take its units from the wrong stock.
        let has_same_ids = items.iter().map(Item::stock_id).eq(draft
            .request
            .items_after_and_before()
            .0
            .iter()
            .map(Item::stock_id));
        if request.total_shown() != draft.request.total_shown() || !has_same_ids {
            return Ok(Outcome::asking_again(say::price_changed(self.language), request));
        }
        if draft.shown_at.is_none_or(|shown| consent.sent_at.duration_since(shown) > CONFIRM_WITHIN)
        {
            return Ok(Outcome::asking_again(say::summary_expired(self.language), request));
        }
        let mut outcome = match &draft.request {
            Request::Order(details) => self.place(draft, details).await?,
            Request::Change(asked) => self.change(draft, asked, order),
            Request::Withdrawal { request, of } => self.withdraw(draft, *request, of),
        };
        outcome.update.needs_stock = needs_stock;
        Ok(outcome)
    }

    /// What to say if the request's new promotion is over, has other terms or is used up. A new order is shown
    /// again at its full price.
    async fn outcome_if_promotion_lapsed(
        &self,
        draft: &Draft,
        request: &Request,
        booked: Option<&BookedOrder>,
    ) -> Result<Option<Outcome>, StoreError> {
        let Some((promotion, order)) = request.new_promotion() else { return Ok(None) };
        let (profile, chat) = (self.pricing.profile, self.customer);
        if promotions::find(&promotion.code, Item::sum(&order.items), profile).as_ref()
            == Ok(promotion)
            && !promotions::would_repeat(request, booked, chat, profile, self.store).await?
        {
            return Ok(None);
        }
        let why = say::promotion_lapsed(&promotion.code, self.language);
        Ok(Some(match request {
            Request::Order(_) => {
                let at_full_price = OrderDetails { promotion: None, ..order.clone() };
                Outcome::asking_again(why, Request::Order(at_full_price.into()))
            }
            _ => self.drop_draft(draft, why),
        }))
    }

    /// The reply to a customer's no. It says that things stay as they are, unless staff have finished the order
    /// or decided the request since the summary.
    fn outcome_of_no(&self, request: &Request, order: Option<&BookedOrder>) -> String {
        match (request, order) {
            (Request::Change(asked), Some(order))
                if !order.stage.is_open() && asked.was.is_some() =>
            {
                news::moved(order, self.language)
            }
            _ => say::draft_dropped(request, self.chat, self.language),
        }
    }

    /// The request at today's prices, if the catalogue, the hours and the `order` that it changes still allow it.
    fn recheck(&self, request: &Request, order: Option<&BookedOrder>) -> Result<Request, Refusal> {
        let pricing = self.pricing;
        match request {
            Request::Order(_) if !pricing.profile.takes_orders() => Err(Refusal::OrderingOff),
            Request::Order(details) => {
                pricing.check_time(details.wanted())?;
                let items = pricing.items_again(&details.items, &[])?;
                let zone = pricing.zone(details.zone.as_deref(), details.address.is_some())?;
                let details = OrderDetails { items, zone, ..*details.clone() };
                Ok(Request::Order(pricing.with_fee(details, None).into()))
            }
            Request::Change(asked) => {
                order.map(|order| changes::check_unchanged(asked, order)).transpose()?;
                self.recheck_change(asked).map(Request::Change)
            }
            Request::Withdrawal { .. } => Ok(request.clone()),
        }
    }

    fn recheck_change(&self, asked: &OrderChange) -> Result<OrderChange, Refusal> {
        match (asked.revision(), &asked.change) {
            (Some((was, revised)), _) => {
                let items = self.pricing.items_again(&revised.items, &was.items)?;
                if revised.zone != was.zone {
                    self.pricing.zone(revised.zone.as_deref(), revised.address.is_some())?;
                }
                let revised = OrderDetails { items, ..revised.clone() };
                changes::with_revision(asked.clone(), was.clone(), revised, self.pricing)
            }
            (None, Change::Add(items)) => {
                let change = Change::Add(self.pricing.items_again(items, &[])?);
                Ok(OrderChange { change, ..asked.clone() })
            }
            _ => Ok(asked.clone()),
        }
    }

    async fn place(&self, draft: &Draft, details: &OrderDetails) -> Result<Outcome, StoreError> {
        let number = match self.is_trial {
            true => trial_number(),
            false => unused_number(self.store, self.orders).await?,
        };
        let mut order = BookedOrder::placed(number, details.clone(), Some(self.customer.clone()));
        order.request = Some(RequestId::new(self.conversation, draft.seq));
        let mut chat = self.confirmed(draft, Some(&order));
        let (write, text) = if self.accepts_automatically(details) {
            order.stage = Stage::BeingMade;
            chat.events.push(Event::order_approved(draft.seq, Actor::AutoAccept, &order));
            let (text, announcement) =
                (news::accepted(&order, self.language), Announcement::AcceptedAutomatically);
            (OrderWrite { announcements: vec![announcement], ..OrderWrite::new(None, order) }, text)
        } else {
            chat.opens_request = Some(draft.seq);
            let text = say::placed(&order, self.language);
            (OrderWrite::new(None, order), self.with_staffs_return(text))
        };
        Ok(Outcome::of(chat, Some(write), vec![text]))
    }

    fn accepts_automatically(&self, details: &OrderDetails) -> bool {
        self.pricing.profile.auto_accept_under.is_some_and(|limit| details.total() < limit.0)
            && details.wanted() != When::InWords
            && self.pricing.profile.catalogue.unpaid_in_notes(&details.items).is_empty()
            && !self.is_with_staff
            && self.chat.open.len() < MAX_OPEN_FOR_AUTO_ACCEPT
    }

    /// The order's own chat changes it by itself until it is accepted or money arrives. Any other change waits for staff.
    fn change(&self, draft: &Draft, asked: &OrderChange, order: Option<BookedOrder>) -> Outcome {
        let is_own_and_placed = |order: &BookedOrder| {
            order.stage == Stage::Placed
                && order.ledger.received() == Dong(0)
                && order.chat.as_ref() == Some(self.customer)
        };
        let order = order.filter(is_own_and_placed);
        let mut chat = self.confirmed(draft, order.as_ref());
        chat.withdraw(self.chat.replaced_by(asked));
        let Some(before) = order else {
            chat.opens_request = Some(draft.seq);
            let text = self.with_staffs_return(say::request_sent(asked, self.language));
            return Outcome::of(chat, None, vec![text]);
        };
        let after = match changes::apply(asked, &before, self.customer, self.pricing) {
            Ok(after) => after,
            Err(refusal) => return self.refuse(draft, &refusal),
        };
        let mut lines = Vec::from_iter(news::changed(&before, &after, self.language));
        if after.stage == Stage::Cancelled {
            let waiting = self.chat.requests.iter().map(|(seq, _)| *seq);
            chat.withdraw(before.request_among(self.conversation, waiting));
        } else {
            lines.push(news::moved(&after, self.language));
        }
        Outcome::of(chat, Some(OrderWrite::new(Some(&before), after)), lines)
    }

    fn withdraw(&self, draft: &Draft, request: Seq, asked: &OrderChange) -> Outcome {
        if !self.chat.is_waiting(request) {
            return self.drop_draft(draft, say::already_decided(self.language));
        }
        let mut rest = self.chat.clone();
        rest.requests.retain(|(seq, _)| *seq != request);
        let mut chat = self.confirmed(draft, None);
        chat.withdraw([request]);
        let text = say::request_withdrawn(asked, self.language);
        Outcome::of(chat, None, [vec![text], say::standing(&rest, self.language)].concat())
    }

    /// Says why the draft cannot be confirmed. A draft that could still be corrected is kept, for the model to
    /// start from and for staff to confirm.
    fn refuse(&self, draft: &Draft, refusal: &Refusal) -> Outcome {
        let text = say::refused(refusal, self.language);
        match refusal {
            Refusal::LeftTheShop | Refusal::OrderChanged | Refusal::NothingToChange => {
                self.drop_draft(draft, text)
            }
            _ => Outcome { lines: self.with_open_orders(text), ..Outcome::default() },
        }
    }

    fn drop_draft(&self, draft: &Draft, text: String) -> Outcome {
        let chat = self.closing(draft, Event::RequestWithdrawn { request: draft.seq });
        Outcome::of(chat, None, self.with_open_orders(text))
    }

    fn old_button(&self) -> Outcome {
        Outcome {
            lines: self.with_open_orders(say::old_button(self.language)),
            ..Outcome::default()
        }
    }

    fn confirmed(&self, draft: &Draft, order: Option<&BookedOrder>) -> ChatUpdate {
        let order_id = order.map(|order| order.number.to_string());
        self.closing(draft, Event::RequestConfirmed { request: draft.seq, order_id })
    }

    fn closing(&self, draft: &Draft, event: Event) -> ChatUpdate {
        ChatUpdate {
            closes_draft: Some(draft.seq),
            events: vec![event],
            ..ChatUpdate::new(self.customer)
        }
    }

    fn with_open_orders(&self, text: String) -> Vec<String> {
        [vec![text], say::standing(self.chat, self.language)].concat()
    }

    fn with_staffs_return(&self, text: String) -> String {
        sentences::with_staffs_return(text, self.pricing.profile, self.language)
    }
}

impl Outcome {
    fn of(chat: ChatUpdate, order: Option<OrderWrite>, lines: Vec<String>) -> Self {
        Self { update: OrderUpdate { order, ..OrderUpdate::of_chat(chat) }, lines, summary: None }
    }

    fn asking_again(why: String, request: Request) -> Self {
        Self { lines: vec![why], summary: Some((request, None)), ..Self::default() }
    }
}
