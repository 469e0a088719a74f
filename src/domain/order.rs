use jiff::Timestamp;

use super::{Change, CustomerId, Money, OrderNumber, Phone};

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
