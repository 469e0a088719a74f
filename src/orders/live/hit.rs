//! What a live source returned, and the one check that it is what was asked for.

use std::iter;

use jiff::{Timestamp, tz::TimeZone};
use serde_json::Value;

use crate::{
    config::OrderField::{self, *},
    domain::{Channel, CustomerId, Order, Phone as PhoneNumber},
    orders::{
        source::Key,
        table::{Dates, cells},
    },
};

pub const UNKNOWN: &str = "unknown";

/// One order, or one row of it, as text. A field may come more than once, and is empty where it was null.
#[derive(Default)]
pub struct Hit {
    pub cells: Vec<(OrderField, String)>,
    pub items: Vec<String>,
}

pub struct Reader {
    dates: Dates,
    pub page_id: Option<String>,
}

impl Hit {
    pub fn add_item(&mut self, name: &str, quantity: &str) {
        match (cells::text(name), cells::text(quantity)) {
            (name, _) if name.is_empty() => {}
            (name, quantity) if quantity.is_empty() => self.items.push(name),
            (name, quantity) => self.items.push(format!("{quantity} × {name}")),
        }
    }

    /// Whether two rows are items of one order. A number alone may have been used twice.
    pub fn is_same_order(&self, other: &Self) -> bool {
        [OrderId, PlacedAt, Phone, RecipientPhone, ChatId, Psid, ConversationId]
            .into_iter()
            .all(|field| self.all(field).eq(other.all(field)))
    }

    pub fn first(&self, field: OrderField) -> Option<&str> {
        self.all(field).next()
    }

    fn all(&self, field: OrderField) -> impl Iterator<Item = &str> {
        let named = self.cells.iter().filter(move |(name, _)| *name == field);
        named.map(|(_, cell)| cell.trim()).filter(|cell| !cells::is_nothing(cell))
    }

    fn has_any(&self, fields: &[OrderField]) -> bool {
        self.cells.iter().any(|(field, _)| fields.contains(field))
    }

    /// One that is masked or mistyped proves nothing, and is left out.
    fn phones(&self) -> Vec<PhoneNumber> {
        let written = self.all(Phone).chain(self.all(RecipientPhone));
        written.filter_map(|cell| cells::phones(cell).ok()).flatten().collect()
    }
}

impl Reader {
    /// `zone` is that of the times that come without an offset.
    pub fn new(zone: &TimeZone, page_id: Option<&str>) -> Self {
        let dates = Dates::of_column(iter::empty(), Timestamp::now(), zone);
        Self { dates, page_id: page_id.map(Into::into) }
    }

    /// Searches are fuzzy and filters may be ignored, so only a hit that holds the very key counts.
    pub fn newest_exact(&self, hits: &[Hit], key: Key) -> Result<Option<Order>, String> {
        let key_fields: &[_] = match key {
            Key::Number(_) => &[OrderId],
            Key::Phone(_) => &[Phone, RecipientPhone],
            Key::Chat(_) => &[ChatId, Psid, ConversationId],
        };
        for fields in [&[OrderId], &[Status], key_fields] {
            if !hits.is_empty() && !hits.iter().any(|hit| hit.has_any(fields)) {
                return Err(format!("the answer has no {}", fields[0]));
            }
        }
        let exact = hits.iter().filter(|hit| self.is_exact(hit, key));
        let orders: Vec<_> = exact.map(|hit| self.order(hit)).collect::<Result<_, _>>()?;
        // Among equals the source's first wins.
        Ok(orders.into_iter().rev().max_by_key(|order| order.placed_at))
    }

    pub fn is_exact(&self, hit: &Hit, key: Key) -> bool {
        match key {
            Key::Number(wanted) => (hit.first(OrderId).map(cells::number))
                .is_some_and(|read| read.is_ok_and(|(number, _)| number == *wanted)),
            Key::Phone(wanted) => hit.phones().contains(wanted),
            Key::Chat(wanted) => self.chat(hit).as_ref() == Some(wanted),
        }
    }

    fn order(&self, hit: &Hit) -> Result<Order, String> {
        let (number, label) = cells::number(hit.first(OrderId).unwrap_or_default())
            .map_err(|expected| format!("{OrderId}: {expected}"))?;
        let placed_at = hit.first(PlacedAt).map(|cell| self.time(cell)).transpose()?;
        let text = |field| hit.first(field).map(cells::text);
        Ok(Order {
            number,
            label,
            phones: hit.phones(),
            items: hit.all(Items).flat_map(cells::items).chain(hit.items.clone()).collect(),
            status: text(Status).unwrap_or_else(|| UNKNOWN.to_owned()),
            placed_at,
            // A total that is not whole đồng is not told, and the status still is.
            total: hit.first(Total).and_then(|cell| cells::money(cell, None).ok()),
            payment: Default::default(),
            chat: self.chat(hit),
            courier: text(Courier),
            tracking_code: None,
            eta: text(Eta),
            as_of: None,
            changes: Vec::new(),
        })
    }

    fn time(&self, cell: &str) -> Result<Timestamp, String> {
        let unix = match (cell.parse(), cell.len()) {
            (Ok(seconds), 10) => Timestamp::from_second(seconds).ok(),
            (Ok(milliseconds), 13) => Timestamp::from_millisecond(milliseconds).ok(),
            _ => None,
        };
        unix.map_or_else(|| self.dates.read(cell), Ok)
            .map_err(|expected| format!("{PlacedAt}: {expected}"))
    }

    fn chat(&self, hit: &Hit) -> Option<CustomerId> {
        // The same id on another Page is another person.
        let on_our_page = |id| str::strip_prefix(id, self.page_id.as_deref()?)?.strip_prefix('_');
        let psid = hit.first(Psid).or_else(|| hit.all(ConversationId).find_map(on_our_page));
        (hit.first(ChatId).and_then(|cell| cells::chat(cell).ok()))
            .or_else(|| CustomerId::new(Channel::Messenger, psid?).ok())
    }
}

/// Empty for null, a list or an object.
pub fn json_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => without_zero_fraction(&number.to_string()).to_owned(),
        Value::Bool(truth) => truth.to_string(),
        _ => String::new(),
    }
}

/// A machine's `54000.000` is `54000`, whatever a person would mean by it.
pub fn without_zero_fraction(number: &str) -> &str {
    let parts = number.split_once('.').filter(|(_, rest)| rest.bytes().all(|byte| byte == b'0'));
    parts.map_or(number, |(whole, _)| whole)
}
