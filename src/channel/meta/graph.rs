//! Calls to the Graph API with the Page's token or the app's.

use std::collections::BTreeSet;

use reqwest::{Method, RequestBuilder};
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde_json::Value;

use super::{
    MessengerSettings, errors,
    settings::{APP_ID, APP_SECRET},
};
use crate::{
    channel::{
        Failure, SendError,
        exchange::{self, Answer},
        wire::{Party, Scalar},
    },
    crypto::appsecret_proof,
    domain::Reason,
};

const VERSION: &str = "v27.0";

pub struct Graph {
    /// The platform's name in error messages.
    pub platform: &'static str,
    pub settings: MessengerSettings,
    pub http: reqwest::Client,
    /// Shows Meta that the holder of the Page's token also has the app's secret.
    proof: String,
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

#[derive(Default, Deserialize)]
#[serde(default)]
struct Page {
    instagram_business_account: Party,
}

impl Graph {
    pub fn new(platform: &'static str, settings: MessengerSettings, http: reqwest::Client) -> Self {
        let proof = appsecret_proof(&settings.app_secret, settings.page_token.expose_secret());
        Self { platform, settings, http, proof }
    }

    /// A request with the Page's token.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let token = self.settings.page_token.expose_secret();
        let proof = &self.proof;
        let url = format!("{}/{VERSION}/{path}?appsecret_proof={proof}", self.settings.api_base);
        self.http.request(method, url).bearer_auth(token)
    }

    /// A request to one of the Page's edges, such as `messages`.
    pub fn edge(&self, method: Method, edge: &str) -> RequestBuilder {
        self.request(method, &format!("{}/{edge}", self.settings.page_id))
    }

    /// Fails unless the Graph API answers with a success.
    pub async fn call(&self, request: RequestBuilder) -> Result<Answer, SendError> {
        let answer = exchange::call(self.platform, request).await?;
        errors::check(&answer, self.platform).map(|()| answer)
    }

    /// What Meta knows of the token: whether it is valid, its account, scopes and expiry.
    pub async fn debug_token(&self) -> Result<Value, SendError> {
        let query = [("input_token", self.settings.page_token.expose_secret())];
        let request = self.app_request(Method::GET, "debug_token").query(&query);
        let answer = self.call(request).await.map_err(|error| {
            // An outage says nothing of the app's id and secret.
            if !matches!(error.kind, Failure::Credentials | Failure::Final) {
                return error;
            }
            let (id, secret) = (APP_ID.to_owned(), APP_SECRET.to_owned());
            error.kind.because(Reason::CheckAppToo { cause: error.cause.into(), id, secret })
        })?;
        Ok(answer.json::<Value>()["data"].clone())
    }

    /// Sets the app's webhook for one kind of `object`, such as `page`. Meta makes its handshake with
    /// `url` before it answers, and keeps the earlier webhook if that fails.
    pub async fn subscribe_app(
        &self,
        object: &str,
        url: &str,
        fields: &[&str],
    ) -> Result<(), SendError> {
        let form = [
            ("object", object),
            ("callback_url", url),
            ("verify_token", self.settings.verify_token.expose_secret()),
            ("fields", &fields.join(",")),
        ];
        self.call(self.app_webhooks(Method::POST).form(&form)).await.map(drop)
    }

    /// Whether the app has an active webhook that brings this field of this kind of `object`.
    pub async fn has_app_webhook(&self, object: &str, field: &str) -> Result<bool, SendError> {
        let answer = self.call(self.app_webhooks(Method::GET)).await?;
        let body: Value = answer.json();
        let webhooks = body["data"].as_array().ok_or_else(|| answer.unexplained())?;
        let active = webhooks.iter().filter(|it| it["object"] == object && it["active"] != false);
        Ok(active.filter_map(|it| it["fields"].as_array()).flatten().any(|it| it["name"] == field))
    }

    /// The id of the Instagram account that is linked to the Page, if there is one.
    pub async fn instagram_account(&self) -> Result<Option<String>, SendError> {
        let query = [("fields", "instagram_business_account")];
        let request = self.request(Method::GET, &self.settings.page_id).query(&query);
        let page: Page = self.call(request).await?.json();
        Ok(page.instagram_business_account.id.filled())
    }

    /// The webhook fields of the Page that the app is subscribed to.
    pub async fn subscribed_fields(&self) -> Result<BTreeSet<String>, SendError> {
        let answer = self.call_subscribed_apps(self.edge(Method::GET, "subscribed_apps")).await?;
        let apps = answer.json::<Subscriptions>().data.ok_or_else(|| answer.unexplained())?;
        let ours = apps.into_iter().filter(|app| *app.id == *self.settings.app_id);
        Ok(ours.flat_map(|app| app.subscribed_fields).collect())
    }

    /// Subscribes the app to those of `wanted` that it lacks. Meta unsubscribes an app whose webhook
    /// has failed for an hour, and never subscribes it again.
    pub async fn subscribe(&self, wanted: &[&str]) -> Result<(), SendError> {
        let mut fields = self.subscribed_fields().await?;
        if wanted.iter().all(|&field| fields.contains(field)) {
            return Ok(());
        }
        fields.extend(wanted.iter().map(|&field| field.to_owned()));
        let query = [("subscribed_fields", Vec::from_iter(fields).join(","))];
        self.call_subscribed_apps(
            self.edge(Method::POST, "subscribed_apps").query(&query).body(""),
        )
        .await?;
        tracing::info!("subscribed the app to the Page's messages");
        Ok(())
    }

    /// A request with the app's own token.
    fn app_request(&self, method: Method, path: &str) -> RequestBuilder {
        let MessengerSettings { api_base, app_id, app_secret, .. } = &self.settings;
        let token = format!("{app_id}|{}", app_secret.expose_secret());
        self.http.request(method, format!("{api_base}/{VERSION}/{path}")).bearer_auth(token)
    }

    fn app_webhooks(&self, method: Method) -> RequestBuilder {
        self.app_request(method, &format!("{}/subscriptions", self.settings.app_id))
    }

    /// A call about the subscription. A token may send messages without being allowed to manage the
    /// Page, so only a dead token is a fault.
    async fn call_subscribed_apps(&self, request: RequestBuilder) -> Result<Answer, SendError> {
        let answer = exchange::call(self.platform, request).await?;
        let Err(error) = errors::check(&answer, self.platform) else { return Ok(answer) };
        let kind =
            if errors::is_dead_token(&answer) { Failure::Credentials } else { Failure::Retry };
        Err(kind.because(Reason::SubscriptionNotKept { cause: error.cause.into() }))
    }
}
