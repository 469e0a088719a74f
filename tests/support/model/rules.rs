//! What the real Messages API answers with a 400.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{
    media,
    turn::{blocks, blocks_of, is_finished_answer, list, text_of},
};

pub const MODELS: [&str; 8] = [
    "claude-sonnet-5-6",
    "claude-opus-5-6",
    "claude-fable-5-2",
    "claude-haiku-5-5",
    "claude-sonnet-5-5",
    "claude-opus-5-5",
    "claude-fable-5-1",
    "claude-haiku-4-5",
];

/// Starts the id of a call that came with thinking, which must go back with it.
pub const THOUGHT_OUT_CALL: &str = "toolu_thought";

pub fn check(request: &Value) -> Result<()> {
    check_options(request)?;
    check_tools(list(&request["tools"]))?;
    for block in blocks(&request["system"]) {
        ensure!(block["type"] == "text", "system takes only text");
        check_block(&block).context("system")?;
    }
    let messages = list(&request["messages"]);
    ensure!(messages.first().is_some_and(|first| first["role"] == "user"), "a user must begin");
    ensure!(
        messages.last().is_some_and(|last| last["role"] != "assistant") || !thinks(request),
        "this model takes no prefill"
    );
    for index in 0..messages.len() {
        if let Err(why) = check_message(request, index) {
            bail!("messages.{index}: {why}");
        }
    }
    let mut ids = HashSet::new();
    for call in messages.iter().flat_map(|message| blocks_of(message, "tool_use")) {
        ensure!(is_name(&call["id"]) && ids.insert(&call["id"]), "bad or repeated tool_use id");
    }
    check_cache_marks(request)
}

/// All but Haiku 4.5 think by default, and take an effort.
pub fn thinks(request: &Value) -> bool {
    !model(request).contains("haiku-4-5")
}

/// Binds thinking to the tools, the system prompt and the first `count` messages.
pub fn signature(request: &Value, count: usize) -> String {
    let mut hash = Sha256::new();
    for mut block in prompt(request, count).filter(|block| block["type"] != "thinking") {
        block.as_object_mut().map(|fields| fields.remove("cache_control"));
        block.sort_all_objects();
        hash.update(block.to_string());
    }
    hex::encode(hash.finalize())
}

fn model(request: &Value) -> &str {
    request["model"].as_str().unwrap_or_default()
}

/// Tools, system prompt and the first `count` messages, block by block.
fn prompt(request: &Value, count: usize) -> impl Iterator<Item = Value> {
    let said = list(&request["messages"])[..count].iter().flat_map(|m| blocks(&m["content"]));
    list(&request["tools"]).iter().cloned().chain(blocks(&request["system"])).chain(said)
}

fn check_options(request: &Value) -> Result<()> {
    only_fields(
        request,
        "model max_tokens messages system tools tool_choice output_config thinking metadata \
         cache_control stop_sequences",
    )?;
    let model = model(request);
    ensure!(!model.is_empty(), "model is required");
    let max_tokens = request["max_tokens"].as_u64().unwrap_or(0);
    ensure!((1..=21_333).contains(&max_tokens), "max_tokens is missing, or needs streaming");
    if let Some(effort) = request["output_config"]["effort"].as_str() {
        ensure!(thinks(request), "{model} takes no effort");
        ensure!(is_one_of(effort, "low medium high xhigh max"), "unknown effort");
    }
    match request["tool_choice"]["type"].as_str() {
        None | Some("auto" | "none") => {}
        Some("any" | "tool") if model.contains("haiku") => {}
        Some(choice) => bail!("{model} takes no tool_choice {choice}"),
    }
    let accepted = match request["thinking"]["type"].as_str() {
        None => true,
        Some("adaptive") => thinks(request),
        Some("enabled") => !thinks(request),
        Some("disabled") => model.contains("haiku"),
        Some("between_tools") => model.contains("sonnet-5-5"),
        Some(_) => false,
    };
    ensure!(accepted, "{model} takes no thinking {}", request["thinking"]);
    Ok(())
}

fn check_tools(tools: &[Value]) -> Result<()> {
    let mut names = HashSet::new();
    for tool in tools {
        only_fields(tool, "name description input_schema strict cache_control")?;
        ensure!(is_name(&tool["name"]) && names.insert(&tool["name"]), "bad or repeated tool name");
        let schema = &tool["input_schema"];
        let combined = ["anyOf", "oneOf", "allOf"].iter().any(|word| schema.get(word).is_some());
        ensure!(schema["type"] == "object" && !combined, "a tool's input must be a plain object");
    }
    let strict: Vec<_> = tools.iter().filter(|tool| tool["strict"] == true).collect();
    let mut optional = 0;
    for tool in &strict {
        optional += check_strict(&tool["input_schema"])?;
    }
    ensure!(strict.len() <= 20 && optional <= 24, "too many strict tools or optional parameters");
    Ok(())
}

