//! Storing one step in an order's life.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Store, StoreError,
    entry::{Entry, NotificationArgs},
    script::{
        json_text,
        shared::{ALERT_ORDER, ALERT_REFUND},
    },
};
use crate::domain::{
    Announcement, BookedOrder, ChatUpdate, CustomerId, Dong, FlagReason, OrderNumber, OrderUpdate,
    OrderWrite, Phone, ProductId, RequestId, Seller, Stage, TransferId, TransferSource,
    TransferWrite,
    audit::{Event, Seq},
};

#[derive(Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum UpdateOutcome {
    Made,
    /// One with its nonce was made before.
    Repeated,
    /// The order, the draft or a request is no longer as it was read.
    Outdated,
}

/// An [`OrderUpdate`] as `lib/order_update.lua` reads it.
#[derive(Serialize)]
pub(super) struct UpdateArgs {
    pub order: Option<OrderArgs>,
    outside_change: Option<OutsideChange>,
    transfer: Option<TransferArgs>,
    chats: Vec<ChatArgs>,
    shop_entry: Option<Entry>,
    needs_stock: Vec<(ProductId, u32)>,
    nonce: Option<String>,
}

#[derive(Serialize)]
pub(super) struct OrderArgs {
    number: OrderNumber,
    before: Option<Version>,
    /// In microseconds. Redis's clock gives the time of a new order that has none.
    pub placed_at: Option<String>,
    stage: Stage,
    is_open: bool,
    revision: u32,
    details: String,
    anonymous: String,
    phone: Option<Phone>,
    chat: Option<CustomerId>,
    contributors: Vec<CustomerId>,
    request: Option<RequestId>,
    seller: Seller,
    ledger: String,
    ledger_revision: usize,
    owes_refund: bool,
    is_overdue: bool,
    stock: BTreeMap<String, StockMove>,
    alerts: Vec<AlertArgs>,
    /// A customer has just placed it.
    chimes: bool,
}

/// How many more units of one variant an order holds than it did.
#[derive(Default, Serialize)]
struct StockMove {
    /// Out of the stock.
    taken: i64,
    /// And not yet accepted, so that the shop's own count still has them.
    placed: i64,
}

fn stock_moves(before: Option<&BookedOrder>, after: &BookedOrder) -> BTreeMap<String, StockMove> {
    let mut moves = BTreeMap::<_, StockMove>::new();
    let signed = before.map(|order| (order, -1)).into_iter().chain([(after, 1)]);
    for (order, sign) in signed.filter(|(order, _)| !order.stage.is_called_off()) {
        for item in &order.details.items {
            let (units, moved) = (
                sign * i64::from(item.quantity),
                moves.entry(item.stock_id().to_owned()).or_default(),
            );
            moved.taken += units;
            moved.placed += if order.stage == Stage::Placed { units } else { 0 };
        }
    }
    moves.retain(|_, moved| (moved.taken, moved.placed) != (0, 0));
    moves
}

#[derive(Serialize)]
struct Version {
    stage: Stage,
    revision: u32,
    ledger_revision: usize,
}

#[derive(Serialize)]
struct AlertArgs {
    kind: &'static str,
    /// `ALERT_URL`, behind which may be the shop's own system.
    to_url: bool,
    /// Every other sink, which only people read.
    to_others: bool,
}

#[derive(Serialize)]
struct TransferArgs {
    id: TransferId,
    json: String,
    is_new: bool,
    was_listed: bool,
    is_listed: bool,
    kept_ms: i64,
    service: String,
    fingerprint: Option<String>,
}

impl From<TransferWrite> for TransferArgs {
    fn from(TransferWrite { transfer, source, fingerprint, kept_for }: TransferWrite) -> Self {
        Self {
            json: json_text(&transfer),
            service: transfer.id.service().to_owned(),
            fingerprint,
            is_new: source == TransferSource::Bank,
            was_listed: source == TransferSource::List,
            is_listed: transfer.status.is_listed(),
            id: transfer.id,
            kept_ms: kept_for.as_millis() as i64,
        }
    }
}

