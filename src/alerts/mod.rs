//! Getting a person's attention.

mod alert_url;
mod alerter;
mod devices;
mod faults;
mod lines;
mod order_events;
mod retry;
mod telegram;
mod words;

pub use alerter::{Alerter, is_anyone_alerted};
pub use faults::{Attempt, Cause, Faults};
pub use words::{fault_words, flag_words, proof_words};