/// Returns the number of optional parameters.
fn check_strict(schema: &Value) -> Result<usize> {
    only_fields(
        schema,
        "type title description properties required additionalProperties items enum const anyOf \
         $ref $defs default pattern minItems format",
    )?;
    ensure!(schema["minItems"].as_u64().unwrap_or(0) <= 1, "minItems must be 0 or 1");
    ensure!(schema.get("anyOf").and(schema.get("type")).is_none(), "anyOf takes no type");
    ensure!(
        schema["type"] != "object" || schema["additionalProperties"] == false,
        "a strict object needs additionalProperties: false"
    );
    let properties = || schema["properties"].as_object().into_iter().flat_map(|all| all.values());
    let mut optional = properties().count().saturating_sub(list(&schema["required"]).len());
    for inner in properties().chain(schema.get("items")).chain(list(&schema["anyOf"])) {
        optional += check_strict(inner)?;
    }
    Ok(optional)
}

fn check_message(request: &Value, index: usize) -> Result<()> {
    let messages = list(&request["messages"]);
    let (message, previous) = (&messages[index], messages[..index].last().unwrap_or(&Value::Null));
    only_fields(message, "role content")?;
    match message["role"].as_str() {
        Some("user" | "assistant") => {}
        Some("system") if thinks(request) && previous["role"] == "user" => {}
        _ => bail!("role {} is not accepted here", message["role"]),
    }
    let content = blocks(&message["content"]);
    ensure!(content.last().is_some_and(|last| last["type"] != "thinking"), "nothing is said");
    content.iter().try_for_each(check_block)?;

    let asked: HashSet<_> = blocks_of(previous, "tool_use").map(|call| &call["id"]).collect();
    let leading = content.iter().take_while(|block| block["type"] == "tool_result");
    let answered: HashSet<_> = leading.map(|result| &result["tool_use_id"]).collect();
    ensure!(
        asked == answered && blocks_of(message, "tool_result").count() == asked.len(),
        "a message must begin with one result for each call of the message before it"
    );

    for thinking in blocks_of(message, "thinking") {
        ensure!(
            thinking["signature"] == signature(request, index) && thinking["thinking"] == "",
            "The block is bound to a different conversation"
        );
    }
    let came_with_thinking = blocks_of(message, "tool_use")
        .any(|call| call["id"].as_str().is_some_and(|id| id.starts_with(THOUGHT_OUT_CALL)));
    let finished = messages[index..].iter().any(is_finished_answer);
    ensure!(
        !came_with_thinking || finished || content[0]["type"] == "thinking",
        "the thinking of an open tool round must go back"
    );
    Ok(())
}

fn check_block(block: &Value) -> Result<()> {
    let blank = |content: &Value| text_of(content).trim().is_empty();
    let fields = match block["type"].as_str().unwrap_or_default() {
        "text" if blank(&block["text"]) => bail!("a text block is blank"),
        "text" => "type text citations cache_control",
        "thinking" => "type thinking signature",
        "redacted_thinking" => "type data",
        "image" => media::check_image(&block["source"]).map(|()| "type source cache_control")?,
        "document" => media::check_document(&block["source"])
            .map(|()| "type source title context citations cache_control")?,
        "tool_use" if !block["input"].is_object() => bail!("a call's input must be an object"),
        "tool_use" => "type id name input caller cache_control",
        "tool_result" if block["is_error"] == true && blank(&block["content"]) => {
            bail!("an error result needs text")
        }
        "tool_result" => "type tool_use_id content is_error cache_control",
        other => bail!("unknown block type {other:?}"),
    };
    only_fields(block, fields)
}

fn check_cache_marks(request: &Value) -> Result<()> {
    let lasts_an_hour: Vec<bool> = prompt(request, list(&request["messages"]).len())
        .filter_map(|block| block.get("cache_control").cloned())
        .chain(request.get("cache_control").cloned())
        .map(|mark| mark["ttl"] == "1h")
        .collect();
    ensure!(lasts_an_hour.len() <= 4, "at most four cache marks");
    ensure!(lasts_an_hour.is_sorted_by(|a, b| a >= b), "1h cache marks must come before 5m ones");
    Ok(())
}

pub(super) fn only_fields(value: &Value, allowed: &str) -> Result<()> {
    for field in value.as_object().context("expected an object")?.keys() {
        ensure!(is_one_of(field, allowed), "{field} is not accepted here");
    }
    Ok(())
}

fn is_one_of(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|candidate| candidate == word)
}

fn is_name(value: &Value) -> bool {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    value.as_str().is_some_and(|name| (1..=128).contains(&name.len()) && name.bytes().all(plain))
}
