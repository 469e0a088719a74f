//! What the real Messages API asks of an image or a document that is sent as base64.

use anyhow::{Context, Result, bail, ensure};
use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::Value;

use super::rules::only_fields;

const MAX_ENCODED_IMAGE_BYTES: usize = 10_000_000;
const MAX_REQUEST_BYTES: usize = 32_000_000;

pub fn check_image(source: &Value) -> Result<()> {
    let first_bytes: &[u8] = match source["media_type"].as_str() {
        Some("image/jpeg") => b"\xff\xd8\xff",
        Some("image/png") => b"\x89PNG",
        Some("image/gif") => b"GIF8",
        Some("image/webp") => b"RIFF",
        other => bail!("an image cannot be {other:?}"),
    };
    check_data(source, first_bytes, MAX_ENCODED_IMAGE_BYTES)
}

pub fn check_document(source: &Value) -> Result<()> {
    ensure!(source["media_type"] == "application/pdf", "a base64 document must be a PDF");
    check_data(source, b"%PDF-", MAX_REQUEST_BYTES)
}

fn check_data(source: &Value, first_bytes: &[u8], most: usize) -> Result<()> {
    only_fields(source, "type media_type data")?;
    ensure!(source["type"] == "base64", "the fake takes only base64 sources");
    let data = source["data"].as_str().context("data is required")?;
    ensure!(data.len() <= most, "the file is too large");
    let bytes = STANDARD.decode(data).ok().context("data is not base64")?;
    ensure!(bytes.starts_with(first_bytes), "the file is not of its media_type");
    Ok(())
}
