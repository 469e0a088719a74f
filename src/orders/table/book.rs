//! Orders in memory, packed into one string and found through sorted hashes.

use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::Timestamp;

use super::grid::Flaw;
use crate::domain::{CustomerId, Dong, Order, OrderNumber, Phone};

// Control characters, which no parsed cell holds.
const BETWEEN_FIELDS: &str = "\u{1e}";
const BETWEEN_VALUES: &str = "\u{1f}";

pub struct Book {
    text: String,
    entries: Vec<Entry>,
    numbers: Index,
    phones: Index,
    chats: Index,
    as_of: Timestamp,
    /// Read from a file whose last row had no line break.
    pub open_ended: bool,
}

pub struct BookBuilder {
    book: Book,
    lines: Vec<u64>,
}

struct Entry {
    text: std::ops::Range<u32>,
    placed_at: Option<Timestamp>,
    total: Option<Dong>,
}

/// Pairs of a key's hash and an entry. Keys can share a hash, so a hit must be checked.
#[derive(Default)]
struct Index(Vec<(u32, u32)>);

impl Book {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn by_number(&self, number: &OrderNumber) -> Option<Order> {
        self.latest(&self.numbers, number, |order| order.number == *number)
    }

    pub fn latest_by_phone(&self, phone: &Phone) -> Option<Order> {
        self.latest(&self.phones, phone, |order| order.phones.contains(phone))
    }

    pub fn latest_by_chat(&self, chat: &CustomerId) -> Option<Order> {
        self.latest(&self.chats, chat, |order| order.chat.as_ref() == Some(chat))
    }

    fn latest(
        &self,
        index: &Index,
        key: impl Hash,
        has_key: impl Fn(&Order) -> bool,
    ) -> Option<Order> {
        index.oldest_first(key).rev().filter_map(|entry| self.unpack(entry)).find(has_key)
    }

    fn pack(&mut self, order: &Order) {
        let fields: [&str; 7] = [
            &order.label,
            &order.phones.iter().map(Phone::as_str).collect::<Vec<_>>().join(BETWEEN_VALUES),
            &order.items.join(BETWEEN_VALUES),
            &order.status,
            &order.chat.as_ref().map(CustomerId::to_string).unwrap_or_default(),
            order.courier.as_deref().unwrap_or_default(),
            order.eta.as_deref().unwrap_or_default(),
        ];
        let start = self.text.len() as u32;
        self.text.push_str(&fields.join(BETWEEN_FIELDS));
        let text = start..self.text.len() as u32;
        self.entries.push(Entry { text, placed_at: order.placed_at, total: order.total });
    }

    fn unpack(&self, entry: u32) -> Option<Order> {
        let Entry { text, placed_at, total } = &self.entries[entry as usize];
        let fields: Vec<_> =
            self.text[text.start as usize..text.end as usize].split(BETWEEN_FIELDS).collect();
        let [label, phones, items, status, chat, courier, eta] = fields.try_into().ok()?;
        let filled = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        Some(Order {
            number: label.parse().ok()?,
            label: label.to_owned(),
            phones: phones.split(BETWEEN_VALUES).filter_map(|phone| phone.parse().ok()).collect(),
            items: items.split(BETWEEN_VALUES).filter_map(filled).collect(),
            status: status.to_owned(),
            placed_at: *placed_at,
            total: *total,
            chat: chat.parse().ok(),
            courier: filled(courier),
            eta: filled(eta),
            as_of: Some(self.as_of),
            changes: Vec::new(),
        })
    }
}

impl BookBuilder {
    pub fn new(as_of: Timestamp, open_ended: bool) -> Self {
        let (text, entries, numbers, phones, chats) = Default::default();
        let book = Book { text, entries, numbers, phones, chats, as_of, open_ended };
        Self { book, lines: Vec::new() }
    }

    pub fn add(&mut self, line: u64, order: &Order) {
        let book = &mut self.book;
        let entry = book.entries.len() as u32;
        book.numbers.add(&order.number, entry);
        order.phones.iter().for_each(|phone| book.phones.add(phone, entry));
        order.chat.iter().for_each(|chat| book.chats.add(chat, entry));
        book.pack(order);
        self.lines.push(line);
    }

    /// Fails if two different orders have one number. A row that is only repeated does no harm.
    pub fn finish(self) -> Result<Book, Flaw> {
        let Self { mut book, lines } = self;
        for Index(pairs) in [&mut book.numbers, &mut book.phones, &mut book.chats] {
            pairs.sort_unstable_by_key(|&(hash, entry)| {
                (hash, book.entries[entry as usize].placed_at, entry)
            });
            pairs.shrink_to_fit();
        }
        book.text.shrink_to_fit();
        book.entries.shrink_to_fit();

        let sharing_a_hash = book.numbers.0.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1);
        for run in sharing_a_hash {
            let mut seen: Vec<(u64, Order)> = Vec::new();
            for &(_, entry) in run {
                let Some(order) = book.unpack(entry) else { continue };
                let line = lines[entry as usize];
                match seen.iter().find(|(_, other)| other.number == order.number) {
                    None => seen.push((line, order)),
                    Some((_, other)) if *other == order => {}
                    Some(&(other_line, _)) => {
                        let first = line.min(other_line);
                        let cause = format!("column order_id: line {first} has the same number");
                        return Err(Flaw::at(line.max(other_line), cause));
                    }
                }
            }
        }
        Ok(book)
    }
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
