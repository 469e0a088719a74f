//! Bringing the data of layout 1 to layout 2, in which an order is whole and has its number from the customer's yes.
//!
//! The version is raised first, so that an older build refuses half-changed data. Every step can be repeated and
//! can run in two processes at once, so after a crash the next start simply does them all again.

use std::collections::{BTreeMap, HashMap};

use futures_util::TryStreamExt;
use redis::AsyncCommands;
use serde::Serialize;

use super::{
    Conversation, LAYOUT_VERSION, Store, StoreError,
    book::ORDERS_IN_A_READ,
    conversations::LookUpArgs,
    entry::Entry,
    order_update::UpdateArgs,
    script::{
        json_text,
        shared::{KEY_CHANGES_BY, KEY_FLAGGED, KEY_ORDERS},
    },
};
use crate::domain::{
    BookedOrder, Change, ChatUpdate, ConversationNo, CustomerId, Item, Link, OrderChange,
    OrderDetails, OrderUpdate, OrderWrite, Remark, Request, RequestId, Stage,
    audit::{Event, ProofKind},
};

const MIGRATING: &str = "migrating";

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum MigrateArgs<'a> {
    FoldOrders { orders: Vec<Folded> },
    Redraft { customer: &'a CustomerId, entry: Entry },
}

/// An order with its approved changes made part of it.
#[derive(Serialize)]
pub(super) struct Folded {
    number: String,
    stage: Stage,
    details: String,
    anonymous: String,
}

/// Who asked for each change, by `<number> <field>`.
type Authors = HashMap<String, CustomerId>;

impl Store {
    /// Does nothing to data that is up to date. No bot of an older version may be running.
    pub async fn migrate(&self) -> Result<(), StoreError> {
        let mut redis = self.redis.clone();
        if self.stored_layout().await? < LAYOUT_VERSION {
            let () = redis
                .mset(&[(self.key(MIGRATING), 1), (self.key("version"), LAYOUT_VERSION)])
                .await?;
        } else if !redis.exists(self.key(MIGRATING)).await? {
            return Ok(());
        }
        tracing::info!("bringing the stored data to layout version {LAYOUT_VERSION}");
        self.fold_orders().await?;
        let flagged: Vec<u64> = redis.zrange(self.key(KEY_FLAGGED), 0, -1).await?;
        for no in flagged {
            let numbers = [ConversationNo(no)];
            for conversation in
                self.look_up(LookUpArgs::These { customers: &[], numbers: &numbers }).await?
            {
                self.place_waiting_orders(&conversation).await?;
            }
        }
        Ok(redis.del(self.key(MIGRATING)).await?)
    }

    pub(super) async fn stored_layout(&self) -> Result<u32, StoreError> {
        let version: Option<u32> = self.redis.clone().get(self.key("version")).await?;
        Ok(version.unwrap_or(LAYOUT_VERSION))
    }

    async fn fold_orders(&self) -> Result<(), StoreError> {
        let (mut redis, authors) = (self.redis.clone(), self.authors_of_changes().await?);
        for start in (0..).step_by(ORDERS_IN_A_READ) {
            let numbers: Vec<String> = redis
                .zrange(self.key(KEY_ORDERS), start, start + ORDERS_IN_A_READ as isize - 1)
                .await?;
            if numbers.is_empty() {
                break;
            }
            let mut reads = redis::pipe();
            for number in &numbers {
                reads.hgetall(self.key_of("order", number));
            }
            let stored: Vec<BTreeMap<String, String>> = reads.query_async(&mut redis).await?;
            let old = numbers
                .into_iter()
                .zip(stored)
                .filter(|(_, fields)| !fields.contains_key("revision"));
            let orders = old
                .map(|(number, fields)| fold(number, &fields, &authors))
                .collect::<Result<_, _>>()?;
            self.run(&MigrateArgs::FoldOrders { orders }).await?;
        }
        Ok(())
    }

