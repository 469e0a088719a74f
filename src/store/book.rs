//! Deciding requests, and the built-in order book. Its orders outlast the history, without their customers' details.

use std::collections::BTreeMap;

use jiff::Timestamp;
use redis::AsyncCommands;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Store, StoreError,
    entry::Entry,
    script::{Changed, Lua, script},
};
use crate::{
    crypto,
    domain::{
        Change, CustomerId, Dong, Item, Link, NewOrder, OrderChange, OrderNumber, Part, Phone,
        Stage,
        audit::{Event, Seq, StaffAction},
    },
};

static DECIDE: Lua =
    script!("decide", flags "allow-oom", uses "conversation", "outbox", "queue", "removal", "book");
static STAGE: Lua =
    script!("stage", flags "allow-oom", uses "conversation", "outbox", "queue", "removal", "book");
static READ_BOOK: Lua = script!("read_book", flags "no-writes", uses);

/// Starts the number of every order in the book.
pub const BOOK_PREFIX: &str = "SB";

pub struct Verdict<'a> {
    pub customer: &'a CustomerId,
    pub request: Seq,
    pub staff: &'a str,
    pub effect: Effect<'a>,
    pub notification: Option<Notification>,
    /// For the chat that a changed order belongs to, if another asked for the change.
    pub owners_notification: Option<Notification>,
}

