//! What a Messages request says about the turn under way.

use serde::Deserialize;
use serde_json::Value;

use super::script::Phrase;

#[derive(Deserialize)]
pub struct Request {
    #[serde(default)]
    system: Value,
    messages: Vec<Message>,
    #[serde(default)]
    tools: Vec<Value>,
    #[serde(default)]
    tool_choice: Value,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    content: Value,
}

pub struct Turn {
    pub system: String,
    /// Oldest first.
    earlier: Vec<Exchange>,
    /// What the customer has written since the last answer.
    pub question: String,
    /// The calls made for this question so far, look-ahead included.
    pub calls: Vec<Call>,
    callable: Vec<String>,
}

pub struct Exchange {
    pub question: String,
    pub answer: String,
}

pub struct Call {
    pub tool: String,
    pub input: Value,
    /// The result's JSON, or the sentence of a failure.
    pub result: Result<Value, String>,
}

impl Turn {
    pub fn of(request: &Request) -> Self {
        let is_answer = |message: &Message| {
            message.role == "assistant" && blocks(&message.content, "tool_use").next().is_none()
        };
        let answered = request.messages.iter().rposition(is_answer).map_or(0, |last| last + 1);
        let (earlier, current) = request.messages.split_at(answered);
        let all = |kind| current.iter().flat_map(move |message| blocks(&message.content, kind));
        let call = |tool_use: &Value| {
            let result =
                all("tool_result").find(|result| result["tool_use_id"] == tool_use["id"])?;
            let text = texts(&result["content"]).concat();
            let json = serde_json::from_str(&text).ok().filter(|_| result["is_error"] != true);
            Some(Call {
                tool: tool_use["name"].as_str()?.to_owned(),
                input: tool_use["input"].clone(),
                result: json.ok_or(text),
            })
        };
        let exchange = |messages: &[Message]| Exchange {
            question: customer_texts(messages).join("\n"),
            answer: messages
                .last()
                .map(|answer| texts(&answer.content).join("\n"))
                .unwrap_or_default(),
        };
        let tools = request.tools.iter().filter(|_| request.tool_choice["type"] != "none");
        Self {
            system: texts(&request.system).join("\n"),
            earlier: earlier.split_inclusive(is_answer).map(exchange).collect(),
            question: customer_texts(current).join("\n"),
            calls: all("tool_use").filter_map(call).collect(),
            callable: tools.filter_map(|tool| tool["name"].as_str().map(str::to_owned)).collect(),
        }
    }

    pub fn can_call(&self, tool: &str) -> bool {
        self.callable.iter().any(|name| name == tool)
    }

    pub fn calls_of(&self, tool: &'static str) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(move |call| call.tool == tool)
    }

    /// The question, then the customer's earlier messages from the newest back.
    pub fn newest_first(&self) -> impl Iterator<Item = &str> {
        let earlier = self.earlier.iter().rev().map(|exchange| &exchange.question);
        [&self.question].into_iter().chain(earlier).map(String::as_str)
    }

    /// The latest exchanges, as far back as each answer holds one of `phrases`.
    pub fn answered_with(&self, phrases: &[Phrase]) -> &[Exchange] {
        let is_other =
            |exchange: &Exchange| !phrases.iter().any(|phrase| phrase.is_in(&exchange.answer));
        &self.earlier[self.earlier.iter().rposition(is_other).map_or(0, |other| other + 1)..]
    }
}

fn customer_texts(messages: &[Message]) -> Vec<String> {
    let written = messages.iter().filter(|message| message.role == "user");
    let texts = written.flat_map(|message| texts(&message.content));
    texts
        .filter(|text| !text.starts_with("[Now: ") && !text.starts_with("[Sent "))
        .map(str::to_owned)
        .collect()
}

/// Content is a string or a list of blocks.
fn texts(content: &Value) -> Vec<&str> {
    let in_blocks = blocks(content, "text").filter_map(|block| block["text"].as_str());
    content.as_str().into_iter().chain(in_blocks).collect()
}

fn blocks<'a>(content: &'a Value, kind: &'static str) -> impl Iterator<Item = &'a Value> {
    content.as_array().into_iter().flatten().filter(move |block| block["type"] == kind)
}
