//! What the parts share, on top of the tests' `support`.

pub mod awkward;
pub mod bill;
pub mod book;
pub mod catalogue;
pub mod cgroup;
pub mod history;
pub mod holds;
pub mod load;
pub mod measure;
pub mod orders;
pub mod table;
pub mod traffic;
#[path = "../../tests/properties/webhooks.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod webhooks;

/// A size, divided by `BENCH_SHRINK` for a quick run.
pub fn sized(full: usize) -> usize {
    let by = std::env::var("BENCH_SHRINK")
        .map_or(1, |by| by.parse().expect("BENCH_SHRINK is a whole number"));
    full.div_ceil(by)
}
