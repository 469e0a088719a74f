//! One status from an export's several.

use super::{cell_error::CellError, fields::Field};
use crate::{
    domain::{Stage, Status, text::fold_words},
    orders::status_words::SHIPMENT_CALLED_OFF,
};

/// An order's cells on how far it has come.
#[derive(Default)]
pub struct StatusCells<'a> {
    pub status: Option<&'a str>,
    pub delivery: Option<&'a str>,
    /// Whether the shop has sent it off, which says nothing of its arrival.
    pub fulfillment: Option<&'a str>,
    pub payment: Option<&'a str>,
    pub cancelled: bool,
}

impl<'a> StatusCells<'a> {
    pub fn prevailing(&self) -> Option<&'a str> {
        self.prevailing_field().map(|(_, words)| words)
    }

    /// A web shop's terms in plain words. "Fulfilled" sounds delivered, and may mean only packed.
    pub fn in_plain_words(&self, prevailing: &str) -> Option<String> {
        let (field, _) = self.prevailing_field()?;
        Some(Status::in_place_of(prevailing, field == Field::Fulfillment)?.words().to_owned())
    }

    /// A cancellation prevails, then a refund, then the delivery: a till calls a sale complete before it has left.
    fn prevailing_field(&self) -> Option<(Field, &'a str)> {
        if self.cancelled {
            return Some((Field::Cancelled, Status::Cancelled.words()));
        }
        let status = self.status.map(|words| (Field::Status, words));
        let fulfillment = self.fulfillment.map(|words| (Field::Fulfillment, words));
        let order = status.or(fulfillment);
        let refund = self.payment.filter(|words| Status::of(words) == Some(Status::Refunded));
        // Most files have one such column, whose words then need no reading.
        if refund.or(self.delivery).or(self.fulfillment).is_none()
            || order.is_some_and(|(_, words)| Status::may_have_ended(words))
        {
            return order;
        }
        if let Some(refund) = refund {
            return Some((Field::Payment, refund));
        }
        let Some(delivery) = self.delivery else { return fulfillment };
        // A waybill that was called off leaves the order standing.
        match order.filter(|_| Status::is_waybill_cancelled(delivery)) {
            Some((_, words)) if Stage::of(words) == Some(Stage::BeingMade) => order,
            Some(_) => Some((Field::DeliveryStatus, SHIPMENT_CALLED_OFF)),
            None => Some((Field::DeliveryStatus, delivery)),
        }
    }
}

/// A column that says yes or no, or when the order was cancelled.
pub fn is_cancelled(cell: &str) -> Result<bool, CellError> {
    match fold_words(cell).as_str() {
        "no" | "false" | "0" | "khong" | "chua" | "chua huy" | "khong huy" | "uncancelled"
        | "not cancelled" => Ok(false),
        "yes" | "true" | "1" | "x" | "co" | "huy" | "da huy" | "cancelled" | "canceled" => Ok(true),
        // MySQL writes "never" as `0000-00-00 00:00:00`.
        words if words.starts_with("0000 00 00") => Ok(false),
        words if words.starts_with(|c: char| c.is_ascii_digit()) && words.len() > 4 => Ok(true),
        _ => Err(CellError::NotYesOrNo),
    }
}
