//! What the sources on other machines share. No cause made here holds an address, a secret or a cell.

use std::{fmt::Display, sync::Mutex, time::Duration};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Response;
use secrecy::SecretString;
use serde::de::DeserializeOwned;

use super::error::OrdersError;
use crate::{config::Env, http};

/// How long a customer waits for one lookup.
pub const LOOKUP_TIMEOUT: Duration = Duration::from_secs(4);

pub const NOT_JSON: &str = "the answer is not the JSON expected";

/// How the latest request went, until the upkeep takes it to raise or clear the fault.
#[derive(Default)]
pub struct News(Mutex<Option<Result<(), String>>>);

impl News {
    pub fn tell(&self, outcome: Result<(), String>) {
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

pub fn unreached(error: reqwest::Error) -> String {
    format!("the request failed: {}", http::cause(error))
}

pub async fn json<T: DeserializeOwned>(response: Response, max_mib: usize) -> Result<T, String> {
    serde_json::from_slice(&body(response, max_mib).await?).map_err(|_| NOT_JSON.to_owned())
}

/// Fails unless the status is a success.
pub async fn body(mut response: Response, max_mib: usize) -> Result<Vec<u8>, String> {
    let status = response.status();
    if !status.is_success() {
        let advice = match status.as_u16() {
            401 | 403 => "; check the key, and what it may read",
            300..=399 | 404 => "; check the address",
            _ => "",
        };
        return Err(format!("the answer was HTTP {}{advice}", status.as_u16()));
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(unreached)? {
        if body.len() + chunk.len() > max_mib << 20 {
            return Err(format!("the answer is larger than {max_mib} MiB"));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}
