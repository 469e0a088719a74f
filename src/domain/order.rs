use jiff::Timestamp;

use super::{Change, CustomerId, Money, OrderNumber, Phone, Stage, When};

/// An order as the shop keeps it. It has no field for a name, address or note, so none can reach the model.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub number: OrderNumber,
    /// The number as the shop writes it, such as `A-1001`.
    pub label: String,
    /// The buyer's and the recipient's phone; either proves the order.
    pub phones: Vec<Phone>,
    pub items: Vec<String>,
    pub status: String,
    pub placed_at: Option<Timestamp>,
    pub total: Option<Money>,
    pub payment: Payment,
    pub chat: Option<CustomerId>,
    pub courier: Option<String>,
    pub tracking_code: Option<String>,
    pub eta: Option<String>,
    /// What staff have approved in the chat since, without the customer's words.
    pub changes: Vec<Change>,
    /// When this was last known to be true. `None` for a source that is asked live.
    pub as_of: Option<Timestamp>,
    /// `None` for an order of the shop's own system.
    pub in_book: Option<InBook>,
}

/// What the built-in book knows for certain, where another source only has words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InBook {
    pub stage: Stage,
    pub wanted: When,
    pub is_revised: bool,
}

impl Order {
    /// `None` if its status says nothing that is known.
    pub fn stage(&self) -> Option<Stage> {
        if self.is_cancelled_in_chat() {
            return Some(Stage::Cancelled);
        }
        self.in_book.map(|order| order.stage).or_else(|| Stage::of(&self.status))
    }

    /// Staff have approved its cancellation, and the shop's own system does not say otherwise yet.
    pub fn is_cancelled_in_chat(&self) -> bool {
        self.changes.contains(&Change::Cancel)
            && Stage::of(&self.status).is_none_or(Stage::is_in_shop)
    }
}

/// What the order's source says of its payment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Payment {
    /// In the source's words, such as `paid` or `Chưa thanh toán`.
    pub status: Option<String>,
    pub paid: Option<Money>,
    /// What the courier will collect.
    pub cod: Option<Money>,
}
