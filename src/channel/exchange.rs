//! One HTTP call to a platform, and what its failures mean before any platform's codes are read.

use std::time::Duration;

use reqwest::{
    RequestBuilder, StatusCode,
    header::{HeaderMap, RETRY_AFTER},
};
use serde::de::DeserializeOwned;

use super::{Failure, SendError};
use crate::http;

pub const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Answer {
    platform: &'static str,
    pub status: StatusCode,
    pub headers: HeaderMap,
    body: Vec<u8>,
}

/// Fails unless the platform itself answered.
pub async fn call(platform: &'static str, request: RequestBuilder) -> Result<Answer, SendError> {
    let broken = |error| transport_failure(platform, error);
    let mut response = request.timeout(TIMEOUT).send().await.map_err(broken)?;
    let (status, headers) = (response.status(), std::mem::take(response.headers_mut()));
    if matches!(status, StatusCode::BAD_GATEWAY | StatusCode::GATEWAY_TIMEOUT) {
        let cause = format!("{platform}'s gateway got no answer (HTTP {})", status.as_u16());
        return Err(Failure::Unknown.because(cause));
    }
    let body = response.bytes().await.map_err(broken)?.into();
    Ok(Answer { platform, status, headers, body })
}

/// A wait that a platform named, kept within reason.
pub fn named_wait(seconds: u64) -> Option<Duration> {
    (seconds > 0).then(|| Duration::from_secs(seconds).min(MAX_WAIT))
}

impl Answer {
    /// The default when the body is something else, such as a proxy's error page.
    pub fn json<T: DeserializeOwned + Default>(&self) -> T {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    pub fn retry_after(&self) -> Option<Duration> {
        named_wait(self.headers.get(RETRY_AFTER)?.to_str().ok()?.parse().ok()?)
    }

    /// For an answer that holds neither a success nor one of the platform's error codes.
    pub fn unexplained(&self) -> SendError {
        let (kind, what) = match self.status.as_u16() {
            200..=299 => (Failure::Unknown, "gave an answer that cannot be read"),
            300..=399 | 401 | 403 | 404 => (Failure::Credentials, "refused the token or address"),
            _ => self.by_status(),
        };
        kind.because(format!("{} {what} (HTTP {})", self.platform, self.status.as_u16()))
    }

    /// For an error code that is not a known one.
    pub fn by_status(&self) -> (Failure, &'static str) {
        match (self.status.as_u16(), self.retry_after()) {
            (429, wait) | (503, wait @ Some(_)) => (Failure::Wait(wait), "asks to slow down"),
            (408 | 500.., _) => (Failure::Retry, "has a passing fault"),
            _ => (Failure::Final, "refused the request"),
        }
    }
}

fn transport_failure(platform: &str, error: reqwest::Error) -> SendError {
    if error.is_connect() {
        Failure::Wait(None).because(format!("cannot connect to {platform}: {}", http::cause(error)))
    } else if error.is_builder() {
        Failure::Credentials.because(format!("{platform}'s token or address is not well formed"))
    } else if error.is_timeout() {
        Failure::Unknown.because(format!("{platform} did not answer in time"))
    } else {
        let cause = format!("the connection to {platform} broke: {}", http::cause(error));
        Failure::Unknown.because(cause)
    }
}
