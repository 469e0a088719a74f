//! Confirm and approve: the one way by which a chat makes or changes an order.

mod approvals;
mod consent;
mod describe;
pub mod pricing;

pub use self::{
    approvals::{Approvals, Decision, Moved, current_status, notification},
    consent::{Answer, Consent, buttons},
    describe::{describe, title},
};
