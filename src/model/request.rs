//! Writing a request in the API's JSON.

use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde::Serialize;
use serde_json::{
    Value, json,
    value::{RawValue, to_raw_value},
};
use tokio::time::Instant;

use super::{
    Dialogue, catalogue,
    messages::{Messages, Reader},
};
use crate::config::ModelServer;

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

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub prefix: &'a Prefix,
    pub dialogue: &'a Dialogue,
    pub max_tokens: u32,
    pub may_use_tools: bool,
    /// For the call and its retries together.
    pub deadline: Instant,
}

impl Request<'_> {
    pub(super) fn to_json(self, server: &ModelServer, reader: Reader) -> String {
        let body = Body {
            model: &server.name,
            max_tokens: self.max_tokens,
            system: &self.prefix.system,
            tools: reader.has_tools.then_some(&self.prefix.tools),
            messages: Messages::new(self.dialogue, reader),
            tool_choice: (reader.has_tools && !self.may_use_tools)
                .then(|| json!({ "type": "none" })),
            output_config: catalogue::accepts_effort(server).then(|| json!({ "effort": "low" })),
        };
        serde_json::to_string(&body).expect("a request is plain data")
    }
}

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    max_tokens: u32,
    system: &'a RawValue,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<&'a RawValue>,
    messages: Messages<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_choice: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_config: Option<Value>,
}
