//! Reading a successful response.

use serde::Deserialize;
use serde_json::Value;

use super::{Place, ToolUse, Verbatim};
use crate::domain::{Usd, audit::Tokens};

/// What a response means for the loop. Partial output is never part of it.
pub enum Completion {
    Answer(String),
    ToolUse {
        response: Verbatim,
        calls: Vec<ToolUse>,
        /// What the model wrote beside its calls.
        text: String,
    },
    Empty,
    OutOfTokens,
    /// A tool's input did not fit its schema, or the turn paused with no server tool to wait for. Ask again.
    Malformed,
    ContextFull,
    Refusal,
    Unknown,
}

#[derive(Deserialize)]
pub(super) struct Response {
    content: Vec<Value>,
    stop_reason: Option<String>,
    #[serde(default)]
    stop_details: Value,
    #[serde(default)]
    usage: Value,
}

impl Response {
    pub fn tokens(&self) -> Tokens {
        let count = |name: &str| self.usage[name].as_u64().unwrap_or(0);
        Tokens {
            input: count("input_tokens"),
            output: count("output_tokens"),
            cache_write: count("cache_creation_input_tokens"),
            cache_read: count("cache_read_input_tokens"),
        }
    }

    /// Some gateways, such as OpenRouter, say what the call cost.
    pub fn reported_cost(&self) -> Option<Usd> {
        self.usage["cost"].as_f64().filter(|usd| *usd >= 0.0).map(Usd)
    }

    /// The stop reason for the audit log, followed by a refusal's category if there is one.
    pub fn stop_reason(&self) -> Option<String> {
        let reason = self.stop_reason.clone()?;
        Some(
            self.stop_details["category"]
                .as_str()
                .map(|category| format!("{reason}: {category}"))
                .unwrap_or(reason),
        )
    }

    pub fn into_completion(self, by: Place) -> Completion {
        let blocks =
            |kind: &'static str| self.content.iter().filter(move |block| block["type"] == kind);
        let text: String = blocks("text").filter_map(|block| block["text"].as_str()).collect();
        match self.stop_reason.as_deref() {
            Some("end_turn" | "stop_sequence") => {
                if text.trim().is_empty() {
                    Completion::Empty
                } else {
                    Completion::Answer(text)
                }
            }
            Some("tool_use") => {
                match blocks("tool_use").map(tool_use).collect::<Option<Vec<_>>>() {
                    Some(calls) if !calls.is_empty() => {
                        Completion::ToolUse { response: verbatim(self.content, by), calls, text }
                    }
                    _ => Completion::Malformed,
                }
            }
            Some("max_tokens") => Completion::OutOfTokens,
            Some("schema_enforcement_failed" | "pause_turn") => Completion::Malformed,
            Some("model_context_window_exceeded") => Completion::ContextFull,
            Some("refusal") => Completion::Refusal,
            _ => Completion::Unknown,
        }
    }
}

/// Keeps each block as it came, except blank text, which the API sends but does not accept.
fn verbatim(content: Vec<Value>, by: Place) -> Verbatim {
    let is_accepted = |block: &Value| {
        block["type"] != "text"
            || block["text"].as_str().is_some_and(|text| !text.trim().is_empty())
    };
    Verbatim { by, blocks: content.into_iter().filter(is_accepted).collect() }
}

fn tool_use(block: &Value) -> Option<ToolUse> {
    let text = |name: &str| block[name].as_str().map(str::to_owned);
    Some(ToolUse { id: text("id")?, name: text("name")?, input: block["input"].clone() })
}
