//! Why a call failed, and whether to make it again.

use std::time::Duration;

use reqwest::{StatusCode, header::HeaderMap};
use serde_json::Value;

use super::Place;
use crate::{
    config::{KeySource, ModelServer},
    domain::Reason,
    http,
};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{summary}")]
pub struct ModelError {
    pub kind: ErrorKind,
    /// Fit for the process log: it never quotes the request.
    pub summary: Reason,
    /// The summary with the API's own message. That may quote the request, so it goes only to the audit log.
    in_full: Option<Box<Reason>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ErrorKind {
    /// Worth another try, after the wait that the API names, if any.
    Transient(Option<Duration>),
    /// This request was refused; another may not be.
    BadRequest,
    /// The key, the account or the model's name: every call fails until the owner acts.
    Account,
}

impl ModelError {
    /// The summary and the API's own message. Keep it out of the process log.
    pub fn in_full(&self) -> Reason {
        self.in_full.as_deref().unwrap_or(&self.summary).clone()
    }

    pub(super) fn transient(summary: Reason) -> Self {
        Self { kind: ErrorKind::Transient(None), summary, in_full: None }
    }

    pub(super) fn refused(summary: Reason) -> Self {
        Self { kind: ErrorKind::BadRequest, summary, in_full: None }
    }

    /// For a server that is not Anthropic's or has its own settings, which the usual advice would not fit.
    pub(super) fn worded_for(self, server: &ModelServer, place: Place) -> Self {
        let Reason::WithStatus { cause, status } = &self.summary else { return self };
        let setting = |first: &str, fallback: &str| match place {
            Place::First => first.to_owned(),
            Place::Fallback => fallback.to_owned(),
        };
        let advice = match **cause {
            Reason::ApiRefusedKey if matches!(server.key, KeySource::Own(_)) => {
                Reason::FallbackRefusedKey
            }
            Reason::NoSuchModel if place == Place::Fallback || !server.is_claude() => {
                Reason::NoModelAtServer {
                    model: setting("MODEL", "FALLBACK_MODEL"),
                    address: setting("ANTHROPIC_BASE_URL", "FALLBACK_BASE_URL"),
                }
            }
            Reason::PaymentNeeded | Reason::OutOfCredit if !server.is_claude() => {
                Reason::ProviderNeedsPayment
            }
            _ => return self,
        };
        Self { summary: advice.with_status(*status), ..self }
    }

    pub(super) fn no_key() -> Self {
        Self { kind: ErrorKind::Account, summary: Reason::NoApiKey, in_full: None }
    }

    pub(super) fn from_response(status: StatusCode, headers: &HeaderMap, body: &[u8]) -> Self {
        let body: Value = serde_json::from_slice(body).unwrap_or_default();
        if let Some(reason) = llama_cpp_refusal(&body["error"]) {
            return Self::refused(reason);
        }
        let message = body["error"]["message"].as_str();
        let code = body["error"]["details"]["error_code"].as_str().unwrap_or("");
        let should_retry = match header(headers, "x-should-retry") {
            Some("true") => true,
            Some("false") => false,
            _ => status.is_server_error() || matches!(status.as_u16(), 408 | 409 | 429),
        };
        let (kind, advice) = match status.as_u16() {
            _ if let Some(advice) = account_problem(code, message.unwrap_or("")) => {
                (ErrorKind::Account, advice)
            }
            _ if should_retry => (ErrorKind::Transient(retry_after(headers)), Reason::ApiBusy),
            400 | 413 | 422 => (ErrorKind::BadRequest, Reason::ApiRefusedRequest),
            401 | 403 => (ErrorKind::Account, Reason::ApiRefusedKey),
            402 => (ErrorKind::Account, Reason::PaymentNeeded),
            404 => (ErrorKind::Account, Reason::NoSuchModel),
            _ => (ErrorKind::Account, Reason::ApiRefusedCall),
        };
        let status = status.as_u16();
        let in_full = message.filter(|_| kind == ErrorKind::BadRequest).map(|text| {
            Reason::ApiExplainedRefusal { status, message: text.chars().take(300).collect() }.into()
        });
        Self { kind, summary: advice.with_status(status), in_full }
    }
}

/// What llama.cpp's server refuses for good. It answers a picture with a 500, which looks like a passing fault.
fn llama_cpp_refusal(error: &Value) -> Option<Reason> {
    if error["type"] == "exceed_context_size_error" {
        return Some(Reason::ContextTooSmall);
    }
    let is_blind = error["message"].as_str()?.starts_with("image input is not supported");
    is_blind.then_some(Reason::ModelTakesNoSuchFile)
}

/// Faults of the account that come as a 400 or 429, and so look like a fault of one request.
fn account_problem(code: &str, message: &str) -> Option<Reason> {
    if code.ends_with("spend_limit_reached")
        || message.starts_with("You have reached your specified")
    {
        Some(Reason::SpendLimitReached)
    } else if message.contains("credit balance") {
        Some(Reason::OutOfCredit)
    } else if code == "organization_on_hold" {
        Some(Reason::OrganisationOnHold)
    } else if message.contains(super::endpoint::WORKSPACE_HEADER) {
        Some(Reason::WorkspaceNeeded)
    } else {
        None
    }
}

pub(super) fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// Anthropic's own header is the more exact, and comes first.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let exact = header(headers, "retry-after-ms").and_then(|ms| ms.parse::<f64>().ok());
    exact
        .and_then(|ms| Duration::try_from_secs_f64(ms / 1000.0).ok())
        .or_else(|| http::retry_after(headers))
}
