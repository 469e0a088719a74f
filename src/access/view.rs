//! What the model may be shown of an order.

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use crate::{
    config::Shop,
    domain::{Order, audit::ProofKind},
};

/// Older than this, an orders file is not passed off as live.
const FRESH: SignedDuration = SignedDuration::from_mins(15);

/// Serialises to the fields that its proof allows, and holds no others.
#[derive(Clone, Debug, Serialize)]
pub struct View {
    /// The order's number, or a stand-in for it.
    pub order_id: String,
    status: String,
    #[serde(flatten)]
    detail: Detail,
    #[serde(skip_serializing_if = "Option::is_none")]
    status_as_of: Option<String>,
    #[serde(skip)]
    pub proof: ProofKind,
    #[serde(skip)]
    placed: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Detail {
    Full {
        items: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        total: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        placed_at: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        courier: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        eta: Option<String>,
    },
    StatusOnly {
        day: Option<String>,
        note: &'static str,
    },
}

impl View {
    pub(super) fn full(order: &Order, proof: ProofKind, shop: &Shop) -> Self {
        let detail = Detail::Full {
            items: order.items.join("; "),
            total: order.total.map(|total| total.to_string()),
            placed_at: order.placed_at.map(|time| shop.local_time(time)),
            courier: order.courier.clone(),
            eta: order.eta.clone(),
        };
        Self::new(order.label.clone(), order, detail, proof, shop)
    }

    pub(super) fn status_only(stand_in: String, order: &Order, shop: &Shop) -> Self {
        let detail = Detail::StatusOnly {
            day: order.placed_at.map(|time| shop.time_zone.to_datetime(time).date().to_string()),
            note: "Only this phone's latest order. Details need its number.",
        };
        Self::new(stand_in, order, detail, ProofKind::PhoneOnly, shop)
    }

    pub fn is_younger_than(&self, age: SignedDuration) -> bool {
        self.placed.is_some_and(|placed| Timestamp::now().duration_since(placed) < age)
    }

    fn new(order_id: String, order: &Order, detail: Detail, proof: ProofKind, shop: &Shop) -> Self {
        let dated = order.as_of.filter(|&time| Timestamp::now().duration_since(time) > FRESH);
        let status_as_of = dated.map(|time| shop.local_time(time));
        Self {
            order_id,
            status: order.status.clone(),
            detail,
            status_as_of,
            proof,
            placed: order.placed_at,
        }
    }
}
