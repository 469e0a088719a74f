//! An order from its draft to done, as customers really talk and staff really tap.

mod changes;
mod confirming;
mod hours;
mod news;
mod sales;
pub mod staff_form;
mod the_usual;

use serde_json::{Value, json};

use crate::{
    approvals::{approve, ordered},
    ordering::offered,
    support::{Browser, Customer, World, between},
};

const ORDERS: &str = "/console/orders";

/// Places two bạc xỉu to deliver, for 79.000đ, and gives the number.
#[track_caller]
fn placed(world: &World, customer: &Customer) -> String {
    ordered(world, customer);
    last_number(customer)
}

#[track_caller]
pub fn accepted(world: &World, staff: &Browser, customer: &Customer) -> String {
    let number = placed(world, customer);
    approve(staff, customer);
    number
}

#[track_caller]
pub fn last_number(customer: &Customer) -> String {
    customer.events("request_confirmed").pop().unwrap()["order_id"].as_str().unwrap().to_owned()
}

/// The summary of a change to the chat's latest order.
#[track_caller]
fn change(world: &World, customer: &Customer, mut input: Value) -> String {
    input["order_id"] = "latest".into();
    offered(world, customer, "a change", "request_order_change", input)
}

fn items(lines: &[(&str, u32)]) -> Value {
    lines.iter().map(|(name, quantity)| json!({"name": name, "quantity": quantity})).collect()
}

/// An order's card on Orders.
#[track_caller]
fn card(staff: &Browser, number: &str) -> String {
    between(&staff.page(ORDERS), &format!("<article id=\"{number}\""), "</article>").to_owned()
}

/// The export's rows, oldest first, each by column name.
#[track_caller]
pub fn exported(owner: &Browser) -> Vec<Value> {
    let csv = owner.post("/console/orders/export", &[]).body;
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let names = reader.headers().unwrap().clone();
    let row = |row: csv::StringRecord| names.iter().zip(&row).collect::<Value>();
    let mut rows: Vec<_> = reader.records().map(Result::unwrap).map(row).collect();
    rows.reverse();
    rows
}

/// Each order's status and total, as the export has them.
#[track_caller]
pub fn book(owner: &Browser) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    exported(owner)
        .iter()
        .map(|row| format!("{} {}", text(&row["status"]), text(&row["total"])))
        .collect()
}

/// What the model is told with the customer's next message.
#[track_caller]
pub fn models_notes(world: &World, customer: &Customer) -> String {
    customer.ask("wifi?");
    let question = world.model.last().question();
    question[question.find("[Now: ").unwrap()..].to_owned()
}
