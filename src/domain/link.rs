use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Order, OrderNumber, Phone};

/// Staff's word that a phone's orders, or one order, belong to a customer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    Phone(Phone),
    /// With what tells the order from another that is given its number later.
    Order {
        number: OrderNumber,
        phone: Option<Phone>,
        placed_at: Option<jiff::Timestamp>,
    },
}

impl Link {
    pub fn to_order(order: &Order) -> Self {
        let phone = order.phones.first().cloned();
        Self::Order {
            number: order.number.clone(),
            placed_at: order.placed_at.filter(|_| phone.is_none()),
            phone,
        }
    }

    pub fn covers(&self, order: &Order) -> bool {
        match self {
            Self::Phone(phone) => order.phones.contains(phone),
            Self::Order { .. } => *self == Self::to_order(order),
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Phone(phone) => write!(f, "{phone}"),
            Self::Order { number, .. } => write!(f, "#{number}"),
        }
    }
}
