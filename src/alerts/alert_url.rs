//! Posting to `ALERT_URL`, in the format that its receiver takes.

use std::time::Duration;

use jiff::Timestamp;
use reqwest::Url;
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};

use crate::{channel, crypto::body_signature, domain::Reason, http};

const TIMEOUT: Duration = Duration::from_secs(10);
/// Discord's flag for a message without link previews.
const SUPPRESS_EMBEDS: u32 = 1 << 2;
/// Fits Discord's 2,000 characters, and so Google Chat too.
const MAX_TEXT_BYTES: usize = 1999;

enum Format {
    /// The documented event, whole.
    Event,
    /// Needs `content`, of 2,000 characters at most.
    Discord,
    /// Refuses any field that it does not know.
    GoogleChat,
}

/// Posts an event that has a `text`. A team chat that refuses the event gets that text alone.
pub async fn post(
    http: &reqwest::Client,
    (url, secret): &(SecretString, SecretString),
    event: Value,
) -> Result<(), Reason> {
    for body in Format::of(url.expose_secret()).bodies(event) {
        let body = body.to_string();
        let request = http
            .post(url.expose_secret())
            .timeout(TIMEOUT)
            .header("content-type", "application/json")
            .header("x-shopbot-signature", body_signature(secret, &body));
        let sent = request.body(body).send().await;
        let status = sent.map_err(|error| Reason::Text(http::cause(error)))?.status();
        if !status.is_success() {
            return Err(Reason::AlertUrlAnswered { status: status.to_string() });
        }
    }
    Ok(())
}

impl Format {
    /// Recognises the receiver by the URL's path, which works for each of a service's hosts and behind a relay.
    fn of(url: &str) -> Self {
        let Ok(url) = Url::parse(url) else { return Self::Event };
        let has = |name| url.query_pairs().any(|(key, _)| key == name);
        let is_snowflake = |id: &str| id.len() >= 17 && id.parse::<u64>().is_ok();
        match url.path().trim_matches('/').split('/').collect::<Vec<_>>()[..] {
            ["api", .., "webhooks", id, _token] if is_snowflake(id) => Self::Discord,
            ["v1", "spaces", _, "messages"] if has("key") && has("token") => Self::GoogleChat,
            _ => Self::Event,
        }
    }

    fn bodies(self, mut event: Value) -> Vec<Value> {
        let message: fn(String) -> Value = match self {
            Self::Event => {
                event["time"] = json!(Timestamp::now());
                return vec![event];
            }
            Self::Discord => {
                |text| json!({ "content": text, "allowed_mentions": { "parse": [] }, "flags": SUPPRESS_EMBEDS })
            }
            // `<users/all>` would ping everyone, and Google Chat has no escape for it.
            Self::GoogleChat => |text| json!({ "text": text.replace('<', "‹").replace('>', "›") }),
        };
        let parts =
            channel::split_within(event["text"].as_str().unwrap_or_default(), MAX_TEXT_BYTES);
        parts.into_iter().map(|part| message(part.text)).collect()
    }
}
