//! Claude's Messages API. Its JSON stays in here: callers speak in [`Block`]s and get a [`Completion`].

mod catalogue;
mod dialogue;
mod error;
mod reading;
mod request;
mod response;

use std::time::Duration;

use arc_swap::ArcSwapOption;
use reqwest::header::{CONTENT_TYPE, HeaderValue};
use secrecy::ExposeSecret;
use tokio::time::{Instant, sleep};

use self::response::Response;
pub use self::{
    dialogue::{Block, Dialogue, Media, Role, ToolResult, ToolUse},
    error::{ErrorKind, ModelError},
    reading::{
        DocumentTranscript, MenuTranscript, PriceTranscript, READING_TIMEOUT, ReadError, Transcript,
    },
    request::{Prefix, Request, ToolSpec},
    response::Completion,
};
use crate::{
    config::{ApiKey, ModelSettings},
    domain::{
        Reason,
        audit::{Event, ModelCall},
    },
    http,
};

const API_VERSION: &str = "2026-10-21";
const WORKSPACE_HEADER: &str = "anthropic-workspace-id";
const MAX_RETRIES: u32 = 2;
/// Shorter than a turn's deadline, so that a request that hangs is tried once more.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);

pub struct Model {
    http: reqwest::Client,
    url: reqwest::Url,
    key: ArcSwapOption<ApiKey>,
    name: String,
}

impl Model {
    pub fn new(settings: &ModelSettings, key: Option<&ApiKey>, http: reqwest::Client) -> Self {
        Self {
            http,
            url: format!("{}/v1/messages", settings.base_url)
                .parse()
                .expect("the settings hold a URL"),
            key: ArcSwapOption::from_pointee(key.cloned()),
            name: settings.name.clone(),
        }
    }

    /// Without a key, every call fails and nothing is sent.
    pub fn has_key(&self) -> bool {
        self.key.load().is_some()
    }

    pub fn set_key(&self, key: Option<&ApiKey>) {
        self.key.store(key.cloned().map(Into::into));
    }

    /// Makes the call, and retries by the rules of Anthropic's SDK. Every attempt is added to `log`.
    pub async fn complete(
        &self,
        request: &Request<'_>,
        log: &mut Vec<Event>,
    ) -> Result<Completion, ModelError> {
        self.complete_with_timeout(request, REQUEST_TIMEOUT, log).await
    }

    /// `timeout` is for each attempt.
    async fn complete_with_timeout(
        &self,
        request: &Request<'_>,
        timeout: Duration,
        log: &mut Vec<Event>,
    ) -> Result<Completion, ModelError> {
        let deadline = request.deadline;
        let mut retries = 0;
        loop {
            let began = Instant::now();
            let mut call = ModelCall { model: self.name.clone(), ..ModelCall::default() };
            let outcome = self.attempt(request, timeout.min(deadline - began), &mut call).await;
            call.ms = began.elapsed().as_millis() as u64;
            call.error = outcome.as_ref().err().map(ModelError::in_full);
            log.push(Event::ModelCall(call));

            let Err(ModelError { kind: ErrorKind::Transient(retry_after), .. }) = &outcome else {
                return outcome;
            };
            let wait =
                retry_after.unwrap_or_else(|| http::backoff(retries, Duration::from_secs(8)));
            if retries == MAX_RETRIES || wait >= deadline - Instant::now() {
                return outcome;
            }
            sleep(wait).await;
            retries += 1;
        }
    }

    async fn attempt(
        &self,
        request: &Request<'_>,
        timeout: Duration,
        call: &mut ModelCall,
    ) -> Result<Completion, ModelError> {
        let key = self.key.load_full().ok_or_else(ModelError::no_key)?;
        let mut secret = HeaderValue::from_str(key.key.expose_secret())
            .expect("the settings hold a printable key");
        secret.set_sensitive(true);
        let unreachable =
            |error| ModelError::transient(Reason::ApiUnreachable { error: http::cause(error) });
        let post = self
            .http
            .post(self.url.clone())
            .timeout(timeout)
            .header(CONTENT_TYPE, "application/json");
        let mut post = post.header("x-api-key", secret).header("anthropic-version", API_VERSION);
        if let Some(id) = &key.workspace_id {
            post = post.header(WORKSPACE_HEADER, id);
        }
        // A wrapped body is freed once sent. Otherwise reqwest keeps it for as long as the model thinks.
        let body = reqwest::Body::wrap(request.to_json(&self.name));
        let mut response = post.body(body).send().await.map_err(unreachable)?;
        let (status, headers) = (response.status(), std::mem::take(response.headers_mut()));
        call.request_id = error::header(&headers, "request-id").map(str::to_owned);
        let body = response.bytes().await.map_err(unreachable)?;
        if !status.is_success() {
            return Err(ModelError::from_response(status, &headers, &body));
        }
        let response: Response = serde_json::from_slice(&body)
            .map_err(|_| ModelError::transient(Reason::ApiAnswerUnreadable))?;
        call.stop_reason = response.stop_reason();
        call.tokens = response.tokens();
        call.cost_usd = catalogue::cost(&self.name, call.tokens);
        Ok(response.into_completion())
    }
}
