use serde::{Deserialize, Serialize};

use super::Status;

/// How far an order has come. These are the built-in order book's statuses too.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    BeingMade,
    OutForDelivery,
    Delivered,
    Cancelled,
}

impl Stage {
    /// Reads a status in a shop's own words. `None` if they say nothing that is known.
    pub fn of(status: &str) -> Option<Self> {
        Status::of(status).map(Status::stage)
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::BeingMade | Self::OutForDelivery)
    }

    pub fn status(self) -> String {
        self.to_string().replace('_', " ")
    }
}
