//! An order of the built-in order book.

use jiff::Timestamp;

use super::{Change, CustomerId, Dong, Item, NewOrder, OrderNumber, Stage};

/// Starts the number of every order in the book.
pub const BOOK_PREFIX: &str = "SB";

pub struct BookedOrder {
    pub number: OrderNumber,
    /// To the microsecond, so it can mark the end of a page.
    pub placed_at: Timestamp,
    pub stage: Stage,
    /// `None` after the customer was erased.
    pub chat: Option<CustomerId>,
    pub order: NewOrder,
    /// Those that were approved, oldest first.
    pub changes: Vec<Change>,
}

impl BookedOrder {
    /// With those that changes added.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.order.items.iter().chain(self.changes.iter().flat_map(Change::items))
    }

    pub fn total(&self) -> Dong {
        self.changes
            .iter()
            .fold(self.order.total(), |total, change| total + Item::sum(change.items()))
    }
}
