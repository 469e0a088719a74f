//! What the sources on other machines share. No cause made here holds an address, a secret or a cell.

use std::{fmt::Display, sync::Mutex, time::Duration};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Response;
use secrecy::SecretString;
use serde::de::DeserializeOwned;

use super::error::OrdersError;
use crate::{config::Env, domain::Reason, http};

/// How long a customer waits for one lookup.
pub const LOOKUP_TIMEOUT: Duration = Duration::from_secs(4);

/// How the latest request went, until the shop's chores take it to raise or clear the fault.
#[derive(Default)]
pub struct LastOutcome(Mutex<Option<Result<(), Reason>>>);

impl LastOutcome {
    pub fn set(&self, outcome: Result<(), Reason>) {
        *self.0.lock().expect("no holder panics") = Some(outcome);
    }

    pub fn take(&self) -> Option<Result<(), OrdersError>> {
        let outcome = self.0.lock().expect("no holder panics").take()?;
        Some(outcome.map_err(OrdersError::Unavailable))
    }
}

pub fn secret(env: &Env, name: &str) -> Result<SecretString, String> {
    // Someone may have pasted the secret itself, which must not be repeated.
    if !name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_')) {
        return Err("give a variable's name in capitals, and put its value in .env".to_owned());
    }
    let value = env.get(name).map(Into::into);
    value.ok_or_else(|| format!("set {name} in .env or the environment, then start shopbot again"))
}

/// For one segment of a path, or one value of a query.
pub fn escaped(text: &str) -> impl Display {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    utf8_percent_encode(text, RESERVED)
}

pub fn unreached(error: reqwest::Error) -> Reason {
    Reason::RequestFailed { error: http::cause(error) }
}

pub async fn json<T: DeserializeOwned>(response: Response, max_mib: usize) -> Result<T, Reason> {
    serde_json::from_slice(&body(response, max_mib).await?).map_err(|_| Reason::AnswerNotJson)
}

/// Fails unless the status is a success.
pub async fn body(mut response: Response, max_mib: usize) -> Result<Vec<u8>, Reason> {
    let status = response.status();
    if !status.is_success() {
        let cause = Reason::AnswerStatus { status: status.as_u16() };
        return Err(match status.as_u16() {
            401 | 403 => Reason::CheckKey { cause: cause.into() },
            300..=399 | 404 => Reason::CheckAddress { cause: cause.into() },
            _ => cause,
        });
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(unreached)? {
        if body.len() + chunk.len() > max_mib << 20 {
            return Err(Reason::AnswerTooLarge { max_mib });
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}