    async fn authors_of_changes(&self) -> Result<Authors, StoreError> {
        let (mut redis, start) = (self.redis.clone(), self.key_of(KEY_CHANGES_BY, ""));
        let scan =
            redis::ScanOptions::default().with_pattern(format!("{start}*")).with_count(10_000);
        let keys: Vec<String> = redis.scan_options(scan).await?.try_collect().await?;
        let mut authors = Authors::new();
        for key in keys {
            let author: CustomerId =
                key[start.len()..].parse().map_err(|_| StoreError::Unreadable)?;
            let changes: Vec<String> = redis.hkeys(&key).await?;
            authors.extend(changes.into_iter().map(|change| (change, author.clone())));
        }
        Ok(authors)
    }

    /// Gives each confirmed order that waits for staff its number and its place in the book.
    async fn place_waiting_orders(&self, conversation: &Conversation) -> Result<(), StoreError> {
        let (customer, mut newest) = (&conversation.customer, None);
        for (seq, request) in conversation.requests() {
            let Request::Order(details) = &request else { continue };
            if self.order_of_request(conversation, seq, &request).await?.is_none() {
                let id = RequestId::new(conversation.no, seq);
                let order = BookedOrder::placed(
                    self.next_order_number().await?,
                    *details.clone(),
                    Some(customer.clone()),
                );
                let mut update = UpdateArgs::from(OrderUpdate {
                    order: Some(OrderWrite::new(
                        None,
                        BookedOrder { request: Some(id.clone()), ..order },
                    )),
                    nonce: Some(format!("migrated {id}")),
                    ..OrderUpdate::of_chat(ChatUpdate::new(customer))
                });
                let asked =
                    self.conversation_log(customer, seq).await?.first().map(|record| record.time);
                // Orders must differ in their times, which a log has only to the millisecond.
                let placed_at =
                    asked.map(|time| time.as_microsecond() + (conversation.no.0 % 1000) as i64);
                update
                    .order
                    .iter_mut()
                    .for_each(|order| order.placed_at = placed_at.map(|at| at.to_string()));
                self.run(&update).await?;
            }
            newest = self.order_of_request(conversation, seq, &request).await?;
        }
        // The summary of a second order promised to replace the one that was waiting.
        if let (Some(order), Some(Request::Order(revised))) =
            (newest, conversation.draft().map(|draft| draft.request))
        {
            let entry = Entry::from(&Event::RequestMade { request: replacement(&order, revised) });
            self.run(&MigrateArgs::Redraft { customer, entry }).await?;
        }
        Ok(())
    }
}

fn fold(
    number: String,
    fields: &BTreeMap<String, String>,
    authors: &Authors,
) -> Result<Folded, StoreError> {
    let field = |name: &str| fields.get(name).ok_or(StoreError::Unreadable);
    let mut details: OrderDetails = serde_json::from_str(field("order")?)?;
    for (name, change) in fields.iter().filter(|(name, _)| name.starts_with("change:")) {
        let author = authors.get(&format!("{number} {name}"));
        let by = author.filter(|author| fields.get("chat") != Some(&author.to_string())).cloned();
        match serde_json::from_str(change)? {
            Change::Add(items) => details.items.extend(
                items
                    .into_iter()
                    .map(|item| Item { by: by.clone().filter(|_| item.note.is_some()), ..item }),
            ),
            Change::Other(text) if !text.is_empty() => details.remarks.push(Remark { text, by }),
            Change::Other(_) | Change::Cancel => {}
        }
    }
    let stage = match serde_json::from_value(field("stage")?.as_str().into())? {
        Stage::OutForDelivery if details.phone.is_some() => {
            Stage::after_making(details.is_pick_up())
        }
        stage => stage,
    };
    Ok(Folded {
        number,
        stage,
        anonymous: json_text(&details.anonymous()),
        details: json_text(&details),
    })
}

fn replacement(order: &BookedOrder, revised: Box<OrderDetails>) -> Request {
    let (number, phone) = (order.number.clone(), order.details.phone.clone());
    Request::Change(OrderChange {
        order_id: number.to_string(),
        identity: Link::Order { number, phone, placed_at: None },
        proof: ProofKind::ChatId,
        change: Change::Other(Item::labels(&revised.items)),
        in_book: true,
        was: Some(order.details.clone().into()),
        revised: Some(revised),
    })
}
