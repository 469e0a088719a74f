//! What a customer asks the shop to do. Code prices it, the customer confirms it, and staff approve it.

use serde::{Deserialize, Serialize};

use super::{Dong, Link, Phone, audit::ProofKind};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Request {
    Order(NewOrder),
    Change(OrderChange),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewOrder {
    pub items: Vec<Item>,
    /// `None` only after the customer was erased.
    pub phone: Option<Phone>,
    /// `None` for pick-up.
    pub address: Option<String>,
    pub when: Option<String>,
    /// `None` for pick-up, and for a shop that names no fee.
    pub delivery_fee: Option<Dong>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// As the menu has it.
    pub name: String,
    pub quantity: u32,
    /// The price of one unit.
    pub price: Dong,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OrderChange {
    /// The order's number. With only a phone for proof, the customer must never be shown it.
    pub order_id: String,
    pub identity: Link,
    pub proof: ProofKind,
    pub change: Change,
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
        }
    }

    /// For a change, what it adds.
    pub fn total(&self) -> Dong {
        match self {
            Self::Order(order) => order.total(),
            Self::Change(asked) => Item::sum(asked.change.items()),
        }
    }
}

impl NewOrder {
    pub fn total(&self) -> Dong {
        Item::sum(&self.items) + self.delivery_fee.unwrap_or_default()
    }

    /// What is kept as the shop's record when the customer is erased.
    pub fn anonymous(&self) -> Self {
        let items = self.items.iter().map(Item::without_note).collect();
        Self { items, phone: None, address: None, when: None, delivery_fee: self.delivery_fee }
    }
}

impl Item {
    pub fn total(&self) -> Dong {
        Dong(self.price.0.saturating_mul(self.quantity.into()))
    }

    pub fn sum(items: &[Self]) -> Dong {
        items.iter().map(Self::total).fold(Dong(0), |sum, total| sum + total)
    }

    /// `2 × bac xiu`, without the customer's note.
    pub fn label(&self) -> String {
        format!("{} × {}", self.quantity, self.name)
    }

    pub fn labels(items: &[Self]) -> String {
        items.iter().map(Self::label).collect::<Vec<_>>().join(", ")
    }

    fn without_note(&self) -> Self {
        Self { note: None, ..self.clone() }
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

/// Ties a button to the request that it was sent with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ticket(pub u32);
