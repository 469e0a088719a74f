//! What a customer has typed in one conversation. Nothing that the model writes gets in here.

use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};

use crate::domain::{Mentions, Order, OrderNumber, Phone};

const DAY: i64 = 24 * 3600;
const MAX_PHONES: usize = 6;
const MAX_NUMBERS: usize = 100;
const MAX_PROVEN: usize = 20;

/// Each list has its newest entry first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Proof {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    phones: Vec<Phone>,
    /// When a phone was last typed, in Unix seconds, and how many were typed within a day of one another.
    #[serde(alias = "recent_phones")]
    phones_typed: (i64, usize),
    #[serde(skip_serializing_if = "Vec::is_empty")]
    numbers: Vec<OrderNumber>,
    /// With the phone that proved each, since a shop may give a number to someone else another day.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_written")]
    proven: Vec<(OrderNumber, Phone)>,
    /// A number that was asked about and refused, to try again when a phone follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub awaiting_phone: Option<String>,
}

impl Proof {
    pub fn add(&mut self, mentions: &Mentions) {
        for phone in &mentions.phones {
            let recent = self.recent_phone_count();
            let is_new = !self.phones.iter().take(recent).any(|other| other == phone);
            self.phones_typed = (Timestamp::now().as_second(), recent + usize::from(is_new));
            put_first(&mut self.phones, phone.clone(), MAX_PHONES);
        }
        let marked = mentions.marked.iter().filter_map(|typed| typed.parse().ok());
        for number in mentions.numbers.iter().cloned().chain(marked) {
            put_first(&mut self.numbers, number, MAX_NUMBERS);
        }
    }

    pub fn phones(&self) -> &[Phone] {
        &self.phones
    }

    /// Those that a number is tried with.
    pub fn recent_phones(&self) -> &[Phone] {
        &self.phones[..self.recent_phone_count().max(1).min(self.phones.len())]
    }

    /// After a lock is lifted, trying all the earlier phones again would bring it back.
    pub fn forget_older_phones(&mut self) {
        self.phones.truncate(MAX_PHONES / 2);
        self.phones_typed.1 = self.phones_typed.1.min(self.phones.len());
    }

    pub fn has_number(&self, number: &OrderNumber) -> bool {
        self.numbers.contains(number)
    }

    /// The phones with which the customer has proven this order.
    pub fn proving_phones(&self, order: &Order) -> impl Iterator<Item = &Phone> {
        let proven = self.proven.iter().filter(|(number, _)| *number == order.number);
        proven.map(|(_, phone)| phone).filter(|phone| order.phones.contains(phone))
    }

    pub fn last_proven(&self) -> Option<&OrderNumber> {
        self.proven.first().map(|(number, _)| number)
    }

    /// Phones of earlier days, bar the last, are not tried: they would use up today's guesses.
    fn recent_phone_count(&self) -> usize {
        let (typed_at, count) = self.phones_typed;
        if Timestamp::now().as_second() - typed_at < DAY { count } else { 0 }
    }

    pub(super) fn prove(&mut self, number: OrderNumber, phone: Phone) {
        put_first(&mut self.proven, (number, phone), MAX_PROVEN);
    }
}

/// Keeps each number as the shop writes it, so that its order can be looked up again.
fn as_written<S: Serializer>(proven: &[(OrderNumber, Phone)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(proven.iter().map(|(number, phone)| (number.as_written(), phone)))
}

fn put_first<T: PartialEq>(list: &mut Vec<T>, item: T, most: usize) {
    list.retain(|other| *other != item);
    list.insert(0, item);
    list.truncate(most);
}
