//! Orders in memory, packed into one string and found through sorted hashes.

use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::Timestamp;

use super::report::Report;
use crate::domain::{CustomerId, Dong, Money, Order, OrderNumber, Payment, Phone};

// Control characters, which no parsed cell holds.
const BETWEEN_FIELDS: &str = "\u{1e}";
const BETWEEN_VALUES: &str = "\u{1f}";
/// Every packed order has the fields up to this one. Empty fields after it are left off.
const OTHER_LABEL: usize = 7;

#[derive(Default)]
pub struct OrderSnapshot {
    text: String,
    entries: Vec<Entry>,
    numbers: Index,
    other_numbers: Index,
    phones: Index,
    chats: Index,
    pub as_of: Timestamp,
    pub report: Report,
    /// Read from a file whose last row had no line break.
    pub open_ended: bool,
}

pub struct SnapshotBuilder(OrderSnapshot);

struct Entry {
    text: std::ops::Range<u32>,
    placed_at: Option<Timestamp>,
    /// A total in another currency is in the text.
    total: Option<Dong>,
}

type Line = (Option<Timestamp>, Option<Dong>, String);

/// Pairs of a key's hash and an entry. Keys can share a hash, so a hit must be checked.
#[derive(Default)]
struct Index(Vec<(u32, u32)>);

impl OrderSnapshot {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Found by its second number, an order is labelled with that, as its customer knows it.
    pub fn by_number(&self, number: &OrderNumber) -> Option<Order> {
        let under_other_number = |entry| {
            let label = other_label_in(self.text_of(&self.entries[entry as usize]))?.to_owned();
            (label.parse().ok().as_ref() == Some(number)).then_some(())?;
            Some(Order { label, ..self.unpack(entry)? })
        };
        self.latest(&self.numbers, number, |order| order.number == *number)
            .or_else(|| self.other_numbers.oldest_first(number).rev().find_map(under_other_number))
    }

    pub fn latest_by_phone(&self, phone: &Phone) -> Option<Order> {
        self.latest(&self.phones, phone, |order| order.phones.contains(phone))
    }

    pub fn latest_by_chat(&self, chat: &CustomerId) -> Option<Order> {
        self.latest(&self.chats, chat, |order| order.chat.as_ref() == Some(chat))
    }

    /// Each order as a line of text, for [`OrderSnapshot::from_lines`]. These are stored.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.entries.iter().map(|entry| {
            let line: Line = (entry.placed_at, entry.total, self.text_of(entry).into());
            serde_json::to_string(&line).expect("it is plain data")
        })
    }

    pub fn from_lines(lines: Vec<String>, as_of: Timestamp) -> Option<Self> {
        let mut snapshot = SnapshotBuilder::new(as_of, false);
        for line in lines {
            let (placed_at, total, text): Line = serde_json::from_str(&line).ok()?;
            snapshot.add(&order_in(&text, placed_at, total)?, other_label_in(&text));
        }
        Some(snapshot.finish(Report::default()))
    }

    fn latest(
        &self,
        index: &Index,
        key: impl Hash,
        has_key: impl Fn(&Order) -> bool,
    ) -> Option<Order> {
        index.oldest_first(key).rev().filter_map(|entry| self.unpack(entry)).find(has_key)
    }

    fn pack(&mut self, order: &Order, other_label: &str) {
        let (total, foreign_total) = match &order.total {
            Some(Money::Dong(dong)) => (Some(*dong), None),
            other => (None, other.as_ref()),
        };
        let fields: [&str; 13] = [
            &order.label,
            &order.phones.iter().map(Phone::as_str).collect::<Vec<_>>().join(BETWEEN_VALUES),
            &order.items.join(BETWEEN_VALUES),
            &order.status,
            &order.chat.as_ref().map(CustomerId::to_string).unwrap_or_default(),
            order.courier.as_deref().unwrap_or_default(),
            order.eta.as_deref().unwrap_or_default(),
            other_label,
            order.tracking_code.as_deref().unwrap_or_default(),
            order.payment.status.as_deref().unwrap_or_default(),
            &pack_money(order.payment.paid.as_ref()),
            &pack_money(order.payment.cod.as_ref()),
            &pack_money(foreign_total),
        ];
        let last = fields.iter().rposition(|field| !field.is_empty()).unwrap_or(0).max(OTHER_LABEL);
        let start = self.text.len() as u32;
        self.text.push_str(&fields[..=last].join(BETWEEN_FIELDS));
        let text = start..self.text.len() as u32;
        self.entries.push(Entry { text, placed_at: order.placed_at, total });
    }

    pub(super) fn unpack(&self, entry: u32) -> Option<Order> {
        let entry = &self.entries[entry as usize];
        let order = order_in(self.text_of(entry), entry.placed_at, entry.total)?;
        Some(Order { as_of: Some(self.as_of), ..order })
    }

    fn text_of(&self, entry: &Entry) -> &str {
        &self.text[entry.text.start as usize..entry.text.end as usize]
    }
}

