//! A request that is waiting for the customer's yes.

use jiff::{Timestamp, fmt::serde::timestamp::millisecond};
use serde::Deserialize;

use super::{Request, Ticket, audit::Seq};

/// A request whose summary has reached the customer, and that they may still confirm.
#[derive(Clone, Copy, Deserialize)]
pub struct Offer {
    pub seq: Seq,
    pub ticket: Ticket,
    #[serde(with = "millisecond::required")]
    pub shown_at: Timestamp,
    #[serde(default)]
    pub is_order: bool,
    /// Other news has been sent since it was last mentioned.
    #[serde(default)]
    pub eclipsed: bool,
}

pub enum OfferChange {
    /// Replaces any earlier one.
    Make(Ticket, Box<Request>),
    Confirm {
        request: Seq,
        replaces: Option<Seq>,
    },
    /// The offer, or a confirmed request that is still undecided.
    Withdraw(Seq),
}
