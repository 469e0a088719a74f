//! Getting paid by bank transfer. docs/payments.md has the rules.
//!
//! | File | Its job |
//! |---|---|
//! | `vietqr`, `request` | The QR code, and the message that asks for a transfer |
//! | `services`, `memo` | Reading SePay's and Casso's webhooks, and the order that a memo names |
//! | `transfers` | The order that a transfer pays, or its place on staff's list |
//! | `ledger` | Recording payments and refunds, and undoing them |
//! | `follow_up` | What a step in an order's life means for its money |

mod follow_up;
mod ledger;
pub mod memo;
mod request;
mod services;
mod transfers;
pub mod vietqr;

pub use self::{
    follow_up::switch_to_transfer,
    ledger::Recorded,
    request::{PaymentRequest, QrLink},
    services::{BankService, Unreadable},
};
use crate::{
    config::{Profile, Settings},
    store::Store,
};

#[derive(Clone, Copy)]
pub struct Payments<'a> {
    pub store: &'a Store,
    pub profile: &'a Profile,
    pub settings: &'a Settings,
    /// SePay watches the account, and some banks tell it only of memos with its keyword.
    pub has_sepay: bool,
}
