//! What each model costs and accepts.

use crate::{
    config::{ModelServer, TokenPrices},
    domain::{Usd, audit::Tokens},
};

const fn price(input: f64, output: f64, cache_read: f64) -> TokenPrices {
    TokenPrices { input, output, cache_read }
}

const FREE: TokenPrices = price(0.0, 0.0, 0.0);
const HIGHEST: TokenPrices = price(10.0, 50.0, 0.25);
const PRICES: [(&str, TokenPrices); 8] = [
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

/// How a model's calls count towards the budget.
#[derive(Clone, Copy)]
pub enum Tariff {
    Known(TokenPrices),
    /// It runs on the shop's own server. A call is free, unless that server reports a cost.
    OwnServer,
    /// A call costs what its server reports, or else the highest price, so that the budget still holds.
    Unknown,
}

impl Tariff {
    pub fn of(server: &ModelServer) -> Self {
        // A gateway writes a name such as anthropic/claude-sonnet-5.6.
        let name = server.name.replace('.', "-");
        let listed = PRICES.iter().find(|(id, _)| name.contains(id)).map(|(_, prices)| *prices);
        match server.prices.or(listed) {
            Some(prices) => Self::Known(prices),
            None if server.is_own_server() && !name.contains("claude") => Self::OwnServer,
            None => Self::Unknown,
        }
    }

    pub(super) fn cost(self, tokens: Tokens, reported: Option<Usd>) -> Usd {
        let price = match (self, reported) {
            (Self::Known(prices), _) => prices,
            (_, Some(cost)) => return cost,
            (Self::OwnServer, None) => FREE,
            (Self::Unknown, None) => HIGHEST,
        };
        let input = tokens.input as f64 + tokens.cache_write as f64 * CACHE_WRITE;
        let millionths = input * price.input
            + tokens.cache_read as f64 * price.cache_read
            + tokens.output as f64 * price.output;
        Usd(millionths.round() / 1e6)
    }
}

pub fn accepts_effort(server: &ModelServer) -> bool {
    server.is_claude() && !server.name.contains("haiku-4-5")
}
