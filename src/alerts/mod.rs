//! Getting a person's attention.

mod alert_url;
mod alerter;
mod faults;
mod order_events;
mod words;

pub use alerter::Alerter;
pub use faults::{Attempt, Cause, Faults};
pub use words::{fault_words, flag_words, proof_words};
