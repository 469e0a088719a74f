//! The keys that find an order.

use super::from_table::OrderSnapshot;
use crate::domain::{CustomerId, Order, OrderNumber, Phone};

/// What an order is looked up by.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Number(&'a OrderNumber),
    Phone(&'a Phone),
    Chat(&'a CustomerId),
}

impl Key<'_> {
    pub fn find_in(self, snapshot: &OrderSnapshot) -> Option<Order> {
        match self {
            Self::Number(number) => snapshot.by_number(number),
            Self::Phone(phone) => snapshot.latest_by_phone(phone),
            Self::Chat(chat) => snapshot.latest_by_chat(chat),
        }
    }

    /// The name of its lookup in the shop file.
    pub fn setting(self) -> &'static str {
        match self {
            Self::Number(_) => "by_number",
            Self::Phone(_) => "by_phone",
            Self::Chat(_) => "by_chat",
        }
    }
}