pub enum Effect<'a> {
    /// Declined.
    None,
    Book(OrderNumber, &'a NewOrder),
    Change(&'a OrderChange),
}

/// A message to the customer that a staff action sends. It does not pause the bot.
pub struct Notification {
    pub text: String,
    pub parts: Vec<Part>,
}

pub struct BookedOrder {
    pub number: OrderNumber,
    /// To the microsecond, so it can mark the end of a page.
    pub placed_at: Timestamp,
    pub stage: Stage,
    /// `None` after the customer was erased.
    pub chat: Option<CustomerId>,
    pub order: NewOrder,
    /// Those that were approved, oldest first.
    pub changes: Vec<Change>,
}

pub enum BookIndex<'a> {
    All,
    /// Neither delivered nor cancelled.
    Open,
    Chat(&'a CustomerId),
    Phone(&'a Phone),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Read {
    orders: Vec<Stored>,
    changes: Vec<String>,
}

#[derive(Deserialize)]
struct Stored {
    number: OrderNumber,
    at: String,
    stage: Stage,
    chat: Option<CustomerId>,
    order: String,
    #[serde(default)]
    changes: BTreeMap<String, String>,
}

impl BookedOrder {
    /// With those that changes added.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.order.items.iter().chain(self.changes.iter().flat_map(Change::items))
    }

    pub fn total(&self) -> Dong {
        self.changes
            .iter()
            .fold(self.order.total(), |total, change| total + Item::sum(change.items()))
    }

    fn read(stored: Stored) -> Result<Self, StoreError> {
        let placed_at = stored.at.parse().ok().and_then(|at| Timestamp::from_microsecond(at).ok());
        Ok(Self {
            number: stored.number,
            placed_at: placed_at.ok_or(StoreError::Unreadable)?,
            stage: stored.stage,
            chat: stored.chat,
            order: serde_json::from_str(&stored.order)?,
            changes: changes(stored.changes.values())?,
        })
    }
}

impl Store {
    /// A serial and three random digits: with a number that could be guessed, a phone alone would prove an
    /// order. A decision that loses a race leaves a gap in the serials.
    pub async fn next_order_number(&self) -> Result<OrderNumber, StoreError> {
        let serial: u64 = self.redis.clone().incr(self.key("orders:serial"), 1).await?;
        let secret = 100 + crypto::random_number() % 900;
        format!("{BOOK_PREFIX}{}-{secret}", 1000 + serial)
            .parse()
            .map_err(|_| StoreError::Unreadable)
    }

    /// False if the request is not waiting for a decision.
    pub async fn decide(&self, verdict: Verdict<'_>) -> Result<bool, StoreError> {
        let text = |value: Value| value.to_string();
        let (order_id, mut args) = match verdict.effect {
            Effect::None => (None, json!({})),
            Effect::Book(number, order) => {
                let book = json!({
                    "number": number, "phone": order.phone, "order": text(json!(order)), "anonymous": text(json!(order.anonymous())),
                });
                (Some(number.to_string()), json!({ "book": book }))
            }
            Effect::Change(OrderChange { order_id, identity, change, .. }) => {
                let identity = json!(identity);
                let change = json!({
                    "number": identity["order"]["number"], "phone": identity["order"]["phone"], "identity": text(identity.clone()),
                    "json": text(json!(change)), "anonymous": text(json!(change.anonymous())), "cancels": *change == Change::Cancel,
                });
                (Some(order_id.clone()), json!({ "change": change }))
            }
        };
        let (request, staff) = (verdict.request, verdict.staff.to_owned());
        let event = match order_id {
            Some(order_id) => Event::RequestApproved { request, staff, order_id },
            None => Event::RequestDeclined { request, staff },
        };
        args["customer"] = json!(verdict.customer);
        args["request"] = json!(request);
        args["entry"] = json!(Entry::from(&event));
        args["notification"] = notification_args(verdict.notification);
        args["owners_notification"] = notification_args(verdict.owners_notification);
        Ok(self.run::<Changed>(&DECIDE, &args).await?.changed)
    }

    /// False if the order is at that stage already, or is no longer as `shown`.
    pub async fn set_stage(
        &self,
        shown: &BookedOrder,
        stage: Stage,
        staff: &str,
        notification: Option<Notification>,
    ) -> Result<bool, StoreError> {
        let number = &shown.number;
        let event = Event::by_staff(
            staff,
            StaffAction::OrderStatus,
            Some(format!("{number}: {}", stage.status())),
        );
        let args = json!({
            "number": number, "shown": { "stage": shown.stage, "changes": shown.changes.len() },
            "stage": stage, "entry": Entry::from(&event), "notification": notification_args(notification),
        });
        Ok(self.run::<Changed>(&STAGE, &args).await?.changed)
    }

    pub async fn has_booked(&self) -> Result<bool, StoreError> {
        Ok(self.redis.clone().exists(self.key("orders")).await?)
    }

    pub async fn booked(&self, number: &OrderNumber) -> Result<Option<BookedOrder>, StoreError> {
        Ok(self.read_book(json!({ "numbers": [number] })).await?.pop())
    }

    /// Up to `count` orders placed from `since` on and before `before`, newest first.
    pub async fn book(
        &self,
        index: BookIndex<'_>,
        since: Option<Timestamp>,
        before: Option<Timestamp>,
        count: usize,
    ) -> Result<Vec<BookedOrder>, StoreError> {
        let index = match index {
            BookIndex::All => "orders".to_owned(),
            BookIndex::Open => "orders:open".to_owned(),
            BookIndex::Chat(chat) => format!("orders:of:{chat}"),
            BookIndex::Phone(phone) => format!("orders:of:{phone}"),
        };
        let since = since.map(|time| time.as_microsecond().to_string());
        let before = before.map(|time| format!("({}", time.as_microsecond()));
        self.read_book(json!({ "index": index, "since": since, "before": before, "count": count }))
            .await
    }

    /// What staff have approved for an order of the shop's own system, in the last 30 days.
    pub async fn approved_changes(&self, order: &Link) -> Result<Vec<Change>, StoreError> {
        changes(
            &self
                .run::<Read>(&READ_BOOK, &json!({ "identity": json!(order).to_string() }))
                .await?
                .changes,
        )
    }

    async fn read_book(&self, args: Value) -> Result<Vec<BookedOrder>, StoreError> {
        self.run::<Read>(&READ_BOOK, &args)
            .await?
            .orders
            .into_iter()
            .map(BookedOrder::read)
            .collect()
    }
}

fn changes<'a>(stored: impl IntoIterator<Item = &'a String>) -> Result<Vec<Change>, StoreError> {
    stored.into_iter().map(|change| Ok(serde_json::from_str(change)?)).collect()
}

pub(super) fn notification_args(notification: Option<Notification>) -> Value {
    json!(notification.map(|Notification { text, parts }| json!({ "entry": Entry::from(&Event::Reply { text, pictures: Vec::new() }), "parts": parts })))
}
