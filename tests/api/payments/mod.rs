//! Asking for a transfer, hearing of it from the bank, and what staff do about money.

mod asking;
mod corrections;
mod erasure;
mod outages;
mod staff;
mod summaries;
mod transfers;

use serde_json::{Value, json};

use crate::{
    approvals::{approve, confirmed},
    order_life::{exported, last_number},
    ordering::{cafe, delivery},
    support::{Browser, Customer, World, bank, until},
};

const PUBLIC_URL: &str = "https://bot.example.com";
const ORDERS: &str = "/console/orders";
const PAYMENTS: &str = "/console/payments";
const ATTACH: &str = "/console/payments/attach";
const REFUSED: &str = "your tap did nothing";

pub fn shop() -> World {
    let world = cafe().shop_setting(bank::SETTING).env("PUBLIC_URL", PUBLIC_URL);
    world.env("SEPAY_SECRET", bank::SEPAY_SECRET).env("CASSO_SECRET", bank::CASSO_SECRET)
}

/// For 79.000đ.
fn by_transfer() -> Value {
    let mut order = delivery("bac xiu", 2);
    order["pay_by"] = json!("transfer");
    order
}

/// An accepted order of 79.000đ that waits for its transfer. Gives its number.
#[track_caller]
pub fn unpaid(world: &World, staff: &Browser, customer: &Customer) -> String {
    confirmed(world, customer, "hello", "request_order", by_transfer());
    approve(staff, customer);
    until("the payment details to be sent", || world.is_idle());
    last_number(customer)
}

/// All that the customer is sent because of `step`.
#[track_caller]
fn told_after<T>(world: &World, customer: &Customer, step: impl FnOnce() -> T) -> String {
    until("the queue to empty", || world.is_idle());
    let before = customer.replies().len();
    step();
    until("the queue to empty", || world.is_idle());
    customer.replies()[before..].join("\n")
}

/// What each order has been paid and how it stands, as the export has it.
#[track_caller]
fn money(owner: &Browser) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    exported(owner)
        .iter()
        .map(|row| format!("{} {}", text(&row["paid"]), text(&row["payment_status"])))
        .collect()
}
