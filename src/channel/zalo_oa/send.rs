//! Replies from an OA. Its errors come as HTTP 200 with a negative code.

use jiff::{SignedDuration, Timestamp};
use reqwest::{Method, RequestBuilder};
use serde::Deserialize;
use serde_json::json;

use super::{ANONYMOUS_SEPARATOR, ZaloOa};
use crate::{
    channel::{
        Failure, SendError, Sent,
        exchange::{self, Answer, named_wait},
        wire::{Scalar, or_default},
    },
    crypto::appsecret_proof,
    domain::{Part, Reason},
};

/// How long before it expires a token is renewed, which leaves the hourly upkeep a few tries.
const RENEW_AHEAD: SignedDuration = SignedDuration::from_hours(3);
/// Zalo's error codes for an access token that must be refreshed.
const TOKEN_INVALID: i64 = -216;
const TOKEN_EXPIRED: i64 = -220;

#[derive(Default, Deserialize)]
#[serde(default)]
struct ApiResponse {
    error: Scalar,
    #[serde(deserialize_with = "or_default")]
    data: Receipt,
}

#[derive(Default, Deserialize)]
struct Receipt {
    message_id: Scalar,
}

impl ZaloOa {
    pub async fn send_part(&self, to: &str, part: &Part) -> Result<Sent, SendError> {
        let Some(token) = self.tokens.good_for(SignedDuration::ZERO).await? else {
            return Err(self.refresh_instead().await);
        };
        let answer = self.post(&token, to, part).await?;
        let outcome: ApiResponse = answer.json();
        match outcome.error.number().ok_or_else(|| answer.unexplained())? {
            0 => {
                self.tokens.note_accepted();
                Ok(Sent { message_id: outcome.data.message_id.filled() })
            }
            TOKEN_INVALID | TOKEN_EXPIRED => {
                self.tokens.note_rejected(token);
                Err(self.refresh_instead().await)
            }
            code => Err(refusal(code, &answer)),
        }
    }

    pub async fn fetch_name(&self, user: &str) -> Option<String> {
        let token = self.tokens.good_for(SignedDuration::ZERO).await.ok()??;
        let request = self
            .request(Method::GET, "v3.0/oa/user/detail", &token)
            .query(&[("data", json!({ "user_id": user }).to_string())]);
        let profile: serde_json::Value = exchange::call("Zalo OA", request).await.ok()?.json();
        profile["data"]["display_name"].as_str().map(str::to_owned)
    }

    /// Asks Zalo about the OA, which shows whether it takes the token.
    pub async fn check_token(&self) -> Result<(), SendError> {
        self.renew_token_early().await?;
        let Some(token) = self.tokens.good_for(SignedDuration::ZERO).await? else {
            return self.ensure_token().await;
        };
        let request = self.request(Method::GET, "v2.0/oa/getoa", &token);
        let answer = exchange::call("Zalo OA", request).await?;
        match answer.json::<ApiResponse>().error.number().ok_or_else(|| answer.unexplained())? {
            // An app may send messages without the permission to read the OA's details.
            0 | -212 | -223 => Ok(()),
            TOKEN_INVALID | TOKEN_EXPIRED => {
                self.tokens.note_rejected(token);
                self.ensure_token().await
            }
            code => Err(refusal(code, &answer)),
        }
    }

    pub async fn ensure_token(&self) -> Result<(), SendError> {
        self.tokens.ensure(SignedDuration::ZERO).await
    }

    pub async fn renew_token_early(&self) -> Result<(), SendError> {
        self.tokens.ensure(RENEW_AHEAD).await
    }

    /// Renews the token and fails the send, since staff may have replied during the refresh.
    async fn refresh_instead(&self) -> SendError {
        let refreshed = || Failure::TokenRefreshed.because(Reason::OaTokenRenewed);
        self.ensure_token().await.err().unwrap_or_else(refreshed)
    }

    async fn post(&self, token: &str, to: &str, part: &Part) -> Result<Answer, SendError> {
        let (path, recipient) = match to.split_once(ANONYMOUS_SEPARATOR) {
            Some((visitor, conversation)) => (
                "v2.0/oa/message",
                json!({ "anonymous_id": visitor, "conversation_id": conversation }),
            ),
            None => ("v3.0/oa/message/cs", json!({ "user_id": to })),
        };
        let message = match &part.picture {
            Some(url) => {
                let media = json!({ "template_type": "media", "elements": [{ "media_type": "image", "url": url }] });
                json!({ "attachment": { "type": "template", "payload": media } })
            }
            None => json!({ "text": part.text }),
        };
        let body = json!({ "recipient": recipient, "message": message });
        exchange::call("Zalo OA", self.request(Method::POST, path, token).json(&body)).await
    }

    fn request(&self, method: Method, path: &str, token: &str) -> RequestBuilder {
        self.http
            .request(method, format!("{}/{path}", self.settings.api_base))
            .header("access_token", token)
            .header("appsecret_proof", appsecret_proof(&self.settings.app_secret, token))
    }
}

fn refusal(code: i64, answer: &Answer) -> SendError {
    let platform = "Zalo OA".to_owned();
    let (kind, cause) = match code {
        -32 => {
            let until_next_minute = 60 - Timestamp::now().as_second().unsigned_abs() % 60;
            (Failure::Wait(named_wait(until_next_minute)), Reason::OaMinuteLimit)
        }
        -200 | -100 => (Failure::Retry, Reason::PassingFault { platform }),
        -230 | -232 | -234 => (Failure::OutsideWindow, Reason::OaNoReplyNow),
        -213 | -217 | -218 | -227 | -244 => {
            (Failure::Final, Reason::PersonUnreachable { platform })
        }
        -211 | -320 | -321 => (Failure::Credentials, Reason::OaOutOfQuota),
        -204 | -205 => (Failure::Credentials, Reason::OaDisabled),
        -209 | -219 => (Failure::Credentials, Reason::OaAppInactive),
        -212 | -223 => (Failure::Credentials, Reason::OaPermissionMissing),
        -221 | -224 | -235 => (Failure::Credentials, Reason::OaNeedsPlan),
        -242 => (
            Failure::Credentials,
            Reason::TokenMismatch { platform, setting: "ZALO_APP_SECRET".to_owned() },
        ),
        _ => answer.by_status(),
    };
    let is_limit =
        matches!(cause, Reason::OaOutOfQuota | Reason::OaPermissionMissing | Reason::OaNeedsPlan);
    SendError { is_limit, ..kind.because(cause.with_code(code)) }
}
