//! Writing a request in the API's JSON.

use base64::{Engine, engine::general_purpose::STANDARD};
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde::Serialize;
use serde_json::{
    Value, json,
    value::{RawValue, to_raw_value},
};
use tokio::time::Instant;

use super::{
    Block, Dialogue, Media, Role, ToolResult, ToolUse, catalogue,
    dialogue::{Message, Verbatim},
};

/// A tool as the model is told of it.
#[derive(Serialize)]
pub struct ToolSpec {
    pub name: &'static str,
    description: &'static str,
    input_schema: Value,
    strict: bool,
}

impl ToolSpec {
    pub fn new<Input: JsonSchema>(
        name: &'static str,
        description: &'static str,
        strict: bool,
    ) -> Self {
        Self { name, description, input_schema: strict_schema::<Input>(), strict }
    }
}

/// The input's schema, without the keywords that a strict tool may not have.
fn strict_schema<T: JsonSchema>() -> Value {
    let strict = RecursiveTransform(|schema: &mut Schema| {
        for keyword in ["$schema", "title", "format", "minimum", "maximum", "default"] {
            schema.remove(keyword);
        }
    });
    let settings = SchemaSettings::default()
        .with(|settings| settings.inline_subschemas = true)
        .with_transform(strict);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// The system prompt and tools, which every request starts with. They are encoded once.
pub struct Prefix {
    system: Box<RawValue>,
    tools: Box<RawValue>,
}

impl Prefix {
    pub fn new(system: &str, tools: &[&ToolSpec]) -> Self {
        // A small shop's customers are often more than five minutes apart, so the cache is kept for an hour.
        let system = json!([{ "type": "text", "text": system, "cache_control": { "type": "ephemeral", "ttl": "1h" } }]);
        let encode = |value: Value| to_raw_value(&value).expect("a prompt is plain data");
        Self { system: encode(system), tools: encode(json!(tools)) }
    }
}

pub struct Request<'a> {
    pub prefix: &'a Prefix,
    pub dialogue: &'a Dialogue,
    pub max_tokens: u32,
    pub may_use_tools: bool,
    /// For the call and its retries together.
    pub deadline: Instant,
}

impl Request<'_> {
    pub(super) fn to_json(&self, model: &str) -> String {
        let body = Body {
            model,
            max_tokens: self.max_tokens,
            system: &self.prefix.system,
            tools: &self.prefix.tools,
            messages: self.dialogue.messages.iter().map(WireMessage::from).collect(),
            tool_choice: (!self.may_use_tools).then(|| json!({ "type": "none" })),
            output_config: catalogue::accepts_effort(model).then(|| json!({ "effort": "low" })),
        };
        serde_json::to_string(&body).expect("a request is plain data")
    }
}

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    max_tokens: u32,
    system: &'a RawValue,
    tools: &'a RawValue,
    messages: Vec<WireMessage<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_choice: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_config: Option<Value>,
}

#[derive(Serialize)]
struct WireMessage<'a> {
    role: &'static str,
    content: Vec<WireBlock<'a>>,
}

impl<'a> From<&'a Message> for WireMessage<'a> {
    fn from(message: &'a Message) -> Self {
        let role = match message.role {
            Role::User => "user",
            Role::Assistant => "assistant",
        };
        Self { role, content: message.blocks.iter().map(WireBlock::from).collect() }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum WireBlock<'a> {
    Text {
        text: &'a str,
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

impl<'a> From<&'a Block> for WireBlock<'a> {
    fn from(block: &'a Block) -> Self {
        match block {
            Block::Text(text) => Self::Text { text },
            Block::Media(Media::Jpeg(bytes)) => {
                Self::Image { source: Source::new("image/jpeg", bytes) }
            }
            Block::Media(Media::Pdf(bytes)) => {
                Self::Document { source: Source::new("application/pdf", bytes) }
            }
            Block::ToolUse(ToolUse { id, name, input }) => Self::ToolUse { id, name, input },
            Block::ToolResult(ToolResult { id, text, is_error }) => {
                Self::ToolResult { tool_use_id: id, content: text, is_error: *is_error }
            }
            Block::Verbatim(Verbatim(json)) => Self::Verbatim(json),
        }
    }
}
