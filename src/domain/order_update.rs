//! One step in an order's life. The store makes all of it, or nothing if any part is out of date.

use jiff::SignedDuration;

use super::{
    BookedOrder, Change, CustomerId, FlagReason, Link, Notification, OrderNumber, ProductId,
    Transfer,
    audit::{Event, Seq},
};

#[derive(Default)]
pub struct OrderUpdate {
    pub order: Option<OrderWrite>,
    /// An approved change to an order of the shop's own system, which lookups then mention.
    pub outside_change: Option<(Link, Change)>,
    pub transfer: Option<TransferWrite>,
    /// One for each conversation that it concerns.
    pub chats: Vec<ChatUpdate>,
    /// For the shop's log, if it concerns no conversation.
    pub shop_event: Option<Event>,
    /// The units that must be in stock. Staff need none, since they may sell what the count does not show.
    pub needs_stock: Vec<(ProductId, u32)>,
    /// A later update with the same nonce is not made.
    pub nonce: Option<String>,
}

pub struct OrderWrite {
    /// As it was read, which it must still be. `None` for a new order.
    pub before: Option<BookedOrder>,
    pub after: BookedOrder,
    pub announcements: Vec<Announcement>,
}

/// A transfer to store, with its new status.
pub struct TransferWrite {
    pub transfer: Transfer,
    pub source: TransferSource,
    /// The same when another service reports the same transfer. `None` if the bank gave no reference.
    pub fingerprint: Option<String>,
    pub kept_for: SignedDuration,
}

/// Where a transfer is taken from.
#[derive(Clone, Copy, PartialEq)]
pub enum TransferSource {
    /// It must not be known yet.
    Bank,
    /// It must still be listed.
    List,
    /// The ledger of the update's order, which must be as it was read.
    Order,
}

/// An alert about an order, for what no flag or approval event tells.
#[derive(Clone, Copy)]
pub enum Announcement {
    /// Tells the staff's chat that there is an order to make.
    AcceptedAutomatically,
    /// Tells `ALERT_URL` that staff have entered, edited or cancelled it, or that its money has changed.
    Updated,
    /// Tells staff of a refund that has no conversation to flag.
    RefundDue,
}

pub struct ChatUpdate {
    pub customer: CustomerId,
    /// It must still be the chat's draft.
    pub closes_draft: Option<Seq>,
    /// The chat must have no open orders but these.
    pub open_orders_seen: Option<Vec<OrderNumber>>,
    /// Each must still be waiting.
    pub closes_requests: Vec<Seq>,
    /// Puts this request in front of staff.
    pub opens_request: Option<Seq>,
    /// A `request_approved` among them is posted to `ALERT_URL`, unless the order has yet to be accepted.
    pub events: Vec<Event>,
    pub notification: Option<Notification>,
    pub flag: Option<FlagReason>,
}

impl OrderUpdate {
    pub fn of_chat(chat: ChatUpdate) -> Self {
        Self { chats: vec![chat], ..Self::default() }
    }

    /// One that is logged for the shop, since it concerns no conversation.
    pub fn of_shop(event: Event) -> Self {
        Self { shop_event: Some(event), ..Self::default() }
    }
}

impl OrderWrite {
    pub fn new(before: Option<&BookedOrder>, after: BookedOrder) -> Self {
        Self { before: before.cloned(), after, announcements: Vec::new() }
    }
}

impl ChatUpdate {
    pub fn new(customer: &CustomerId) -> Self {
        Self {
            customer: customer.clone(),
            closes_draft: None,
            open_orders_seen: None,
            closes_requests: Vec::new(),
            opens_request: None,
            events: Vec::new(),
            notification: None,
            flag: None,
        }
    }

    /// Closes requests that will never be decided.
    pub fn withdraw(&mut self, requests: impl IntoIterator<Item = Seq>) {
        for request in requests {
            self.closes_requests.push(request);
            self.events.push(Event::RequestWithdrawn { request });
        }
    }
}
