//! Calls to the Graph API on behalf of one account, such as a Page.

use std::collections::BTreeSet;

use reqwest::{Method, RequestBuilder};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::Value;

use super::errors;
use crate::{
    channel::{
        Failure, SendError,
        exchange::{self, Answer},
        wire::Scalar,
    },
    crypto::appsecret_proof,
    domain::Reason,
};

const VERSION: &str = "v27.0";

pub struct Graph {
    pub names: Names,
    pub http: reqwest::Client,
    pub api_base: String,
    pub app_id: String,
    pub app_secret: SecretString,
    pub account_id: String,
    pub token: SecretString,
}

/// What errors call the platform and each of its settings.
pub struct Names {
    pub platform: &'static str,
    pub app_id: &'static str,
    pub app_secret: &'static str,
    pub account_id: &'static str,
    pub token: &'static str,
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

impl Graph {
    /// A request with the account's token.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let token = self.token.expose_secret();
        let proof = appsecret_proof(&self.app_secret, token);
        let url = format!("{}/{VERSION}/{path}?appsecret_proof={proof}", self.api_base);
        self.http.request(method, url).bearer_auth(token)
    }

    /// A request to one of the account's edges, such as `messages`.
    pub fn edge(&self, method: Method, edge: &str) -> RequestBuilder {
        self.request(method, &format!("{}/{edge}", self.account_id))
    }

    /// Fails unless the Graph API answers with a success.
    pub async fn call(&self, request: RequestBuilder) -> Result<Answer, SendError> {
        let answer = exchange::call(self.names.platform, request).await?;
        errors::check(&answer, &self.names).map(|()| answer)
    }

    /// What Meta knows of the token: whether it is valid, its account, scopes and expiry.
    pub async fn debug_token(&self) -> Result<Value, SendError> {
        let request = self
            .http
            .get(format!("{}/{VERSION}/debug_token", self.api_base))
            .query(&[("input_token", self.token.expose_secret())])
            .bearer_auth(self.app_token());
        let answer = self.call(request).await.map_err(|error| {
            // An outage says nothing of the app's id and secret.
            if !matches!(error.kind, Failure::Credentials | Failure::Final) {
                return error;
            }
            let (id, secret) = (self.names.app_id.to_owned(), self.names.app_secret.to_owned());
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
        verify_token: &SecretString,
        fields: &[&str],
    ) -> Result<(), SendError> {
        let form = [
            ("object", object),
            ("callback_url", url),
            ("verify_token", verify_token.expose_secret()),
            ("fields", &fields.join(",")),
        ];
        let request =
            self.http.post(format!("{}/{VERSION}/{}/subscriptions", self.api_base, self.app_id));
        self.call(request.bearer_auth(self.app_token()).form(&form)).await.map(drop)
    }

    /// The webhook fields of the account that the app is subscribed to.
    pub async fn subscribed_fields(&self) -> Result<BTreeSet<String>, SendError> {
        let answer = self.manage(self.edge(Method::GET, "subscribed_apps")).await?;
        let apps = answer.json::<Subscriptions>().data.ok_or_else(|| answer.unexplained())?;
        let ours = apps.into_iter().filter(|app| *app.id == *self.app_id);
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
        self.manage(self.edge(Method::POST, "subscribed_apps").query(&query).body("")).await?;
        tracing::info!("subscribed the app to the Page's messages");
        Ok(())
    }

    fn app_token(&self) -> String {
        format!("{}|{}", self.app_id, self.app_secret.expose_secret())
    }

    /// A call about the subscription. A token may send messages without being allowed to manage the
    /// Page, so only a dead token is a fault.
    async fn manage(&self, request: RequestBuilder) -> Result<Answer, SendError> {
        let answer = exchange::call(self.names.platform, request).await?;
        let Err(error) = errors::check(&answer, &self.names) else { return Ok(answer) };
        let kind =
            if errors::is_dead_token(&answer) { Failure::Credentials } else { Failure::Retry };
        Err(kind.because(Reason::SubscriptionNotKept { cause: error.cause.into() }))
    }
}
