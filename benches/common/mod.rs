//! What benchmarks share, on top of the tests' `support`.

pub mod history;
pub mod measure;
