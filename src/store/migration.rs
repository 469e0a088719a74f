//! Bringing the data of layout 1 to layout 2, in which an order is whole and has its number from the customer's yes.
//!
//! The version is raised first, so that an older build refuses half-changed data. Every step can be repeated and
//! can run in two processes at once, so after a crash the next start simply does them all again.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use redis::AsyncCommands;
use serde::Serialize;

use super::{
    BackupError, Conversation, LAYOUT_VERSION, Store, StoreError,
    book::ORDERS_IN_A_READ,
    entry::Entry,
    order_update::UpdateArgs,
    script::shared::KEY_RESTORING,
    script::{
        json_text,
        shared::{KEY_CHANGES_BY, KEY_FLAGGED, KEY_ORDERS},
    },
};
use crate::domain::{
    BookedOrder, Change, ChatUpdate, ConversationNo, CustomerId, Item, Link, OrderChange,
    OrderDetails, OrderUpdate, OrderWrite, Remark, Request, RequestId, Stage,
    audit::{Event, ProofKind, Seq},
};

pub(super) const VERSION: &str = "version";
/// Marks a store that a migration has begun on and not finished.
pub(super) const MIGRATING: &str = "migrating";

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum MigrateArgs<'a> {
    FoldOrders { orders: Vec<FoldedOrder> },
    Redraft { customer: &'a CustomerId, entry: Entry },
}

/// An order with its approved changes made part of it.
#[derive(Serialize)]
pub(super) struct FoldedOrder {
    number: String,
    stage: Stage,
    is_anonymised: bool,
    details: String,
    anonymous: String,
}

/// The hash of an order. Its `change:<time>` fields sort oldest first.
type Fields = BTreeMap<String, String>;

/// Who asked for each change, by `<number> <field>`.
type Authors = HashMap<String, CustomerId>;

impl Store {
    /// Does nothing to data that is up to date. No bot of an older version may be running.
    pub async fn migrate(&self) -> Result<(), BackupError> {
        let mut redis = self.redis.clone();
        let (version, is_under_way, is_restoring): (Option<u32>, Option<u8>, Option<u8>) =
            redis.mget(&[VERSION, MIGRATING, KEY_RESTORING].map(|name| self.key(name))).await?;
        if version.is_none_or(|version| version >= LAYOUT_VERSION) && is_under_way.is_none() {
            return Ok(());
        }
        // The orders that a restore has yet to write would stay in the old layout.
        if is_restoring.is_some() {
            return Err(BackupError::HalfRestored);
        }
        tracing::info!("bringing the stored data to layout version {LAYOUT_VERSION}");
        let marks = [(self.key(MIGRATING), 1), (self.key(VERSION), LAYOUT_VERSION)];
        let () = redis.mset(&marks).await?;
        self.fold_orders().await?;
        // A waiting request always flags its conversation.
        let flagged: Vec<u64> = redis.zrange(self.key(KEY_FLAGGED), 0, -1).await?;
        for no in flagged {
            if let Some(conversation) = self.conversation(ConversationNo(no)).await? {
                self.migrate_requests(&conversation).await?;
            }
        }
        Ok(redis.del(self.key(MIGRATING)).await?)
    }

    /// Makes each order's approved changes part of it, a read at a time.
    async fn fold_orders(&self) -> Result<(), StoreError> {
        let (mut redis, authors) = (self.redis.clone(), self.authors_of_changes().await?);
        for start in (0..).step_by(ORDERS_IN_A_READ) {
            let end = start + ORDERS_IN_A_READ as isize - 1;
            let numbers: Vec<String> = redis.zrange(self.key(KEY_ORDERS), start, end).await?;
            if numbers.is_empty() {
                break;
            }
            let mut reads = redis::pipe();
            for number in &numbers {
                reads.hgetall(self.key_of("order", number));
            }
            let stored: Vec<Fields> = reads.query_async(&mut redis).await?;
            let mut orders = Vec::new();
            for (number, fields) in numbers.iter().zip(stored) {
                if fields.contains_key("revision") {
                    continue;
                }
                // One damaged order must not keep the whole shop from starting.
                match fold(number, &fields, &authors) {
                    Ok(order) => orders.push(order),
                    Err(_) => tracing::warn!("order {number} cannot be read, and is left as it is"),
                }
            }
            self.run(&MigrateArgs::FoldOrders { orders }).await?;
        }
        Ok(())
    }

    async fn authors_of_changes(&self) -> Result<Authors, StoreError> {
        let (mut redis, start) = (self.redis.clone(), self.key_of(KEY_CHANGES_BY, ""));
        let keys = self.keys_starting_with(&start).await?;
        let mut authors = Authors::new();
        for keys in keys.chunks(ORDERS_IN_A_READ) {
            let mut reads = redis::pipe();
            for key in keys {
                reads.hkeys(key);
            }
            let stored: Vec<Vec<String>> = reads.query_async(&mut redis).await?;
            for (key, changes) in keys.iter().zip(stored) {
                let author: CustomerId =
                    key[start.len()..].parse().map_err(|_| StoreError::Unreadable)?;
                authors.extend(changes.into_iter().map(|change| (change, author.clone())));
            }
        }
        Ok(authors)
    }

