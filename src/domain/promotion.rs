use serde::{Deserialize, Serialize};

use super::Dong;

/// A promotion code with its terms as they were when an order took it. They hold through the order's changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Promotion {
    pub code: String,
    #[serde(flatten)]
    pub reduction: Reduction,
    /// Goods that cost less get nothing off.
    pub from_total: Dong,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reduction {
    Percent(u8),
    Amount(Dong),
}

impl Promotion {
    /// What it takes off goods of this price. A part of a đồng is dropped.
    pub fn off(&self, goods: Dong) -> Dong {
        match self.reduction {
            _ if goods < self.from_total => Dong(0),
            Reduction::Percent(percent) => Dong(goods.0.saturating_mul(percent.into()) / 100),
            Reduction::Amount(amount) => amount.min(goods),
        }
    }
}
