use std::time::Instant;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

use super::Reply;
use crate::support::Marker;

/// One call to the model.
#[derive(Clone, Debug)]
pub struct Turn {
    pub request: Value,
    pub at: Instant,
}

/// A tool call with its result, as the model sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub tool: String,
    pub input: Value,
    pub result: String,
    pub is_error: bool,
}

impl Turn {
    pub(super) fn new(request: Value) -> Self {
        Self { request, at: Instant::now() }
    }

    pub fn messages(&self) -> &[Value] {
        list(&self.request["messages"])
    }

    /// Whether the text is anywhere in the request.
    pub fn shows(&self, text: &str) -> bool {
        self.request.to_string().contains(text)
    }

    /// Every image in the request.
    pub fn images(&self) -> Vec<image::DynamicImage> {
        let images = self.messages().iter().flat_map(|message| blocks_of(message, "image"));
        let decode = |block: &Value| STANDARD.decode(block["source"]["data"].as_str().unwrap());
        images.map(|block| image::load_from_memory(&decode(block).unwrap()).unwrap()).collect()
    }

    pub fn may_call_tools(&self) -> bool {
        self.request["tool_choice"]["type"] != "none"
    }

    /// What the user side has written since the last finished answer.
    pub fn question(&self) -> String {
        let from_user = self.unanswered().iter().filter(|message| message["role"] == "user");
        from_user.map(|message| text_of(&message["content"])).collect::<Vec<_>>().join("\n")
    }

    /// The tool calls since the last finished answer, look-ahead included.
    pub fn calls(&self) -> Vec<Call> {
        let all = |kind| self.unanswered().iter().flat_map(move |message| blocks_of(message, kind));
        let pair = |call: &Value| {
            let result = all("tool_result").find(|result| result["tool_use_id"] == call["id"])?;
            Some(Call {
                tool: call["name"].as_str()?.to_owned(),
                input: call["input"].clone(),
                result: text_of(&result["content"]),
                is_error: result["is_error"] == true,
            })
        };
        all("tool_use").filter_map(pair).collect()
    }

    /// An answer made of the question's markers and every tool result.
    pub fn read_back(&self) -> Reply {
        let mut words = vec!["Heard".to_owned()];
        words.extend(Marker::all_in(&self.question()).iter().map(Marker::to_string));
        // Without JSON's punctuation, which would be read as Markdown.
        let plain = |call: &Call| call.result.replace(|c| "{}[]\"_*".contains(c), " ");
        // A result can read as a claim that the bot withholds. The second reply then leaves them out.
        if !self.question().contains(CORRECTION) {
            words.extend(self.calls().iter().map(plain));
        }
        Reply::text(&words.join(" "))
    }

    fn unanswered(&self) -> &[Value] {
        let was_sent = |pair: &[Value]| {
            is_finished_answer(&pair[0]) && !text_of(&pair[1]["content"]).starts_with(CORRECTION)
        };
        &self.messages()[self.messages().windows(2).rposition(was_sent).map_or(0, |at| at + 1)..]
    }
}

impl Call {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.result).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}

/// Follows a reply that the bot has withheld.
const CORRECTION: &str = "[That reply was not sent";

pub(super) fn is_finished_answer(message: &Value) -> bool {
    message["role"] == "assistant" && blocks_of(message, "tool_use").next().is_none()
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Content as blocks, where a bare string stands for one text block.
pub(super) fn blocks(content: &Value) -> Vec<Value> {
    match content {
        Value::String(text) => vec![json!({"type": "text", "text": text})],
        _ => list(content).to_vec(),
    }
}

pub(super) fn blocks_of<'a>(message: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    list(&message["content"]).iter().filter(move |block| block["type"] == kind)
}

pub(super) fn text_of(content: &Value) -> String {
    let blocks = blocks(content);
    blocks.iter().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n")
}
