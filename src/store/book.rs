//! The built-in order book. Its orders outlast the history, without their customers' details.

use std::collections::BTreeMap;

use jiff::Timestamp;
use redis::AsyncCommands;
use serde::{Deserialize, Serialize};

use super::{
    Store, StoreError,
    entry::Entry,
    script::{
        json_text,
        shared::{KEY_OPEN_ORDERS, KEY_ORDERS, KEY_ORDERS_OF},
    },
};
use crate::{
    crypto,
    domain::{
        BOOK_PREFIX, BookedOrder, Change, CustomerId, Link, Notification, OrderNumber, Part, Phone,
        Stage,
        audit::{Event, StaffAction},
    },
};

pub enum BookIndex<'a> {
    All,
    /// Neither delivered nor cancelled.
    Open,
    Chat(&'a CustomerId),
    Phone(&'a Phone),
}

/// A [`Notification`] as the scripts take it.
#[derive(Serialize)]
pub(super) struct NotificationArgs {
    entry: Entry,
    parts: Vec<Part>,
}

impl From<Notification> for NotificationArgs {
    fn from(Notification { text, parts }: Notification) -> Self {
        Self { entry: Entry::from(&Event::Reply { text, pictures: Vec::new() }), parts }
    }
}

#[derive(Serialize)]
pub(super) struct StageArgs<'a> {
    number: &'a OrderNumber,
    /// The stage and the number of changes that staff's page showed.
    shown_stage: Stage,
    shown_changes: usize,
    stage: Stage,
    entry: Entry,
    notification: Option<NotificationArgs>,
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum ReadBookArgs<'a> {
    One {
        number: &'a OrderNumber,
    },
    /// `since` and `before` are scores, as `ZRANGE` takes them.
    Range {
        index: String,
        since: String,
        before: String,
        count: usize,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredOrders {
    #[serde(default)]
    orders: Vec<Stored>,
}

#[derive(Serialize)]
pub(super) struct ReadChangesArgs {
    identity: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredChanges {
    #[serde(default)]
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
        let args = StageArgs {
            number,
            shown_stage: shown.stage,
            shown_changes: shown.changes.len(),
            stage,
            entry: Entry::from(&event),
            notification: notification.map(Into::into),
        };
        Ok(self.run(&args).await?.changed())
    }

    pub async fn has_booked(&self) -> Result<bool, StoreError> {
        Ok(self.redis.clone().exists(self.key(KEY_ORDERS)).await?)
    }

    pub async fn booked(&self, number: &OrderNumber) -> Result<Option<BookedOrder>, StoreError> {
        Ok(self.read_book(ReadBookArgs::One { number }).await?.pop())
    }

    /// The order of the book that `identity` names, or `None` for an order of the shop's own system.
    /// An anonymised order has no phone to compare, so its number is enough.
    pub async fn booked_as(&self, identity: &Link) -> Result<Option<BookedOrder>, StoreError> {
        let Link::Order { number, phone, .. } = identity else { return Ok(None) };
        let booked = self.booked(number).await?;
        Ok(booked.filter(|booked| booked.order.phone.is_none() || booked.order.phone == *phone))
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
            BookIndex::All => KEY_ORDERS.to_owned(),
            BookIndex::Open => KEY_OPEN_ORDERS.to_owned(),
            BookIndex::Chat(chat) => format!("{KEY_ORDERS_OF}:{chat}"),
            BookIndex::Phone(phone) => format!("{KEY_ORDERS_OF}:{phone}"),
        };
        let since = since.map_or("-inf".to_owned(), |time| time.as_microsecond().to_string());
        let before = before.map_or("+inf".to_owned(), |time| format!("({}", time.as_microsecond()));
        self.read_book(ReadBookArgs::Range { index, since, before, count }).await
    }

    /// What staff have approved for an order of the shop's own system, in the last 30 days.
    pub async fn approved_changes(&self, order: &Link) -> Result<Vec<Change>, StoreError> {
        changes(&self.run(&ReadChangesArgs { identity: json_text(order) }).await?.changes)
    }

    async fn read_book(&self, args: ReadBookArgs<'_>) -> Result<Vec<BookedOrder>, StoreError> {
        self.run(&args).await?.orders.into_iter().map(BookedOrder::read).collect()
    }
}

fn changes<'a>(stored: impl IntoIterator<Item = &'a String>) -> Result<Vec<Change>, StoreError> {
    stored.into_iter().map(|change| Ok(serde_json::from_str(change)?)).collect()
}
