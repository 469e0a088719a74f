//! Writing a dialogue as the API's `messages`.

use std::borrow::Cow;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::Serialize;
use serde_json::Value;

use super::{Dialogue, Media, Place, Role, ToolResult, ToolRound, ToolUse, dialogue::Entry};
use crate::domain::text::without_brackets;

/// The model that messages are written for.
#[derive(Clone, Copy)]
pub(super) struct Reader {
    pub place: Place,
    /// Whether it accepts calls that no model made.
    pub takes_look_ahead: bool,
    /// Whether the request has tools. Without them, every round is told as text.
    pub has_tools: bool,
}

/// They start with the user and alternate between the roles, as the API requires.
#[derive(Default, Serialize)]
pub(super) struct Messages<'a>(Vec<Message<'a>>);

#[derive(Serialize)]
struct Message<'a> {
    role: Role,
    content: Vec<Block<'a>>,
}

impl<'a> Messages<'a> {
    pub fn new(dialogue: &'a Dialogue, reader: Reader) -> Self {
        let mut messages = Self::default();
        for (entry, count) in dialogue.entries.iter().zip(1..) {
            match entry {
                Entry::Text(role, text) if count == dialogue.cached => {
                    let block =
                        Block::Text { text: text.into(), cache_control: Some(Cache::Ephemeral) };
                    messages.add(*role, [block])
                }
                Entry::Text(role, text) => messages.add(*role, [Block::text(text)]),
                Entry::Media(media) => messages.add(Role::User, [media.into()]),
                Entry::Round(round) => messages.add_round(round, reader),
            }
        }
        messages
    }

    /// A round that the reader would refuse or drop is told as text: another model's, or look-ahead's for some servers.
    fn add_round(&mut self, round: &'a ToolRound, reader: Reader) {
        let pairs = round.calls.iter().zip(&round.results);
        match &round.response {
            Some(response) if reader.has_tools && response.by == reader.place => {
                self.add(Role::Assistant, response.blocks.iter().map(Block::Verbatim))
            }
            None if reader.has_tools && reader.takes_look_ahead => {
                self.add(Role::Assistant, round.calls.iter().map(Block::from))
            }
            _ => return self.add(Role::User, pairs.map(Block::told_result)),
        }
        self.add(Role::User, pairs.map(Block::result));
    }

    fn add(&mut self, role: Role, blocks: impl IntoIterator<Item = Block<'a>>) {
        if self.0.is_empty() && role == Role::Assistant {
            let content = vec![Block::text(super::EARLIER_NOT_SHOWN)];
            self.0.push(Message { role: Role::User, content });
        }
        match self.0.last_mut() {
            Some(last) if last.role == role => last.content.extend(blocks),
            _ => self.0.push(Message { role, content: blocks.into_iter().collect() }),
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block<'a> {
    Text {
        text: Cow<'a, str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        cache_control: Option<Cache>,
    },
    Image {
        source: Source,
    },
    Document {
        source: Source,
    },
    ToolUse {
        id: &'a str,
        name: &'a str,
        input: &'a Value,
    },
    ToolResult {
        tool_use_id: &'a str,
        content: &'a str,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        is_error: bool,
    },
    #[serde(untagged)]
    Verbatim(&'a Value),
}

/// For the default of five minutes. A chat's next message mostly comes sooner, and a longer time costs more.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Cache {
    Ephemeral,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "base64")]
struct Source {
    media_type: &'static str,
    data: String,
}

impl Source {
    fn new(media_type: &'static str, bytes: &[u8]) -> Self {
        Self { media_type, data: STANDARD.encode(bytes) }
    }
}

impl<'a> Block<'a> {
    fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text { text: text.into(), cache_control: None }
    }

    fn result((call, result): (&'a ToolUse, &'a ToolResult)) -> Self {
        Self::ToolResult { tool_use_id: &call.id, content: &result.text, is_error: result.is_error }
    }

    fn told_result((call, result): (&ToolUse, &ToolResult)) -> Self {
        let outcome = if result.is_error { "failed with" } else { "gave" };
        let note = format!("The tool call {} {} {outcome}: {}", call.name, call.input, result.text);
        Self::text(format!("[{}]", without_brackets(&note)))
    }
}

impl<'a> From<&'a ToolUse> for Block<'a> {
    fn from(ToolUse { id, name, input }: &'a ToolUse) -> Self {
        Self::ToolUse { id, name, input }
    }
}

impl From<&Media> for Block<'_> {
    fn from(media: &Media) -> Self {
        match media {
            Media::Jpeg(bytes) => Self::Image { source: Source::new("image/jpeg", bytes) },
            Media::Pdf(bytes) => Self::Document { source: Source::new("application/pdf", bytes) },
        }
    }
}
