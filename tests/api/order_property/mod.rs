//! Random, seeded sequences of customers' words, model calls, staff's taps, redeliveries and kills leave the customer,
//! staff and the model with the same order, and none is lost, doubled or undone without its own confirmation.
//!
//! `ORDER_SEED` is the first seed, `ORDER_SEEDS` how many to run, and `ORDER_STEPS` the length of each. A seed fixes
//! the steps, but not who wins a race.
//!
//! | Files | Job |
//! |---|---|
//! | `steps`, `run` | Choose a step; take it and have it judged |
//! | `customers`, `model`, `staff`, `shop` | Play each part |
//! | `order`, `told`, `pages` | Read an order out of messages, pages and the export |
//! | `consent`, `ledger` | The rules of docs/ordering.md: which answers count, and what the book must then hold |
//! | `agreement` | Compare what everyone sees |
//! | `regressions` | The faults that it has found, as plain tests |

/// Fails a check with this message, unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err(format!($($message)+));
        }
    };
}

mod agreement;
mod consent;
mod customers;
mod ledger;
mod model;
mod order;
mod pages;
mod regressions;
mod run;
mod shop;
mod staff;
mod steps;
mod told;

use std::collections::BTreeMap;

use self::run::Run;

type Check = Result<(), String>;

/// A test in which one of these never happened has proved too little.
const OUTCOMES: [&str; 21] = [
    "placed",
    "accepted automatically",
    "changed at once",
    "cancellation carried out",
    "request sent",
    "draft dropped",
    "draft dropped by the model",
    "yes refused or asked again",
    "yes that does not count",
    "old button",
    "order decided",
    "change approved",
    "change from another chat approved",
    "draft confirmed by staff",
    "order moved",
    "order edited",
    "order entered",
    "old page refused",
    "race",
    "kill with work under way",
    "model shown an order",
];

fn setting(name: &str, default: u64) -> u64 {
    let parse = |text: String| text.parse().unwrap_or_else(|_| panic!("{name} must be a number"));
    std::env::var(name).map_or(default, parse)
}

#[test]
fn everyone_sees_the_same_orders_and_each_change_has_its_own_confirmation() {
    let (first, steps) = (setting("ORDER_SEED", 1), setting("ORDER_STEPS", 200));
    let seeds = Vec::from_iter(first..first + setting("ORDER_SEEDS", 4));
    let mut tally = BTreeMap::<_, usize>::new();
    for side_by_side in seeds.chunks(4) {
        std::thread::scope(|scope| {
            let start = |&seed| scope.spawn(move || Run::start(seed).take_steps(steps));
            for run in Vec::from_iter(side_by_side.iter().map(start)) {
                for outcome in run.join().expect("a seed failed") {
                    *tally.entry(outcome).or_default() += 1;
                }
            }
        });
    }
    println!("{tally:#?}");
    let missing = Vec::from_iter(OUTCOMES.iter().filter(|&outcome| !tally.contains_key(outcome)));
    assert!(missing.is_empty(), "these never happened: {missing:?}");
}
