//! What a customer asks the shop to do. Code prices it, and the customer confirms its summary.

use serde::{Deserialize, Serialize};

use super::{
    Dong, Item, Link, OrderDetails, Promotion,
    audit::{ProofKind, Seq},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Request {
    Order(Box<OrderDetails>),
    Change(OrderChange),
    /// Takes back a change that waits for staff.
    Withdrawal {
        request: Seq,
        of: OrderChange,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OrderChange {
    /// The order's number. With only a phone for proof, the customer must never be shown it.
    pub order_id: String,
    pub identity: Link,
    pub proof: ProofKind,
    pub change: Change,
    /// An order of the book as this customer saw it. A phone alone sees none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub was: Option<Box<OrderDetails>>,
    /// The whole order as they want it. `change` then only describes the difference.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revised: Option<Box<OrderDetails>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Add(Vec<Item>),
    Cancel,
    Other(String),
}

impl Request {
    pub fn items(&self) -> &[Item] {
        match self {
            Self::Order(order) => &order.items,
            Self::Change(asked) => asked.change.items(),
            Self::Withdrawal { .. } => &[],
        }
    }

    /// The lines that the order would have, and those that it has. Only the difference needs stock.
    pub fn items_after_and_before(&self) -> (&[Item], &[Item]) {
        match self {
            Self::Change(asked) if let Some((was, revised)) = asked.revision() => {
                (&revised.items, &was.items)
            }
            _ => (self.items(), &[]),
        }
    }

    /// The promotion that it would newly give to an order, with that order.
    pub fn new_promotion(&self) -> Option<(&Promotion, &OrderDetails)> {
        let order = match self {
            Self::Order(order) => order,
            Self::Change(asked) => {
                asked.revision().filter(|(was, it)| was.promotion != it.promotion)?.1
            }
            Self::Withdrawal { .. } => return None,
        };
        Some((order.promotion.as_ref()?, order))
    }

    /// For a change, what it adds.
    pub fn total(&self) -> Dong {
        match self {
            Self::Order(order) => order.total(),
            _ => Item::sum(self.items()),
        }
    }

    /// The total that its summary shows.
    pub fn total_shown(&self) -> Dong {
        match self {
            Self::Change(OrderChange { revised: Some(order), .. }) => order.total(),
            _ => self.total(),
        }
    }
}

impl OrderChange {
    /// The order before and after, for a change that is a whole revised order.
    pub fn revision(&self) -> Option<(&OrderDetails, &OrderDetails)> {
        self.was.as_deref().zip(self.revised.as_deref())
    }

    /// Whether this takes the place of `earlier`, which waits for staff. Mere additions stand side by side.
    pub fn replaces(&self, earlier: &Self) -> bool {
        let is_whole = |asked: &Self| asked.revised.is_some() || asked.change == Change::Cancel;
        self.order_id == earlier.order_id && (is_whole(self) || is_whole(earlier))
    }
}

impl Change {
    pub fn items(&self) -> &[Item] {
        if let Self::Add(items) = self { items } else { &[] }
    }

    /// Without the customer's words, which may hold a name or an address.
    pub fn anonymous(&self) -> Self {
        match self {
            Self::Add(items) => Self::Add(items.iter().map(Item::without_note).collect()),
            Self::Cancel => Self::Cancel,
            Self::Other(_) => Self::Other(String::new()),
        }
    }
}
