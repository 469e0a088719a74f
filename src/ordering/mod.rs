//! Confirm and approve: the one way by which a chat makes or changes an order.

mod approvals;
mod consent;
pub mod pricing;
mod words;

pub use self::{
    approvals::{Approvals, Decision, Moved, current_status, notification},
    consent::{Answer, Consent, buttons},
    words::{describe, reminder, stage_words, summary, title},
};
