//! Getting a person's attention.

mod alerts;
mod faults;
mod words;

pub use alerts::Alerter;
pub use faults::Faults;
pub use words::{fault_words, flag_words, proof_words};
