//! One status from an export's several.

use super::cells::Expected;
use crate::domain::{Stage, Status, text::fold_words};

const SHIPMENT_CALLED_OFF: &str = "its shipment was called off, but the order stands";

/// An order's cells on how far it has come.
pub struct Said<'a> {
    pub status: Option<&'a str>,
    pub delivery: Option<&'a str>,
    /// Whether the shop has sent it off, which says nothing of its arrival.
    pub fulfillment: Option<&'a str>,
    pub payment: Option<&'a str>,
    pub cancelled: bool,
}

impl<'a> Said<'a> {
    /// A cancellation prevails, then the delivery: a till calls a sale complete before it has left.
    pub fn prevailing(&self) -> Option<&'a str> {
        if self.cancelled {
            return Some("cancelled");
        }
        let Some(delivery) = self.delivery.or(self.fulfillment) else { return self.status };
        if self.status.and_then(Stage::of) == Some(Stage::Cancelled) {
            return self.status;
        }
        if self.payment.and_then(Status::of) == Some(Status::Refunded) {
            return self.payment;
        }
        // A waybill that was called off leaves the order standing.
        match self.delivery.and(self.status.or(self.fulfillment)) {
            Some(order) if Status::of(delivery) == Some(Status::Cancelled) => {
                let is_in_the_shop = Stage::of(order) == Some(Stage::BeingMade);
                Some(if is_in_the_shop { order } else { SHIPMENT_CALLED_OFF })
            }
            _ => Some(delivery),
        }
    }

    /// A web shop's terms in plain words. "Fulfilled" sounds delivered, and may mean only packed.
    pub fn in_plain_words(&self, prevailing: &str) -> Option<String> {
        const TERMS: [&str; 5] =
            ["fulfilled", "partial", "unfulfilled", "notfulfilled", "not fulfilled"];
        let is_fulfillment =
            self.fulfillment == Some(prevailing) && self.delivery != self.fulfillment;
        if !is_fulfillment && !TERMS.iter().any(|term| prevailing.eq_ignore_ascii_case(term)) {
            return None;
        }
        let status = match Status::of(prevailing)? {
            Status::Delivered => Status::PackedOrShipped,
            Status::PartlyDelivered => Status::PartlyShipped,
            Status::Unfinished => Status::NotShipped,
            status => status,
        };
        Some(status.words().to_owned())
    }
}

/// A column that says yes or no, or when the order was cancelled.
pub fn is_cancelled(cell: &str) -> Result<bool, Expected> {
    match fold_words(cell).as_str() {
        "no" | "false" | "0" | "khong" | "chua" | "chua huy" | "khong huy" | "uncancelled"
        | "not cancelled" => Ok(false),
        "yes" | "true" | "1" | "x" | "co" | "huy" | "da huy" | "cancelled" | "canceled" => Ok(true),
        words if words.starts_with(|c: char| c.is_ascii_digit()) && words.len() > 4 => Ok(true),
        _ => Err("expected yes, no or a date"),
    }
}
