//! A conversation with the model, in no server's format. `request` turns it into the API's JSON.

use serde_json::Value;

use super::Place;

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    Assistant,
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
    pub text: String,
    pub is_error: bool,
}

/// The whole response that made a round's calls, unreadable outside `model`. It goes back unchanged to the model
/// that wrote it, since thinking is signed.
pub struct Verbatim {
    pub(super) by: Place,
    pub(super) blocks: Vec<Value>,
}

/// Calls of tools, with their results in the same order.
pub struct ToolRound {
    /// `None` if code made the calls.
    pub response: Option<Verbatim>,
    pub calls: Vec<ToolUse>,
    pub results: Vec<ToolResult>,
}

pub(super) enum Entry {
    Text(Role, String),
    Media(Media),
    Round(ToolRound),
}

#[derive(Default)]
pub struct Dialogue {
    pub(super) entries: Vec<Entry>,
    /// How many of the entries the server is asked to cache.
    pub(super) cached: usize,
}

impl Dialogue {
    /// Blank text is left out, since the API refuses it.
    pub fn say(&mut self, role: Role, text: &str) {
        if !text.trim().is_empty() {
            self.entries.push(Entry::Text(role, text.to_owned()));
        }
    }

    /// Asks the server to cache all that has been said so far, since the next turn will start with it too.
    pub fn cache_so_far(&mut self) {
        self.cached = self.entries.len();
    }

    /// Adds a file from the user.
    pub fn show(&mut self, media: Media) {
        self.entries.push(Entry::Media(media));
    }

    /// Puts `note` in the place of each file. False if there was none.
    pub fn hide_media(&mut self, note: &str) -> bool {
        let files = self.entries.iter_mut().filter(|entry| matches!(entry, Entry::Media(_)));
        files.map(|file| *file = Entry::Text(Role::User, note.to_owned())).count() > 0
    }

    pub fn add_tool_round(&mut self, round: ToolRound) {
        if !round.calls.is_empty() {
            self.entries.push(Entry::Round(round));
        }
    }

    pub(super) fn has_pdf(&self) -> bool {
        self.entries.iter().any(|it| matches!(it, Entry::Media(Media::Pdf(_))))
    }

    /// Whether it holds an earlier reply.
    pub(super) fn has_history(&self) -> bool {
        self.entries.iter().any(|it| matches!(it, Entry::Text(Role::Assistant, _)))
    }

    pub(super) fn has_look_ahead(&self) -> bool {
        self.entries.iter().any(|it| matches!(it, Entry::Round(ToolRound { response: None, .. })))
    }
}
