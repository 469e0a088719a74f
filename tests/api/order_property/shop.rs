//! The shop's terms, which change during a run.

use std::collections::{BTreeMap, BTreeSet};

pub const ITEMS: [&str; 3] = ["bạc xỉu", "green tea", "sesame bun"];
pub const ADDRESSES: [&str; 2] = ["45 Le Loi", "8 Hang Bac"];
const DELIVERY_FEE: i64 = 15_000;
/// The only fee that staff type, so an order with it has theirs.
pub const STAFF_FEE: i64 = 7_000;
const FREE_DELIVERY_FROM: i64 = 150_000;
/// No multiple of it is the delivery fee, so a rise always changes a total.
const PRICE_RISE: i64 = 1_100;

#[derive(Clone)]
pub struct Shop {
    pub prices: BTreeMap<&'static str, i64>,
    pub sold_out: BTreeSet<&'static str>,
    pub auto_accept_under: i64,
}

impl Shop {
    pub fn new(auto_accept_under: i64) -> Self {
        let prices = ITEMS.into_iter().zip([32_000, 20_000, 45_000]).collect();
        Self { prices, sold_out: BTreeSet::new(), auto_accept_under }
    }

    pub fn file(&self) -> String {
        let menu = self.prices.iter().map(|(item, price)| format!("'{item}' = {price}\n"));
        format!(
            "name = 'Mộc'\nlanguage = 'en'\ntime_zone = 'Asia/Ho_Chi_Minh'\ninfo = 'Always open.'\n\
             delivery_fee = {DELIVERY_FEE}\nfree_delivery_from = {FREE_DELIVERY_FROM}\n\
             auto_accept_under = '{}đ'\n[menu]\n{}",
            self.auto_accept_under,
            menu.collect::<String>()
        )
    }

    /// Gives the new price.
    pub fn raise_price(&mut self, item: &'static str) -> i64 {
        *self.prices.entry(item).and_modify(|price| *price += PRICE_RISE).or_default()
    }
}

pub fn delivery_fee(goods: i64) -> i64 {
    if goods < FREE_DELIVERY_FROM { DELIVERY_FEE } else { 0 }
}