    /// Books the order that waits for staff, and makes an open summary of a second order a change to it,
    /// since that summary promised to replace it.
    async fn migrate_requests(&self, conversation: &Conversation) -> Result<(), StoreError> {
        let mut newest = None;
        for (seq, request) in conversation.requests() {
            let Request::Order(details) = &request else { continue };
            if self.order_of_request(conversation, seq, &request).await?.is_none() {
                self.place_waiting_order(conversation, seq, details).await?;
            }
            // Read back, since another process may have placed it first.
            newest = self.order_of_request(conversation, seq, &request).await?;
        }
        let draft = conversation.draft().map(|draft| draft.request);
        if let (Some(order), Some(Request::Order(revised))) = (newest, draft) {
            let entry = Entry::from(&Event::RequestMade { request: replacement(&order, revised) });
            self.run(&MigrateArgs::Redraft { customer: &conversation.customer, entry }).await?;
        }
        Ok(())
    }

    /// Gives the order of a waiting request its number and its place in the book.
    async fn place_waiting_order(
        &self,
        conversation: &Conversation,
        request: Seq,
        details: &OrderDetails,
    ) -> Result<(), StoreError> {
        let (customer, id) = (&conversation.customer, RequestId::new(conversation.no, request));
        let number = self.next_order_number().await?;
        let mut order = BookedOrder::placed(number, details.clone(), Some(customer.clone()));
        order.request = Some(id.clone());
        let mut update = UpdateArgs::from(OrderUpdate {
            order: Some(OrderWrite::new(None, order)),
            nonce: Some(format!("migrated {id}")),
            ..OrderUpdate::of_chat(ChatUpdate::new(customer))
        });
        let confirmed_at = self.time_of_yes(customer, request).await?;
        if let (Some(order), Some(time)) = (&mut update.order, confirmed_at) {
            // Orders must differ in their times, which a log has only to the millisecond.
            let microseconds = (conversation.no.0 % 1000) as i64;
            order.placed_at = Some((time.as_microsecond() + microseconds).to_string());
        }
        self.run(&update).await.map(drop)
    }

    /// `None` if the yes is not within a page of the log after its summary.
    async fn time_of_yes(
        &self,
        customer: &CustomerId,
        seq: Seq,
    ) -> Result<Option<Timestamp>, StoreError> {
        let log = self.conversation_log(customer, seq).await?;
        Ok(log.into_iter().find_map(|record| match record.event {
            Event::RequestConfirmed { request, .. } if request == seq => Some(record.time),
            _ => None,
        }))
    }
}

fn fold(number: &str, fields: &Fields, authors: &Authors) -> Result<FoldedOrder, StoreError> {
    let field = |name: &str| fields.get(name).ok_or(StoreError::Unreadable);
    let mut details: OrderDetails = serde_json::from_str(field("order")?)?;
    for (name, change) in fields.iter().filter(|(name, _)| name.starts_with("change:")) {
        let author = authors.get(&format!("{number} {name}"));
        let stranger = author.filter(|author| fields.get("chat") != Some(&author.to_string()));
        add_change(&mut details, serde_json::from_str(change)?, stranger);
    }
    // Erasure took the address away whole, where layout 2 leaves it empty. A fee shows that there was one.
    if details.delivery_fee.is_some() {
        details.address.get_or_insert_default();
    }
    let is_anonymised = !fields.contains_key("phone");
    let stage = match serde_json::from_value(field("stage")?.as_str().into())? {
        // Layout 1 had no stage for a pick-up that is ready. An anonymised order may only look like one.
        Stage::OutForDelivery if details.is_pick_up() && !is_anonymised => Stage::Ready,
        stage => stage,
    };
    Ok(FoldedOrder {
        number: number.to_owned(),
        stage,
        is_anonymised,
        anonymous: json_text(&details.anonymous()),
        details: json_text(&details),
    })
}

/// `stranger` asked for it from another chat. Their words are signed, so that erasing them finds those.
fn add_change(details: &mut OrderDetails, change: Change, stranger: Option<&CustomerId>) {
    let signed =
        |item: Item| Item { by: stranger.filter(|_| item.note.is_some()).cloned(), ..item };
    match change {
        Change::Add(items) => details.items.extend(items.into_iter().map(signed)),
        Change::Other(text) if !text.is_empty() => {
            details.remarks.push(Remark { text, by: stranger.cloned() })
        }
        // Erased words are empty, and a cancellation is in the stage.
        Change::Other(_) | Change::Cancel => {}
    }
}

/// The request to make `order` into `revised`, from the order's own chat.
fn replacement(order: &BookedOrder, revised: Box<OrderDetails>) -> Request {
    let (number, phone) = (order.number.clone(), order.details.phone.clone());
    Request::Change(OrderChange {
        order_id: number.to_string(),
        identity: Link::Order { number, phone, placed_at: None },
        proof: ProofKind::ChatId,
        change: Change::Other(Item::labels(&revised.items)),
        was: Some(order.details.clone().into()),
        revised: Some(revised),
    })
}
