//! What a message is about, beside its text: quotes, ads, shared posts and pins; and edits and unsending.

mod changes;
mod quotes;
mod shared;

use serde_json::{Value, json};

use crate::support::{Customer, platforms::messenger};

const PAGE: &str = "/console/conversations/1";

/// A message on Messenger, with its id.
fn message(customer: &Customer, fields: Value) -> (Value, String) {
    let event = messenger::message(&customer.id, fields);
    let id = event["message"]["mid"].as_str().unwrap().to_owned();
    (messenger::batch([event]), id)
}

pub fn text(customer: &Customer, text: &str) -> (Value, String) {
    message(customer, json!({"text": text}))
}

fn quoting(customer: &Customer, id: &str, text: &str) -> Value {
    message(customer, json!({"text": text, "reply_to": {"mid": id}})).0
}

pub fn unsend(customer: &Customer, id: &str) -> Value {
    messenger::batch([messenger::event(
        &customer.id,
        "message",
        json!({"mid": id, "is_deleted": true}),
    )])
}

fn id_of(event: &Value) -> &str {
    event["entry"][0]["messaging"][0]["message"]["mid"].as_str().unwrap()
}
