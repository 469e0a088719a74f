//! What a live source returned, and the one check that it is what was asked for.

use std::{fmt::Display, iter};

use jiff::{Timestamp, tz::TimeZone};
use serde_json::Value;

use crate::{
    config::OrderField::{self, *},
    domain::{
        Channel, CustomerId, Order, OrderNumber, Payment, Phone as PhoneNumber, Reason, text,
    },
    orders::{
        from_table::{CellError, cells},
        key::Key,
        status_words::UNKNOWN,
    },
    table::{self, Dates, cells::is_nothing},
};

/// One order, or one row of it, as text. A field may come more than once, and is empty where it was null.
pub struct Hit {
    cells: Vec<(OrderField, String)>,
    items: Vec<String>,
}

pub struct Reader {
    dates: Dates,
    pub page_id: Option<String>,
}

impl Hit {
    /// Every cell of a live source comes in here, and is cleaned.
    pub fn new(cells: impl IntoIterator<Item = (OrderField, String)>) -> Self {
        let cleaned = cells.into_iter().map(|(field, cell)| (field, text::clean(&cell).into()));
        Self { cells: cleaned.collect(), items: Vec::new() }
    }

    pub fn add_item(&mut self, item: Option<String>) {
        self.items.extend(item);
    }

    /// The item that this row or line holds, as in `2 × shirt (Size: M)`.
    pub fn item(&self) -> Option<String> {
        let mut item = table::cells::text(self.first(Item)?);
        if let Some(quantity) = self.first(Quantity) {
            item = format!("{} × {item}", table::cells::text(quantity));
        }
        let variants: Vec<_> = self.all(Variant).map(table::cells::text).collect();
        Some(if variants.is_empty() { item } else { format!("{item} ({})", variants.join(", ")) })
    }

    /// The cells that are equal in all rows of one order. A number alone may have been used twice.
    #[cfg(feature = "sql")]
    pub fn order_identity(&self) -> Vec<(OrderField, String)> {
        [OrderId, PlacedAt, Phone, RecipientPhone, ChatId, Psid, ConversationId]
            .into_iter()
            .flat_map(|field| self.all(field).map(move |cell| (field, cell.to_owned())))
            .collect()
    }

    fn first(&self, field: OrderField) -> Option<&str> {
        self.all(field).next()
    }

    fn all(&self, field: OrderField) -> impl Iterator<Item = &str> {
        let named = self.cells.iter().filter(move |(name, _)| *name == field);
        named.map(|(_, cell)| cell.trim()).filter(|cell| !is_nothing(cell))
    }

    fn has_any(&self, fields: &[OrderField]) -> bool {
        self.cells.iter().any(|(field, _)| fields.contains(field))
    }

    /// Each readable number with its label: the order's own, then the one on display.
    fn numbers(&self) -> Vec<(OrderNumber, String)> {
        let written = [OrderId, DisplayId].into_iter().filter_map(|field| self.first(field));
        written.filter_map(|cell| cells::number(cell).ok()).collect()
    }

    /// The buyer's and the recipient's phones. A masked or mistyped one proves nothing, and is left out.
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
    pub fn newest_exact(&self, hits: &[Hit], key: Key) -> Result<Option<Order>, Reason> {
        let key_fields: &[_] = match key {
            Key::Number(_) => &[OrderId],
            Key::Phone(_) => &[Phone, RecipientPhone],
            Key::Chat(_) => &[ChatId, Psid, ConversationId],
        };
        for fields in [&[OrderId], &[Status], key_fields] {
            if !hits.is_empty() && !hits.iter().any(|hit| hit.has_any(fields)) {
                return Err(Reason::AnswerLacksField { field: fields[0].to_string() });
            }
        }
        let exact = hits.iter().filter(|hit| self.is_exact(hit, key));
        // Among equals the source's first wins.
        Ok(exact.filter_map(|hit| self.order(hit, key)).rev().max_by_key(|order| order.placed_at))
    }

    fn is_exact(&self, hit: &Hit, key: Key) -> bool {
        match key {
            Key::Number(wanted) => hit.numbers().iter().any(|(number, _)| number == wanted),
            Key::Phone(wanted) => hit.phones().contains(wanted),
            Key::Chat(wanted) => self.chat(hit).as_ref() == Some(wanted),
        }
    }

    /// A cell that cannot be read is left out, since an error would show that the order exists.
    /// `None` if it has no readable number.
    fn order(&self, hit: &Hit, key: Key) -> Option<Order> {
        let numbers = hit.numbers();
        let (number, _) = or_warn(OrderId, numbers.first().ok_or("expected an order number"))?;
        // Staff's links and approved changes need one number, and the customer the one they know.
        let asked_for = numbers.iter().find(|(it, _)| matches!(key, Key::Number(n) if n == it));
        let (_, label) = asked_for.or(numbers.last())?;
        let text = |field| hit.first(field).map(table::cells::text);
        let money = |field| {
            or_warn(
                field,
                table::money(hit.first(field)?, hit.first(Currency)).map_err(CellError::from),
            )
        };
        Some(Order {
            number: number.clone(),
            label: label.clone(),
            phones: hit.phones(),
            items: hit.all(Items).flat_map(cells::items).chain(hit.items.clone()).collect(),
            status: text(Status).unwrap_or_else(|| UNKNOWN.to_owned()),
            placed_at: hit.first(PlacedAt).and_then(|cell| or_warn(PlacedAt, self.time(cell))),
            total: money(Total),
            payment: Payment {
                status: text(PaymentStatus),
                paid: money(PaidAmount),
                cod: money(CodAmount),
            },
            chat: self.chat(hit),
            courier: text(Courier),
            tracking_code: text(TrackingCode),
            eta: text(Eta),
            as_of: None,
            in_book: None,
            changes: Vec::new(),
        })
    }

    fn time(&self, cell: &str) -> Result<Timestamp, CellError> {
        let unix = match (cell.parse(), cell.len()) {
            (Ok(seconds), 10) => Timestamp::from_second(seconds).ok(),
            (Ok(milliseconds), 13) => Timestamp::from_millisecond(milliseconds).ok(),
            _ => None,
        };
        Ok(unix.map_or_else(|| self.dates.read(cell), Ok)?)
    }

    fn chat(&self, hit: &Hit) -> Option<CustomerId> {
        // The same id on another Page is another person.
        let on_our_page = |id| str::strip_prefix(id, self.page_id.as_deref()?)?.strip_prefix('_');
        let psid = hit.first(Psid).or_else(|| hit.all(ConversationId).find_map(on_our_page));
        (hit.first(ChatId).and_then(|cell| cells::chat(cell).ok()))
            .or_else(|| CustomerId::new(Channel::Messenger, psid?).ok())
    }
}

/// Logs a cell that cannot be read, without quoting it.
pub fn or_warn<T>(field: OrderField, read: Result<T, impl Display>) -> Option<T> {
    read.inspect_err(|expected| tracing::warn!("an order's {field} is left out: {expected}")).ok()
}

/// A JSON value as a cell's text. Empty for null, a list or an object.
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
