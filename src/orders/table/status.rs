//! One status from an export's several.

use super::cells::Expected;
use crate::domain::{
    Stage,
    text::{fold_words, has_any_phrase},
};

/// An order's cells on how far it has come.
pub struct Said<'a> {
    pub status: Option<&'a str>,
    pub delivery: Option<&'a str>,
    pub payment: Option<&'a str>,
    pub cancelled: bool,
}

impl<'a> Said<'a> {
    /// A cancellation prevails, then the delivery: a till calls a sale complete before it has left.
    pub fn prevailing(&self) -> Option<&'a str> {
        if self.cancelled {
            return Some("cancelled");
        }
        let is_refund = |payment: &&str| payment.eq_ignore_ascii_case("refunded");
        let Some(delivery) = self.delivery else { return self.status };
        match self.status.and_then(Stage::of) {
            Some(Stage::Cancelled) => self.status,
            // A waybill that was called off leaves the order standing.
            Some(Stage::BeingMade)
                if has_any_phrase(&fold_words(delivery), &["huy", "cancel", "cancelled"]) =>
            {
                self.status
            }
            _ => self.payment.filter(is_refund).or(Some(delivery)),
        }
    }
}

/// A web shop's terms in plain words. "Fulfilled" sounds delivered, and may mean only packed.
pub fn in_plain_words(status: &str) -> &str {
    const TERMS: [(&str, &str); 5] = [
        ("fulfilled", "packed or on its way, not known to have arrived"),
        ("partial", "partly packed or on its way"),
        ("unfulfilled", "not shipped yet"),
        ("notfulfilled", "not shipped yet"),
        ("not fulfilled", "not shipped yet"),
    ];
    let term = TERMS.iter().find(|(term, _)| status.eq_ignore_ascii_case(term));
    term.map_or(status, |(_, words)| words)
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
