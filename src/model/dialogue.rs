//! A conversation with the model, as plain blocks. `request` turns it into the API's JSON.

use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    User,
    Assistant,
}

pub enum Block {
    Text(String),
    Media(Media),
    ToolUse(ToolUse),
    ToolResult(ToolResult),
    Verbatim(Verbatim),
}

/// A file for the model to look at.
pub enum Media {
    Jpeg(Vec<u8>),
    Pdf(Vec<u8>),
}

/// A call of a tool. `input` follows the tool's own schema.
#[derive(Clone)]
pub struct ToolUse {
    pub id: String,
    pub name: String,
    pub input: Value,
}

impl ToolUse {
    /// A call that code makes on the model's behalf. `number` must be unique in its dialogue.
    pub fn synthetic(number: usize, name: &str, input: Value) -> Self {
        Self { id: format!("toolu_{number}"), name: name.to_owned(), input }
    }
}

pub struct ToolResult {
    /// The id of the [`ToolUse`] that this answers.
    pub id: String,
    pub text: String,
    pub is_error: bool,
}

/// A block of a response, unreadable outside `model`. It goes back unchanged, since thinking is signed.
pub struct Verbatim(pub(super) Value);

pub(super) struct Message {
    pub role: Role,
    pub blocks: Vec<Block>,
}

/// Messages that alternate between the roles, start with the user and hold no blank text, as the API requires.
#[derive(Default)]
pub struct Dialogue {
    pub(super) messages: Vec<Message>,
}

impl Dialogue {
    pub fn say(&mut self, role: Role, text: &str) {
        self.extend(role, vec![Block::Text(text.to_owned())]);
    }

    /// Adds a file from the user.
    pub fn show(&mut self, media: Media) {
        self.extend(Role::User, vec![Block::Media(media)]);
    }

    /// Adds the assistant's blocks, which hold its calls, and then all their results in one message.
    pub fn add_tool_round(&mut self, blocks: Vec<Block>, results: Vec<ToolResult>) {
        self.extend(Role::Assistant, blocks);
        self.extend(Role::User, results.into_iter().map(Block::ToolResult).collect());
    }

    pub(super) fn extend(&mut self, role: Role, mut blocks: Vec<Block>) {
        blocks.retain(|block| !matches!(block, Block::Text(text) if text.trim().is_empty()));
        if blocks.is_empty() {
            return;
        }
        if self.messages.is_empty() && role == Role::Assistant {
            self.say(Role::User, "[Earlier messages are not shown]");
        }
        match self.messages.last_mut() {
            Some(last) if last.role == role => last.blocks.append(&mut blocks),
            _ => self.messages.push(Message { role, blocks }),
        }
    }
}
