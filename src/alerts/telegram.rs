//! Writing to a Telegram chat, as a Telegram bot.

use std::time::Duration;

use secrecy::ExposeSecret;
use serde_json::{Value, json};

use super::retry::SinkError;
use crate::{channel, config::TelegramSettings, domain::Reason, http};

const TIMEOUT: Duration = Duration::from_secs(10);
/// Telegram takes this many characters, and no character is less than a byte.
const MAX_TEXT_BYTES: usize = 4096;

/// Sends plain text, so that nothing in a product's name is taken for markup.
pub async fn send(
    http: &reqwest::Client,
    TelegramSettings { base_url, token, chat_id }: &TelegramSettings,
    text: &str,
) -> Result<(), SinkError> {
    let token = token.expose_secret();
    for part in channel::split_within(text, MAX_TEXT_BYTES) {
        let message = json!({
            "chat_id": chat_id,
            "text": part.text,
            "link_preview_options": { "is_disabled": true },
        });
        let request = http.post(format!("{base_url}/bot{token}/sendMessage")).timeout(TIMEOUT);
        let sent = request.json(&message).send().await;
        let response = sent.map_err(|error| Reason::Text(http::cause(error)))?;
        let status = response.status();
        let answer: Value = response.json().await.unwrap_or_default();
        if answer["ok"] != true {
            // A relay's answer may quote the address, which holds the token.
            let description = answer["description"].as_str().map(|text| text.replace(token, "…"));
            let answer_text = description.unwrap_or_else(|| status.to_string());
            return Err(SinkError {
                cause: Reason::TelegramAnswered { answer: answer_text },
                retry_after: answer["parameters"]["retry_after"].as_u64().map(Duration::from_secs),
            });
        }
    }
    Ok(())
}
