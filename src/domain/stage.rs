use serde::{Deserialize, Serialize};

use super::text::{fold_words, has_any_phrase};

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

/// The first row that fits decides, so "chưa giao" and "not delivered" come before "giao" and "delivered".
#[rustfmt::skip]
const WORDINGS: [(Stage, &[&str]); 5] = [
    (Stage::Cancelled, &["cancelled", "canceled", "refunded", "returned", "returning", "deleted", "huy", "hoan hang",
        "da hoan tien", "dang hoan", "tra hang", "da xoa"]),
    (Stage::BeingMade, &["not delivered", "not shipped", "not fulfilled", "chua giao", "cho giao", "chua hoan thanh"]),
    (Stage::OutForDelivery, &["out for delivery", "delivering", "shipped", "shipping", "in transit", "on the way",
        "on its way", "fulfilled", "dang giao", "dang ship", "da gui", "van chuyen", "da lay hang"]),
    (Stage::Delivered, &["delivered", "completed", "complete", "done", "picked up", "da giao", "giao thanh cong",
        "giao xong", "hoan thanh", "hoan tat", "da nhan hang", "da thu tien"]),
    (Stage::BeingMade, &["being made", "preparing", "processing", "pending", "new", "confirmed", "packing", "ready",
        "unfulfilled", "notfulfilled", "on hold", "awaiting", "dang lam", "dang pha", "chuan bi", "xu ly", "moi",
        "xac nhan", "dong goi", "dong hang", "cho"]),
];

impl Stage {
    /// Reads a status in a shop's own words. `None` if they say nothing that is known.
    pub fn of(status: &str) -> Option<Self> {
        let words = fold_words(status);
        WORDINGS
            .iter()
            .find(|(_, phrases)| has_any_phrase(&words, phrases))
            .map(|(stage, _)| *stage)
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::BeingMade | Self::OutForDelivery)
    }

    pub fn status(self) -> String {
        self.to_string().replace('_', " ")
    }
}