#[derive(Serialize)]
struct OutsideChange {
    identity: String,
    change: String,
}

#[derive(Serialize)]
struct ChatArgs {
    customer: CustomerId,
    closes_draft: Option<Seq>,
    open_orders_seen: Option<Vec<OrderNumber>>,
    closes_requests: Vec<Seq>,
    opens_request: Option<Seq>,
    events: Vec<EventArgs>,
    notification: Option<NotificationArgs>,
    flag: Option<FlagReason>,
}

#[derive(Serialize)]
struct EventArgs {
    entry: Entry,
    /// The request that the event approves.
    approves: Option<Seq>,
}

impl Store {
    /// Writes the order, the logs and the customers' notifications at once. Wake the worker afterwards.
    pub async fn update_order(&self, update: OrderUpdate) -> Result<UpdateOutcome, StoreError> {
        self.run(&UpdateArgs::from(update)).await
    }
}

impl From<OrderUpdate> for UpdateArgs {
    fn from(update: OrderUpdate) -> Self {
        // The shop's own system first hears of an order when that is accepted, and then gets it whole.
        let is_unaccepted = update.order.as_ref().is_some_and(|write| {
            write.before.as_ref().is_some_and(|order| order.stage == Stage::Placed)
                && !write.after.stage.is_sold()
        });
        Self {
            order: update.order.map(Into::into),
            outside_change: update.outside_change.map(|(identity, change)| OutsideChange {
                identity: json_text(&identity),
                change: json_text(&change),
            }),
            chats: update
                .chats
                .into_iter()
                .map(|chat| ChatArgs::new(chat, !is_unaccepted))
                .collect(),
            transfer: update.transfer.map(Into::into),
            shop_entry: update.shop_event.as_ref().map(Entry::from),
            needs_stock: update.needs_stock,
            nonce: update.nonce,
        }
    }
}

impl From<OrderWrite> for OrderArgs {
    fn from(OrderWrite { before, after, announcements }: OrderWrite) -> Self {
        let alert = |announcement| {
            let (kind, to_url, to_others) = match announcement {
                Announcement::AcceptedAutomatically => (ALERT_ORDER, false, true),
                Announcement::Updated => (ALERT_ORDER, true, false),
                Announcement::RefundDue => (ALERT_REFUND, true, true),
            };
            AlertArgs { kind, to_url, to_others }
        };
        Self {
            chimes: before.is_none() && after.seller == Seller::Bot,
            stock: stock_moves(before.as_ref(), &after),
            before: before.map(|order| Version {
                stage: order.stage,
                revision: order.revision,
                ledger_revision: order.ledger.revision(),
            }),
            placed_at: None,
            ledger: json_text(&after.ledger),
            ledger_revision: after.ledger.revision(),
            owes_refund: after.left_over() > Dong(0),
            is_overdue: after.is_overdue(),
            stage: after.stage,
            is_open: after.stage.is_open(),
            revision: after.revision,
            details: json_text(&after.details),
            anonymous: json_text(&after.details.anonymous()),
            contributors: after.details.contributors().cloned().collect(),
            phone: after.details.phone,
            number: after.number,
            chat: after.chat,
            request: after.request,
            seller: after.seller,
            alerts: announcements.into_iter().map(alert).collect(),
        }
    }
}

impl ChatArgs {
    fn new(chat: ChatUpdate, posts_approval: bool) -> Self {
        let event = |event: &Event| EventArgs {
            entry: event.into(),
            approves: match event {
                Event::RequestApproved { request, .. } if posts_approval => Some(*request),
                _ => None,
            },
        };
        Self {
            events: chat.events.iter().map(event).collect(),
            notification: chat.notification.map(Into::into),
            flag: chat.flag,
            customer: chat.customer,
            closes_draft: chat.closes_draft,
            open_orders_seen: chat.open_orders_seen,
            closes_requests: chat.closes_requests,
            opens_request: chat.opens_request,
        }
    }
}
