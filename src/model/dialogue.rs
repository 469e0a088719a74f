//! The messages of a request, kept in a shape that the API accepts.

use serde::Serialize;
use serde_json::{Value, json};

#[derive(Clone, Serialize)]
pub struct ToolSpec {
    pub name: &'static str,
    pub description: &'static str,
    pub input_schema: Value,
    pub strict: bool,
}

#[derive(Clone)]
pub struct ToolUse {
    pub id: String,
    pub name: String,
    pub input: Value,
}

pub struct ToolResult {
    pub id: String,
    pub text: String,
    pub is_error: bool,
}

/// A response's content. It goes back unchanged, since its thinking is signed.
pub struct Said(pub(super) Vec<Value>);

impl Said {
    /// Calls that code made on the model's behalf.
    pub fn calls(calls: &[ToolUse]) -> Self {
        let block = |call: &ToolUse| json!({ "type": "tool_use", "id": call.id, "name": call.name, "input": call.input });
        Self(calls.iter().map(block).collect())
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    Assistant,
}

#[derive(Serialize)]
struct Message {
    role: Role,
    content: Vec<Value>,
}

#[derive(Default, Serialize)]
pub struct Dialogue(Vec<Message>);

impl Dialogue {
    pub fn say(&mut self, role: Role, text: &str) {
        self.extend(role, vec![json!({ "type": "text", "text": text })]);
    }

    /// Adds what the model said and, in one message, the results of all its calls.
    pub fn round(&mut self, said: Said, results: Vec<ToolResult>) {
        let block = |ToolResult { id, text, is_error }| match is_error {
            true => {
                json!({ "type": "tool_result", "tool_use_id": id, "content": text, "is_error": true })
            }
            false => json!({ "type": "tool_result", "tool_use_id": id, "content": text }),
        };
        self.extend(Role::Assistant, said.0);
        self.extend(Role::User, results.into_iter().map(block).collect());
    }

    /// The API refuses blank text, empty messages and a first message that is not the user's.
    fn extend(&mut self, role: Role, mut blocks: Vec<Value>) {
        blocks.retain(|block| {
            block["type"] != "text"
                || block["text"].as_str().is_some_and(|text| !text.trim().is_empty())
        });
        if blocks.is_empty() {
            return;
        }
        if self.0.is_empty() && role == Role::Assistant {
            self.say(Role::User, "[Earlier messages are not shown]");
        }
        match self.0.last_mut() {
            Some(last) if last.role == role => last.content.append(&mut blocks),
            _ => self.0.push(Message { role, content: blocks }),
        }
    }
}
