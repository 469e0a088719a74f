//! Getting a person's attention.

mod faults;

pub use faults::Faults;
