//! What a Messages request says about the turn under way.

use serde::Deserialize;
use serde_json::Value;

/// Starts the block of notes that follows the customer's last message.
const NOTES: &str = "[Now: ";
/// Starts the note that comes before a comment.
const COMMENT: &str = "[Commented under the post ";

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
    /// The customer's messages that have been answered, oldest first.
    earlier: Vec<String>,
    /// What the customer has written since the last answer.
    pub question: String,
    /// A photo came with the question.
    pub has_photo: bool,
    /// The words of the post, if the question is a comment under one.
    pub post: Option<String>,
    /// The calls made for this question so far, look-ahead included.
    pub calls: Vec<Call>,
    callable: Vec<String>,
    /// The time, today's note, the stock, and the chat's open orders, waiting requests and draft, each in square brackets.
    notes: String,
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
        let notes = all("text").filter_map(|block| block["text"].as_str());
        let notes = notes.filter(|text| text.starts_with(NOTES)).last().unwrap_or_default();
        let tools = request.tools.iter().filter(|_| request.tool_choice["type"] != "none");
        Self {
            system: texts(&request.system).join("\n"),
            earlier: customer_texts(earlier),
            question: customer_texts(current).join("\n"),
            has_photo: all("image").next().is_some(),
            post: all("text").find_map(|block| post_in(block["text"].as_str()?)),
            calls: all("tool_use").filter_map(call).collect(),
            notes: notes.to_owned(),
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
        [&self.question].into_iter().chain(self.earlier.iter().rev()).map(String::as_str)
    }

    /// The owner's note for today. Empty if there is none.
    pub fn todays_note(&self) -> &str {
        section(&self.notes, "today").trim()
    }

    /// Takes an option's name, or a product's with that of its variant.
    pub fn is_sold_out(&self, name: &str) -> bool {
        self.notes_after("Sold out: ").flat_map(|names| names.split("; ")).any(|it| it == name)
    }

    pub fn newest_open_order(&self) -> Option<&str> {
        self.notes_after("This chat's order ").last()?.split(' ').next()
    }

    /// Whether a summary of any kind is still unconfirmed.
    pub fn has_summary(&self) -> bool {
        self.summary().is_some()
    }

    /// The lines of a new order that the customer has not confirmed.
    pub fn draft(&self) -> Option<&str> {
        Some(self.summary()?.split_once("\nYour order:\n")?.1)
    }

    fn summary(&self) -> Option<&str> {
        self.notes_after("The customer has NOT confirmed").next()
    }

    /// The rest of each note that starts with `opening`.
    fn notes_after(&self, opening: &'static str) -> impl Iterator<Item = &str> {
        let notes = self.notes.trim_end_matches(']').split("]\n[");
        notes.filter_map(move |note| note.strip_prefix(opening))
    }
}

/// The text of the last `<tag>`: the rules above it may mention the tag by name.
pub fn section<'a>(text: &'a str, tag: &str) -> &'a str {
    let before_end = text.rsplit_once(&format!("</{tag}>")).map_or("", |(before, _)| before);
    before_end.rsplit_once(&format!("<{tag}>")).map_or("", |(_, inside)| inside)
}

fn post_in(text: &str) -> Option<String> {
    Some(text.strip_prefix(COMMENT)?.split_once("] ")?.0.to_owned())
}

/// Without the system's notes, which come before a message's text.
fn customer_texts(messages: &[Message]) -> Vec<String> {
    let written = messages.iter().filter(|message| message.role == "user");
    let texts = written.flat_map(|message| texts(&message.content));
    texts
        .filter(|text| !text.starts_with(NOTES) && !text.starts_with("[Sent "))
        .map(|text| text.rsplit("] ").next().unwrap_or(text).to_owned())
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