impl SnapshotBuilder {
    pub fn new(as_of: Timestamp, open_ended: bool) -> Self {
        Self(OrderSnapshot { as_of, open_ended, ..OrderSnapshot::default() })
    }

    pub fn add(&mut self, order: &Order, other_label: Option<&str>) {
        let snapshot = &mut self.0;
        let entry = snapshot.entries.len() as u32;
        snapshot.numbers.add(&order.number, entry);
        if let Some(number) = other_label.and_then(|label| label.parse::<OrderNumber>().ok()) {
            snapshot.other_numbers.add(number, entry);
        }
        order.phones.iter().for_each(|phone| snapshot.phones.add(phone, entry));
        order.chat.iter().for_each(|chat| snapshot.chats.add(chat, entry));
        snapshot.pack(order, other_label.unwrap_or_default());
    }

    pub fn finish(self, report: Report) -> OrderSnapshot {
        let mut snapshot = OrderSnapshot { report, ..self.0 };
        let OrderSnapshot { numbers, other_numbers, phones, chats, entries, .. } = &mut snapshot;
        for Index(pairs) in [numbers, other_numbers, phones, chats] {
            pairs.sort_unstable_by_key(|&(hash, entry)| {
                (hash, entries[entry as usize].placed_at, entry)
            });
            pairs.shrink_to_fit();
        }
        snapshot.text.shrink_to_fit();
        snapshot.entries.shrink_to_fit();
        snapshot
    }
}

fn other_label_in(text: &str) -> Option<&str> {
    text.split(BETWEEN_FIELDS).nth(OTHER_LABEL)
}

fn pack_money(money: Option<&Money>) -> String {
    match money {
        None => String::new(),
        Some(Money::Dong(Dong(dong))) => dong.to_string(),
        Some(Money::Foreign { figure, currency }) => format!("{figure}{BETWEEN_VALUES}{currency}"),
    }
}

fn money_in(field: &str) -> Option<Money> {
    Some(match field.split_once(BETWEEN_VALUES) {
        Some((figure, currency)) => {
            Money::Foreign { figure: figure.into(), currency: currency.into() }
        }
        None => Dong(field.parse().ok()?).into(),
    })
}

/// The order that was packed as `text`.
fn order_in(text: &str, placed_at: Option<Timestamp>, total: Option<Dong>) -> Option<Order> {
    let fields: Vec<_> = text.split(BETWEEN_FIELDS).collect();
    let (&[label, phones, items, status, chat, courier, eta, _other_label], further) =
        fields.split_first_chunk()?;
    let [tracking_code, payment, paid, cod, foreign_total] =
        std::array::from_fn(|nth| further.get(nth).copied().unwrap_or_default());
    let filled = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    Some(Order {
        number: label.parse().ok()?,
        label: label.to_owned(),
        phones: phones.split(BETWEEN_VALUES).filter_map(|phone| phone.parse().ok()).collect(),
        items: items.split(BETWEEN_VALUES).filter_map(filled).collect(),
        status: status.to_owned(),
        placed_at,
        total: total.map(Money::Dong).or_else(|| money_in(foreign_total)),
        chat: chat.parse().ok(),
        courier: filled(courier),
        payment: Payment { status: filled(payment), paid: money_in(paid), cod: money_in(cod) },
        tracking_code: filled(tracking_code),
        eta: filled(eta),
        as_of: None,
        in_book: None,
        changes: Vec::new(),
    })
}

impl Index {
    fn add(&mut self, key: impl Hash, entry: u32) {
        self.0.push((hash(key), entry));
    }

    fn oldest_first(&self, key: impl Hash) -> impl DoubleEndedIterator<Item = u32> {
        let hash = hash(key);
        let start = self.0.partition_point(|pair| pair.0 < hash);
        let end = self.0.partition_point(|pair| pair.0 <= hash);
        self.0[start..end].iter().map(|pair| pair.1)
    }
}

fn hash(key: impl Hash) -> u32 {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    hasher.finish() as u32
}
