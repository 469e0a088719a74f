//! Claude's Messages API.

mod catalogue;
mod dialogue;
mod error;
mod response;

use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, HeaderValue};
use secrecy::ExposeSecret;
use serde::Serialize;
use serde_json::{
    Value, json,
    value::{RawValue, to_raw_value},
};
use tokio::time::{Instant, sleep};

use self::response::Response;
pub use self::{
    dialogue::{Dialogue, Role, Said, ToolResult, ToolSpec, ToolUse},
    error::{ErrorKind, ModelError},
    response::Completion,
};
use crate::{
    config::{ModelSettings, SettingError},
    domain::audit::{Event, ModelCall},
    http,
};

const API_VERSION: &str = "2026-10-21";
const WORKSPACE_HEADER: &str = "anthropic-workspace-id";
const MAX_RETRIES: u32 = 2;
/// Short of a turn's deadline, so that a request that hangs is tried once more.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);

pub struct Model {
    http: reqwest::Client,
    url: reqwest::Url,
    key: HeaderValue,
    workspace_id: Option<String>,
    name: String,
}

/// The system prompt and tools, which every request starts with. They are encoded once.
pub struct Prefix {
    system: Box<RawValue>,
    tools: Box<RawValue>,
}

impl Prefix {
    pub fn new(system: &str, tools: &[&ToolSpec]) -> Self {
        // A small shop's customers are often more than five minutes apart, so the cache is kept for an hour.
        let system = json!([{ "type": "text", "text": system, "cache_control": { "type": "ephemeral", "ttl": "1h" } }]);
        let encode = |value: Value| to_raw_value(&value).expect("a prompt is plain data");
        Self { system: encode(system), tools: encode(json!(tools)) }
    }
}

pub struct Request<'a> {
    pub prefix: &'a Prefix,
    pub dialogue: &'a Dialogue,
    pub max_tokens: u32,
    pub may_use_tools: bool,
    /// For the call and its retries together.
    pub deadline: Instant,
}

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    max_tokens: u32,
    system: &'a RawValue,
    tools: &'a RawValue,
    messages: &'a Dialogue,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_choice: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_config: Option<Value>,
}

impl Model {
    pub fn new(settings: &ModelSettings, http: reqwest::Client) -> Result<Self, SettingError> {
        let key = settings
            .api_key
            .as_ref()
            .and_then(|key| HeaderValue::from_str(key.expose_secret()).ok());
        let mut key =
            key.ok_or(SettingError::Missing { what: "Claude", names: vec!["ANTHROPIC_API_KEY"] })?;
        key.set_sensitive(true);
        Ok(Self {
            http,
            url: format!("{}/v1/messages", settings.base_url)
                .parse()
                .expect("the settings hold a URL"),
            key,
            workspace_id: settings.workspace_id.clone(),
            name: settings.name.clone(),
        })
    }

    /// Makes the call, with the SDK's retries. Every attempt is added to `log`.
    pub async fn complete(
        &self,
        request: &Request<'_>,
        log: &mut Vec<Event>,
    ) -> Result<Completion, ModelError> {
        let deadline = request.deadline;
        let mut retries = 0;
        loop {
            let began = Instant::now();
            let mut call = ModelCall { model: self.name.clone(), ..ModelCall::default() };
            let outcome =
                self.attempt(request, REQUEST_TIMEOUT.min(deadline - began), &mut call).await;
            call.ms = began.elapsed().as_millis() as u64;
            call.error = outcome.as_ref().err().map(ModelError::in_full);
            log.push(Event::ModelCall(call));

            let Err(ModelError { kind: ErrorKind::Transient(named), .. }) = &outcome else {
                return outcome;
            };
            let wait = named.unwrap_or_else(|| http::backoff(retries, Duration::from_secs(8)));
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
        let unreachable = |error| {
            ModelError::transient(format!("the API did not answer: {}", http::cause(error)))
        };
        let post = self
            .http
            .post(self.url.clone())
            .timeout(timeout)
            .header(CONTENT_TYPE, "application/json");
        let mut post = post.header("x-api-key", &self.key).header("anthropic-version", API_VERSION);
        if let Some(id) = &self.workspace_id {
            post = post.header(WORKSPACE_HEADER, id);
        }
        let mut response = post.body(self.body(request)).send().await.map_err(unreachable)?;
        let (status, headers) = (response.status(), std::mem::take(response.headers_mut()));
        call.request_id = error::header(&headers, "request-id").map(str::to_owned);
        let body = response.bytes().await.map_err(unreachable)?;
        if !status.is_success() {
            return Err(ModelError::from_response(status, &headers, &body));
        }
        let response: Response = serde_json::from_slice(&body)
            .map_err(|_| ModelError::transient("the API's answer was unreadable"))?;
        call.stop_reason = response.stop_reason();
        call.tokens = response.tokens();
        call.cost_usd = catalogue::cost(&self.name, call.tokens);
        Ok(response.into_completion())
    }

    fn body(&self, request: &Request) -> reqwest::Body {
        let body = Body {
            model: &self.name,
            max_tokens: request.max_tokens,
            system: &request.prefix.system,
            tools: &request.prefix.tools,
            messages: request.dialogue,
            tool_choice: (!request.may_use_tools).then(|| json!({ "type": "none" })),
            output_config: catalogue::accepts_effort(&self.name)
                .then(|| json!({ "effort": "low" })),
        };
        // Wrapped, it is freed once sent. Otherwise reqwest keeps it for as long as the model thinks.
        reqwest::Body::wrap(serde_json::to_string(&body).expect("a request is plain data"))
    }
}
