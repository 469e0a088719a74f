//! Reading the built-in order book. Its orders outlast the history, without their customers' details.

use futures_util::{Stream, stream};
use jiff::Timestamp;
use redis::AsyncCommands;
use serde::{Deserialize, Serialize};

use super::{
    Conversation, Store, StoreError,
    script::{
        json_text,
        shared::{
            KEY_NEW_ORDER, KEY_OPEN_ORDERS, KEY_ORDERS, KEY_ORDERS_OF, KEY_OVERDUE, KEY_REFUNDS,
        },
    },
};
use crate::{
    crypto,
    domain::{
        BOOK_PREFIX, BookedOrder, Change, CustomerId, Link, OrderChange, OrderNumber, Phone,
        Request, RequestId, Seller, Stage, audit::Seq,
    },
};

/// Few enough that a read never holds Redis up for long.
pub(super) const ORDERS_IN_A_READ: usize = 200;

pub enum BookIndex<'a> {
    All,
    /// Placed, and neither done, declined nor cancelled.
    Open,
    RefundDue,
    /// See [`BookedOrder::is_overdue`].
    Overdue,
    Chat(&'a CustomerId),
    Phone(&'a Phone),
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum ReadBookArgs<'a> {
    One {
        number: &'a OrderNumber,
    },
    OpenOf {
        chat: &'a CustomerId,
    },
    UnfinishedOf {
        chat: &'a CustomerId,
    },
    /// Looks through the newest `count` open orders, and as many refunds.
    UnfinishedWithoutChat {
        count: usize,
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
    orders: Vec<StoredOrder>,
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

/// An order as `read_orders` gives it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredOrder {
    number: OrderNumber,
    at: String,
    stage: Stage,
    revision: u32,
    details: String,
    chat: Option<CustomerId>,
    request: Option<RequestId>,
    #[serde(default)]
    seller: Seller,
    ledger: Option<String>,
    #[serde(default)]
    is_anonymised: bool,
    #[serde(default)]
    is_cancel_asked: bool,
}

impl StoredOrder {
    pub fn read(&self) -> Result<BookedOrder, StoreError> {
        let placed_at = self.at.parse().ok().and_then(|at| Timestamp::from_microsecond(at).ok());
        let ledger = self.ledger.as_deref().map(serde_json::from_str).transpose()?;
        Ok(BookedOrder {
            number: self.number.clone(),
            placed_at: placed_at.ok_or(StoreError::Unreadable)?,
            stage: self.stage,
            revision: self.revision,
            details: serde_json::from_str(&self.details)?,
            chat: self.chat.clone(),
            request: self.request.clone(),
            seller: self.seller,
            ledger: ledger.unwrap_or_default(),
            is_anonymised: self.is_anonymised,
            is_cancel_asked: self.is_cancel_asked,
        })
    }
}

impl Store {
    /// A serial and three random digits: with a number that could be guessed, a phone alone would prove an
    /// order. An order that loses a race leaves a gap in the serials.
    pub async fn next_order_number(&self) -> Result<OrderNumber, StoreError> {
        let serial: u64 = self.redis.clone().incr(self.key("orders:serial"), 1).await?;
        let secret = 100 + crypto::random_number() % 900;
        format!("{BOOK_PREFIX}{}-{secret}", 1000 + serial)
            .parse()
            .map_err(|_| StoreError::Unreadable)
    }

    pub async fn has_booked(&self) -> Result<bool, StoreError> {
        Ok(self.redis.clone().exists(self.key(KEY_ORDERS)).await?)
    }

    /// When a customer last placed an order, in microseconds, if that was in the last two minutes.
    pub async fn new_order_time(&self) -> Result<Option<u64>, StoreError> {
        Ok(self.redis.clone().get(self.key(KEY_NEW_ORDER)).await?)
    }

    pub async fn booked(&self, number: &OrderNumber) -> Result<Option<BookedOrder>, StoreError> {
        Ok(self.read_book(ReadBookArgs::One { number }).await?.pop())
    }

    /// The order of the book that a change concerns, or `None` for an order of the shop's own system.
    pub async fn booked_for(&self, asked: &OrderChange) -> Result<Option<BookedOrder>, StoreError> {
        let Link::Order { number, .. } = &asked.identity else { return Ok(None) };
        self.booked(number).await
    }

    /// The order of the book that a conversation's request placed or would change.
    pub async fn order_of_request(
        &self,
        conversation: &Conversation,
        seq: Seq,
        request: &Request,
    ) -> Result<Option<BookedOrder>, StoreError> {
        if let Request::Change(asked) = request {
            return self.booked_for(asked).await;
        }
        let open = self.open_orders_of(&conversation.customer).await?;
        Ok(open.into_iter().find(|order| order.request_among(conversation.no, [seq]).is_some()))
    }

    /// A chat's open orders, oldest first.
    pub async fn open_orders_of(&self, chat: &CustomerId) -> Result<Vec<BookedOrder>, StoreError> {
        self.read_book(ReadBookArgs::OpenOf { chat }).await
    }

    /// A chat's orders that are open or due a refund.
    pub async fn unfinished_orders_of(
        &self,
        chat: &CustomerId,
    ) -> Result<Vec<BookedOrder>, StoreError> {
        self.read_book(ReadBookArgs::UnfinishedOf { chat }).await
    }

    /// The orders that have no conversation to be flagged: open ones whose chat was erased or has expired, and
    /// any that are due a refund.
    pub async fn unfinished_orders_without_chat(&self) -> Result<Vec<BookedOrder>, StoreError> {
        self.read_book(ReadBookArgs::UnfinishedWithoutChat { count: ORDERS_IN_A_READ }).await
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
            BookIndex::RefundDue => KEY_REFUNDS.to_owned(),
            BookIndex::Overdue => KEY_OVERDUE.to_owned(),
            BookIndex::Chat(chat) => format!("{KEY_ORDERS_OF}:{chat}"),
            BookIndex::Phone(phone) => format!("{KEY_ORDERS_OF}:{phone}"),
        };
        let since = since.map_or("-inf".to_owned(), |time| time.as_microsecond().to_string());
        let before = before.map_or("+inf".to_owned(), |time| format!("({}", time.as_microsecond()));
        self.read_book(ReadBookArgs::Range { index, since, before, count }).await
    }

    /// Every order placed from `since` on and before `before`, newest first, a read at a time.
    pub fn book_pages(
        &self,
        since: Option<Timestamp>,
        before: Option<Timestamp>,
    ) -> impl Stream<Item = Result<Vec<BookedOrder>, StoreError>> {
        stream::try_unfold(before, move |before| async move {
            let orders = self.book(BookIndex::All, since, before, ORDERS_IN_A_READ).await?;
            let oldest = orders.last().map(|order| order.placed_at);
            Ok(oldest.map(|oldest| (orders, Some(oldest))))
        })
    }

    /// What staff have approved for an order of the shop's own system, in the last 30 days.
    pub async fn approved_changes(&self, order: &Link) -> Result<Vec<Change>, StoreError> {
        let stored = self.run(&ReadChangesArgs { identity: json_text(order) }).await?;
        stored.changes.iter().map(|change| Ok(serde_json::from_str(change)?)).collect()
    }

    async fn read_book(&self, args: ReadBookArgs<'_>) -> Result<Vec<BookedOrder>, StoreError> {
        self.run(&args).await?.orders.iter().map(StoredOrder::read).collect()
    }
}
