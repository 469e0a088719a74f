//! The scripted model: a stand-in for the Messages API that works from keywords.
//!
//! It is served on loopback, so the real model client and loop run. Like Claude, it knows only what
//! each request tells it. It is there to show the demo's suggestions, and does not understand language.

mod items;
mod knowledge;
mod language;
mod menu;
mod order_input;
mod ordering;
mod orders;
mod refusals;
mod request;
mod script;
mod search;

use actix_web::{HttpResponse, web};
use serde_json::{Value, json};

use self::{
    request::{Request, Turn},
    script::Step,
};
use crate::config::SCRIPTED_MODEL;

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/v1/messages", web::post().to(messages));
}

async fn messages(request: web::Json<Request>) -> HttpResponse {
    let id = |prefix: &str| format!("{prefix}_{SCRIPTED_MODEL}{:016x}", fastrand::u64(..));
    let (content, stop_reason): (Vec<Value>, _) = match script::next_step(&Turn::of(&request)) {
        Step::Say(text) => (vec![json!({"type": "text", "text": text})], "end_turn"),
        Step::Call(calls) => {
            let block = |(name, input)| json!({"type": "tool_use", "id": id("toolu"), "name": name, "input": input});
            (calls.into_iter().map(block).collect(), "tool_use")
        }
    };
    HttpResponse::Ok().json(json!({
        "id": id("msg"),
        "type": "message",
        "role": "assistant",
        "model": SCRIPTED_MODEL,
        "content": content,
        "stop_reason": stop_reason,
        "usage": {"input_tokens": 0, "output_tokens": 0},
    }))
}
