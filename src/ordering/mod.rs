//! An order's life, from a draft to done. docs/ordering.md has the rules.
//!
//! | File | Decides |
//! |---|---|
//! | `pricing`, `lines`, `promotions` | What an order costs, and whether the shop is open for it |
//! | `stock` | Whether the shop has it |
//! | `changes` | What a change does to an order |
//! | `consent` | Whether a customer has answered their draft |
//! | `checkout` | What their answer does |
//! | `staff` | What staff's decisions, edits and status taps do |
//!
//! `checkout` and `staff` read, then give the store one `OrderUpdate`, which fails whole if anything that they
//! read has changed.

pub mod changes;
mod checkout;
mod consent;
mod describe;
mod erasure;
mod limits;
mod lines;
mod numbers;
pub mod pricing;
pub mod promotions;
mod sales;
mod staff;
mod stock;
mod waiting;

pub use self::{
    checkout::{Checkout, Outcome},
    consent::Consent,
    describe::{describe, title},
    erasure::effects_of_erasure,
    limits::check_may_request,
    lines::UnpricedItem,
    sales::{BestSeller, Sales},
    staff::{ChatAsSeen, Decision, Moved, StaffOrdering},
    stock::{Availability, Shortage, option_switch},
    waiting::Waiting,
};
