//! Rules that must hold for any input, checked on the library.

mod access;
#[path = "../../benches/common/awkward.rs"]
#[allow(dead_code, reason = "the benchmark uses the rest")]
mod awkward;
mod cases;
mod claims;
mod comments;
mod consent;
mod context;
mod html;
mod languages;
mod markdown;
mod mention_examples;
mod mentions;
mod messenger;
mod order_files;
mod parsing;
mod payments;
mod phones;
mod pricing;
mod search;
mod signatures;
mod splitting;
mod stages;
mod statuses;
mod webhooks;
mod work;
mod zalo;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, so that a failure always repeats.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1041), failure_persistence: None, ..Config::default() }
}
