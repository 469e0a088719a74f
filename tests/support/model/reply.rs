use serde_json::{Value, json};

use super::{Turn, rules};
use crate::support::Response;

/// The tokens that every call reports: input, output, cache write and cache read.
pub const USAGE: [u64; 4] = [1000, 100, 400, 2000];

/// What the fake model does with a call.
#[derive(Clone, Debug)]
pub enum Reply {
    Message {
        content: Vec<Value>,
        stop_reason: String,
    },
    Raw(Response),
    /// Hangs up without a response.
    Cut,
}

impl Reply {
    pub fn text(text: &str) -> Self {
        Self::blocks([json!({"type": "text", "text": text})], "end_turn")
    }

    pub fn call(tool: &str, input: Value) -> Self {
        Self::calls([(tool, input)])
    }

    pub fn calls<'a>(calls: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let block = |(name, input)| json!({"type": "tool_use", "name": name, "input": input});
        Self::blocks(calls.into_iter().map(block), "tool_use")
    }

    pub fn blocks(content: impl IntoIterator<Item = Value>, stop_reason: &str) -> Self {
        Self::Message { content: Vec::from_iter(content), stop_reason: stop_reason.to_owned() }
    }

    pub fn error(status: u16, message: &str) -> Self {
        let kind = match status {
            400 => "invalid_request_error",
            401 => "authentication_error",
            402 => "billing_error",
            403 => "permission_error",
            404 => "not_found_error",
            429 => "rate_limit_error",
            529 => "overloaded_error",
            _ => "api_error",
        };
        let body = json!({"type": "error", "error": {"type": kind, "message": message}});
        Self::Raw(Response::new(status, body))
    }

    pub fn stopped_by(self, stop_reason: &str) -> Self {
        let Self::Message { content, .. } = self else {
            panic!("only a message has a stop reason")
        };
        Self::blocks(content, stop_reason)
    }

    pub fn with_header(self, name: &str, value: &str) -> Self {
        let Self::Raw(response) = self else { panic!("only an error takes headers") };
        Self::Raw(response.with_header(name, value))
    }

    pub(super) fn render(self, turn: &Turn, number: usize) -> Option<Response> {
        let response = match self {
            Self::Cut => return None,
            Self::Raw(response) => response,
            Self::Message { content, stop_reason } => {
                Response::new(200, message(turn, number, content, &stop_reason))
            }
        };
        Some(response.with_header("request-id", format!("req_{number}")))
    }
}

fn message(turn: &Turn, number: usize, mut content: Vec<Value>, stop_reason: &str) -> Value {
    let thinks = rules::thinks(&turn.request);
    let id_stem = if thinks { rules::THOUGHT_OUT_CALL } else { "toolu_plain" };
    for (place, block) in content.iter_mut().enumerate() {
        if block["type"] == "tool_use" {
            block["id"] = format!("{id_stem}_{number}_{place}").into();
            block["caller"] = json!({"type": "direct"});
        }
    }
    if thinks {
        let signature = rules::signature(&turn.request, turn.messages().len());
        content.insert(0, json!({"type": "thinking", "thinking": "", "signature": signature}));
    }
    let [input, output, cache_write, cache_read] = USAGE;
    json!({
        "id": format!("msg_{number}"),
        "type": "message",
        "role": "assistant",
        "model": turn.request["model"],
        "content": content,
        "stop_reason": stop_reason,
        "stop_details": null,
        "usage": {
            "input_tokens": input,
            "output_tokens": output,
            "cache_creation_input_tokens": cache_write,
            "cache_read_input_tokens": cache_read,
        },
    })
}
