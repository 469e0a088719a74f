//! What staff decide about a confirmed request.

use super::{CustomerId, NewOrder, Notification, OrderChange, OrderNumber, audit::Seq};

pub struct Verdict<'a> {
    pub customer: &'a CustomerId,
    pub request: Seq,
    pub staff: &'a str,
    pub effect: Effect<'a>,
    pub notification: Option<Notification>,
    /// For the chat that a changed order belongs to, if another asked for the change.
    pub owners_notification: Option<Notification>,
}

pub enum Effect<'a> {
    Decline,
    Book(OrderNumber, &'a NewOrder),
    /// Changes an order of the built-in book.
    ChangeBooked(OrderNumber, &'a OrderChange),
    /// Notes a change to an order of the shop's own system.
    ChangeOutside(&'a OrderChange),
}
