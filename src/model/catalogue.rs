//! What each model costs and accepts.

use crate::domain::{Usd, audit::Tokens};

/// US dollars for a million tokens.
#[derive(Clone, Copy)]
struct Price {
    input: f64,
    output: f64,
    cache_read: f64,
}

const fn price(input: f64, output: f64, cache_read: f64) -> Price {
    Price { input, output, cache_read }
}

const HIGHEST: Price = price(10.0, 50.0, 0.25);
const PRICES: [(&str, Price); 8] = [
    ("claude-sonnet-5-6", price(2.0, 10.0, 0.10)),
    ("claude-opus-5-6", price(4.0, 20.0, 0.20)),
    ("claude-fable-5-2", price(8.0, 40.0, 0.20)),
    ("claude-haiku-5-5", price(0.10, 0.50, 0.01)),
    ("claude-sonnet-5-5", price(2.0, 10.0, 0.10)),
    ("claude-opus-5-5", price(4.0, 20.0, 0.20)),
    ("claude-fable-5-1", HIGHEST),
    ("claude-haiku-4-5", price(1.0, 5.0, 0.10)),
];
/// A write to the one-hour cache, as a multiple of the input price.
const CACHE_WRITE: f64 = 2.0;

/// A model that is not listed counts at the highest price, so that the budget still holds.
pub fn cost(model: &str, tokens: Tokens) -> Usd {
    let price = PRICES
        .iter()
        .find(|(name, _)| model.starts_with(name))
        .map_or(HIGHEST, |(_, price)| *price);
    let input = tokens.input as f64 + tokens.cache_write as f64 * CACHE_WRITE;
    let millionths = input * price.input
        + tokens.cache_read as f64 * price.cache_read
        + tokens.output as f64 * price.output;
    Usd(millionths.round() / 1e6)
}

pub fn accepts_effort(model: &str) -> bool {
    !model.contains("haiku-4-5")
}
