//! Confirm and approve: the one way by which a chat makes or changes an order.

mod consent;
mod counter;
mod words;

pub use self::{
    consent::{Answer, Consent, buttons},
    counter::{Counter, Decision, Moved, current_status, tidings},
    words::{describe, reminder, stage_words, summary, title},
};
