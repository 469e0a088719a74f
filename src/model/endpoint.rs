//! One model at one server: the HTTP call, its retries, and what has been learned of that server.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use arc_swap::ArcSwapOption;
use reqwest::{
    RequestBuilder,
    header::{CONTENT_TYPE, HeaderValue},
};
use secrecy::ExposeSecret;
use tokio::time::{Instant, sleep};

use super::{
    Completion, ErrorKind, ModelError, Place, Request, Tariff, error::header, messages::Reader,
    response::Response,
};
use crate::{
    config::{ApiKey, KeySource, ModelServer},
    domain::{
        Reason,
        audit::{Event, ModelCall},
    },
    http,
};

const API_VERSION: &str = "2026-10-21";
/// The version that other servers were written for.
const COMMON_API_VERSION: &str = "2023-06-01";
pub(super) const WORKSPACE_HEADER: &str = "anthropic-workspace-id";

/// How long and how often a call is tried.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    /// For each attempt.
    pub timeout: Duration,
    pub retries: u32,
}

pub(super) struct Endpoint {
    pub server: ModelServer,
    place: Place,
    http: reqwest::Client,
    url: reqwest::Url,
    tariff: Tariff,
    key: ArcSwapOption<ApiKey>,
    takes_look_ahead: AtomicBool,
    /// How the last call ended, until someone asks.
    unreported: Mutex<Option<Result<(), ModelError>>>,
}

impl Endpoint {
    pub fn new(server: &ModelServer, place: Place, http: reqwest::Client) -> Self {
        let own_key = match &server.key {
            KeySource::Own(key) => key.clone(),
            KeySource::Claudes => None,
        };
        Self {
            place,
            http,
            url: server.messages_url(),
            tariff: Tariff::of(server),
            key: ArcSwapOption::from_pointee(own_key),
            takes_look_ahead: server.takes_look_ahead().into(),
            unreported: Mutex::default(),
            server: server.clone(),
        }
    }

    pub fn is_set_up(&self) -> bool {
        self.key.load().is_some() || !self.server.needs_key()
    }

    pub fn set_claude_key(&self, key: Option<&ApiKey>) {
        if matches!(self.server.key, KeySource::Claudes) {
            self.key.store(key.filter(|key| self.server.may_get(key)).cloned().map(Into::into));
        }
    }

    pub fn take_outcome(&self) -> Option<Result<(), ModelError>> {
        self.unreported.lock().expect("no holder panics").take()
    }

    /// Makes the call. Every attempt is added to `log`.
    pub async fn complete(
        &self,
        request: &Request<'_>,
        patience: Patience,
        log: &mut Vec<Event>,
    ) -> Result<Completion, ModelError> {
        if request.dialogue.has_pdf() && !self.server.takes_pdfs() {
            return Err(ModelError::refused(Reason::ModelTakesNoSuchFile));
        }
        let reader = Reader {
            place: self.place,
            takes_look_ahead: self.takes_look_ahead.load(Relaxed),
            // llama.cpp ignores `tool_choice: none`, so other models are not offered tools that they may not use.
            has_tools: request.may_use_tools || self.server.is_claude(),
        };
        let mut outcome = self.retry(request, reader, patience, log).await;
        let is_refused = outcome.as_ref().is_err_and(|error| error.kind == ErrorKind::BadRequest);
        // Some servers refuse tool calls that their model did not make.
        if is_refused && reader.takes_look_ahead && request.dialogue.has_look_ahead() {
            let reader = Reader { takes_look_ahead: false, ..reader };
            outcome = Box::pin(self.retry(request, reader, patience, log)).await;
            self.takes_look_ahead.fetch_and(outcome.is_err(), Relaxed);
        }
        *self.unreported.lock().expect("no holder panics") =
            Some(outcome.as_ref().map(drop).map_err(Clone::clone));
        outcome
    }

    /// Retries by the rules of Anthropic's SDK.
    async fn retry(
        &self,
        request: &Request<'_>,
        reader: Reader,
        patience: Patience,
        log: &mut Vec<Event>,
    ) -> Result<Completion, ModelError> {
        let mut retries = 0;
        loop {
            let began = Instant::now();
            let mut call = ModelCall {
                model: self.server.name.clone(),
                is_fallback: self.place == Place::Fallback,
                ..ModelCall::default()
            };
            let timeout = patience.timeout.min(request.deadline - began);
            let outcome = self.attempt(request, reader, timeout, &mut call).await;
            call.ms = began.elapsed().as_millis() as u64;
            if let Err(error) = &outcome {
                call.error = Some(error.in_full());
            }
            log.push(Event::ModelCall(call));

            let Err(ModelError { kind: ErrorKind::Transient(retry_after), .. }) = &outcome else {
                return outcome;
            };
            let wait =
                retry_after.unwrap_or_else(|| http::backoff(retries, Duration::from_secs(8)));
            if retries == patience.retries || wait >= request.deadline - Instant::now() {
                return outcome;
            }
            sleep(wait).await;
            retries += 1;
        }
    }

    async fn attempt(
        &self,
        request: &Request<'_>,
        reader: Reader,
        timeout: Duration,
        call: &mut ModelCall,
    ) -> Result<Completion, ModelError> {
        let unreachable =
            |error| ModelError::transient(Reason::ApiUnreachable { error: http::cause(error) });
        // A wrapped body is freed once sent. Otherwise reqwest keeps it for as long as the model thinks.
        let body = reqwest::Body::wrap(request.to_json(&self.server, reader));
        let response =
            self.post()?.timeout(timeout).body(body).send().await.map_err(unreachable)?;
        let (status, headers) = (response.status(), response.headers().clone());
        call.request_id = header(&headers, "request-id").map(str::to_owned);
        let body = response.bytes().await.map_err(unreachable)?;
        if !status.is_success() {
            let error = ModelError::from_response(status, &headers, &body);
            // Claude says this in a response, and the caller then leaves the history out.
            if error.summary == Reason::ContextTooSmall && request.dialogue.has_history() {
                call.error = Some(error.summary);
                return Ok(Completion::ContextFull);
            }
            return Err(error.worded_for(&self.server, self.place));
        }
        let response: Response = serde_json::from_slice(&body)
            .map_err(|_| ModelError::transient(Reason::ApiAnswerUnreadable))?;
        call.stop_reason = response.stop_reason();
        call.tokens = response.tokens();
        call.cost_usd = self.tariff.cost(call.tokens, response.reported_cost());
        Ok(response.into_completion(self.place))
    }

    /// A request with its headers.
    fn post(&self) -> Result<RequestBuilder, ModelError> {
        let is_claude = self.server.is_claude();
        let post = (self.http.post(self.url.clone()))
            .header(CONTENT_TYPE, "application/json")
            .header("anthropic-version", if is_claude { API_VERSION } else { COMMON_API_VERSION });
        let Some(key) = &*self.key.load() else {
            return if self.server.needs_key() { Err(ModelError::no_key()) } else { Ok(post) };
        };
        let mut secret = HeaderValue::from_str(key.key.expose_secret())
            .expect("the settings hold a printable key");
        secret.set_sensitive(true);
        let post = post.header("x-api-key", secret);
        Ok(match &key.workspace_id {
            // OpenRouter and Ollama's cloud read the key from here.
            _ if !is_claude => post.bearer_auth(key.key.expose_secret()),
            Some(id) => post.header(WORKSPACE_HEADER, id),
            None => post,
        })
    }
}
