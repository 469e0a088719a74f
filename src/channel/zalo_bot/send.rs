//! Calls to the Bot Platform. The token is part of each URL, and errors often come as HTTP 200.

use secrecy::ExposeSecret;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{ZaloBot, ZaloBotSettings};
use crate::{
    channel::{
        Failure, SendError, Sent, exchange,
        wire::{Scalar, or_default},
    },
    domain::{Part, Reason},
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct ApiResponse {
    ok: bool,
    error_code: Scalar,
    #[serde(deserialize_with = "or_default")]
    result: Receipt,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Receipt {
    message_id: Scalar,
    url: Scalar,
    verification: Value,
}

impl ZaloBot {
    pub async fn send_part(&self, to: &str, part: &Part) -> Result<Sent, SendError> {
        let receipt = match &part.picture {
            Some(url) => self.call("sendPhoto", json!({ "chat_id": to, "photo": url })).await?,
            None => self.call("sendMessage", json!({ "chat_id": to, "text": part.text })).await?,
        };
        Ok(Sent { message_id: receipt.message_id.filled() })
    }

    pub async fn show_typing(&self, to: &str) -> Result<(), SendError> {
        self.call("sendChatAction", json!({ "chat_id": to, "action": "typing" })).await.map(drop)
    }

    pub async fn check_token(&self) -> Result<(), SendError> {
        self.call("getMe", json!({})).await.map(drop)
    }

    pub async fn examine_token_and_webhook(&self) -> Result<String, SendError> {
        self.check_token().await?;
        if self.webhook_url().await?.is_none() {
            let advice = "the bot has no webhook; call setWebhook, or connect it in the console, as docs/zalo.md shows";
            return Err(Failure::Credentials.because(Reason::Text(advice.to_owned())));
        }
        Ok("the token is valid and a webhook is set".to_owned())
    }

    /// The bot's webhook address, if one is set. Check the token first: Zalo's answer for a bad token looks the
    /// same as that for no webhook.
    pub async fn webhook_url(&self) -> Result<Option<String>, SendError> {
        match self.call("getWebhookInfo", json!({})).await {
            // The token is good, so a 404 means that no webhook is set.
            Err(error) if error.kind == Failure::Credentials => Ok(None),
            answer => Ok(answer?.url.filled()),
        }
    }

    /// Sets the webhook. False if Zalo could not reach the address, which it saves all the same.
    pub async fn set_webhook(&self, url: &str) -> Result<bool, SendError> {
        let webhook = json!({ "url": url, "secret_token": self.settings.secret.expose_secret() });
        Ok(self.call("setWebhook", webhook).await?.verification["ok"] != false)
    }

    async fn call(&self, method: &str, body: Value) -> Result<Receipt, SendError> {
        let ZaloBotSettings { api_base, token, .. } = &self.settings;
        let url = format!("{api_base}/bot{}/{method}", token.expose_secret());
        let answer = exchange::call("Zalo Bot", self.http.post(url).json(&body)).await?;
        let outcome: ApiResponse = answer.json();
        if outcome.ok {
            return Ok(outcome.result);
        }
        let code = outcome.error_code.number().ok_or_else(|| answer.unexplained())?;
        let (kind, cause) = match code {
            401 | 404 => (Failure::Credentials, Reason::BotTokenRefused),
            408 | 502 | 504 => (Failure::Unknown, Reason::BotTimedOut),
            429 => (Failure::Wait(answer.retry_after()), Reason::BotOutOfQuota),
            // Zalo lists 403 among its own server's errors.
            403 | 500..=599 => {
                (Failure::Retry, Reason::PassingFault { platform: "Zalo Bot".to_owned() })
            }
            _ => answer.by_status(),
        };
        Err(SendError { is_limit: code == 429, ..kind.because(cause.with_code(code)) })
    }
}
