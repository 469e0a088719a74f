use serde::{Deserialize, Serialize};

use super::{Language, Status};

/// How far an order has come. An order of the shop's own system is never `Placed`, `Ready` or `Declined`.
///
/// ```text
/// Placed -> BeingMade -> Ready (pick-up) or OutForDelivery -> Delivered
///    \-> Declined   \-> Cancelled
/// ```
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    /// Staff have yet to accept it.
    Placed,
    /// Accepted.
    BeingMade,
    Ready,
    OutForDelivery,
    /// Delivered, or picked up.
    Delivered,
    Declined,
    Cancelled,
}

impl Stage {
    /// Reads a status in a shop's own words. `None` if they say nothing that is known.
    pub fn of(status: &str) -> Option<Self> {
        Status::of(status).map(Status::stage)
    }

    pub fn after_making(is_pick_up: bool) -> Self {
        if is_pick_up { Self::Ready } else { Self::OutForDelivery }
    }

    pub fn is_called_off(self) -> bool {
        matches!(self, Self::Declined | Self::Cancelled)
    }

    pub fn is_open(self) -> bool {
        self.is_in_shop() || self == Self::OutForDelivery
    }

    /// Whether a customer can still change or cancel it.
    pub fn is_in_shop(self) -> bool {
        matches!(self, Self::Placed | Self::BeingMade | Self::Ready)
    }

    /// Whether it counts towards revenue.
    pub fn is_sold(self) -> bool {
        self != Self::Placed && !self.is_called_off()
    }

    /// The stage in English, as the export and the audit log have it.
    pub fn status(self) -> String {
        self.to_string().replace('_', " ")
    }

    /// As customers, staff and the model are told it.
    pub fn words(self, is_pick_up: bool, language: Language) -> &'static str {
        let (vi, en) = match self {
            Self::Placed => ("đang chờ cửa hàng nhận", "waiting to be accepted"),
            Self::BeingMade => ("đang chuẩn bị", "being made"),
            Self::Ready => ("đã sẵn sàng để lấy", "ready for pick-up"),
            Self::OutForDelivery => ("đang giao", "out for delivery"),
            Self::Delivered if is_pick_up => ("đã được lấy", "picked up"),
            Self::Delivered => ("đã giao", "delivered"),
            Self::Declined => ("đã bị từ chối", "declined"),
            Self::Cancelled => ("đã hủy", "cancelled"),
        };
        language.pick(vi, en)
    }
}
