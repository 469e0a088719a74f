//! Calls to the Graph API: messages, typing, and the Page's subscription.

use std::collections::BTreeSet;

use reqwest::{Method, RequestBuilder};
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde_json::json;

use crate::channel::meta::errors;
use crate::{
    channel::{
        Failure, SendError, Sent,
        exchange::{self, Answer},
        wire::Scalar,
    },
    config::MessengerSettings,
    crypto::appsecret_proof,
    domain::{Button, Part, PartId},
};

pub(super) const GRAPH_VERSION: &str = "v27.0";

/// The webhook fields that `receive` and `policy_notices` read.
pub(super) const FIELDS: [&str; 9] = [
    "messages",
    "message_echoes",
    "message_edits",
    "message_reactions",
    "messaging_postbacks",
    "messaging_referrals",
    "messaging_handovers",
    "messaging_policy_enforcement",
    "standby",
];

pub struct Messenger {
    pub(super) settings: MessengerSettings,
    pub(super) http: reqwest::Client,
    proof: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Receipt {
    recipient_id: Scalar,
    message_id: Scalar,
}

#[derive(Default, Deserialize)]
struct Subscriptions {
    data: Option<Vec<Subscription>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Subscription {
    id: Scalar,
    subscribed_fields: Vec<String>,
}

impl Messenger {
    pub fn new(settings: MessengerSettings, http: reqwest::Client) -> Self {
        let proof = appsecret_proof(&settings.app_secret, settings.page_token.expose_secret());
        Self { settings, http, proof }
    }

    pub async fn send(&self, to: &str, id: &PartId, part: &Part) -> Result<Sent, SendError> {
        let mut message = match &part.picture {
            Some(url) => json!({ "attachment": { "type": "image", "payload": { "url": url } } }),
            None => json!({ "text": part.text }),
        };
        message["metadata"] = id.to_string().into();
        if !part.buttons.is_empty() {
            let quick_reply = |button: &Button| json!({ "content_type": "text", "title": button.title, "payload": button.payload });
            message["quick_replies"] = part.buttons.iter().map(quick_reply).collect();
        }
        let body =
            json!({ "recipient": { "id": to }, "messaging_type": "RESPONSE", "message": message });
        let answer = call(self.request(Method::POST, "messages").json(&body)).await?;
        let Receipt { recipient_id, message_id } = answer.json();
        if recipient_id.is_empty() && message_id.is_empty() {
            return Err(answer.unexplained());
        }
        Ok(Sent { message_id: message_id.filled() })
    }

    pub async fn show_typing(&self, to: &str) -> Result<(), SendError> {
        let body = json!({ "recipient": { "id": to }, "sender_action": "typing_on" });
        call(self.request(Method::POST, "messages").json(&body)).await.map(drop)
    }

    pub async fn name_of(&self, psid: &str) -> Option<String> {
        let request = self.graph(Method::GET, psid).query(&[("fields", "first_name,last_name")]);
        let profile: serde_json::Value = call(request).await.ok()?.json();
        Some(
            ["first_name", "last_name"]
                .iter()
                .filter_map(|part| profile[part].as_str())
                .collect::<Vec<_>>()
                .join(" "),
        )
    }

    /// Meta unsubscribes an app whose webhook has failed for an hour, and never subscribes it again.
    pub async fn restore_subscription(&self) -> Result<(), SendError> {
        let mut fields = self.subscribed_fields().await?;
        if FIELDS.iter().all(|&field| fields.contains(field)) {
            return Ok(());
        }
        fields.extend(FIELDS.map(str::to_owned));
        let query = [("subscribed_fields", Vec::from_iter(fields).join(","))];
        manage(self.request(Method::POST, "subscribed_apps").query(&query).body("")).await?;
        tracing::info!("subscribed the app to the Page's messages");
        Ok(())
    }

    pub(super) async fn subscribed_fields(&self) -> Result<BTreeSet<String>, SendError> {
        let answer = manage(self.request(Method::GET, "subscribed_apps")).await?;
        let apps = answer.json::<Subscriptions>().data.ok_or_else(|| answer.unexplained())?;
        let ours = apps.into_iter().filter(|app| *app.id == *self.settings.app_id);
        Ok(ours.flat_map(|app| app.subscribed_fields).collect())
    }

    fn request(&self, method: Method, edge: &str) -> RequestBuilder {
        self.graph(method, &format!("{}/{edge}", self.settings.page_id))
    }

    fn graph(&self, method: Method, path: &str) -> RequestBuilder {
        let Self { settings: MessengerSettings { api_base, page_token, .. }, proof, http } = self;
        let url = format!("{api_base}/{GRAPH_VERSION}/{path}?appsecret_proof={proof}");
        http.request(method, url).bearer_auth(page_token.expose_secret())
    }
}

pub(super) async fn call(request: RequestBuilder) -> Result<Answer, SendError> {
    let answer = exchange::call("Messenger", request).await?;
    errors::check(&answer).map(|()| answer)
}

/// A token may send messages without being allowed to manage the Page, so only its death is a fault.
async fn manage(request: RequestBuilder) -> Result<Answer, SendError> {
    let answer = exchange::call("Messenger", request).await?;
    let Err(error) = errors::check(&answer) else { return Ok(answer) };
    let kind = if errors::is_dead_token(&answer) { Failure::Credentials } else { Failure::Retry };
    Err(kind.because(format!("cannot keep up the Page's subscription: {error}")))
}
