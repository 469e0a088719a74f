//! The bot with real model servers, which `make test-models` installs.
//!
//! The models are tiny and their answers poor, so these tests check only what passes between the programs.

#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code)]
#[path = "../system/servers.rs"]
mod servers;

mod llama;
mod whisper;

use serde_json::{Value, json};

use crate::support::{Customer, Response, World, platforms::messenger};

/// Where install.sh puts the servers and the models.
const INSTALLED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/models");

/// A Messenger event with a file, which the platform hosts.
fn with_file(world: &World, customer: &Customer, kind: &str, file: Vec<u8>, text: &str) -> Value {
    let url = world.platforms.host(Response::file(file));
    let message = json!({"text": text, "attachments": [{"type": kind, "payload": {"url": url}}]});
    messenger::batch([messenger::message(&customer.id, message)])
}
