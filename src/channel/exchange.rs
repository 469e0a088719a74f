//! One HTTP call to a platform, and what its failures mean before any platform's codes are read.

use std::time::Duration;

use reqwest::{RequestBuilder, StatusCode, header::HeaderMap};
use serde::de::DeserializeOwned;

use super::{Failure, SendError};
use crate::{domain::Reason, http};

pub const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Answer {
    platform: &'static str,
    pub status: StatusCode,
    pub headers: HeaderMap,
    body: Vec<u8>,
}

/// Sends the request. Fails if no answer arrives, or if a gateway answers in the platform's place.
pub async fn call(platform: &'static str, request: RequestBuilder) -> Result<Answer, SendError> {
    let broken = |error| transport_failure(platform, error);
    let mut response = request.timeout(TIMEOUT).send().await.map_err(broken)?;
    let (status, headers) = (response.status(), std::mem::take(response.headers_mut()));
    if matches!(status, StatusCode::BAD_GATEWAY | StatusCode::GATEWAY_TIMEOUT) {
        let cause = Reason::GatewayGotNoAnswer { platform: platform.to_owned() };
        return Err(Failure::Unknown.because(cause.with_status(status.as_u16())));
    }
    let body = response.bytes().await.map_err(broken)?.into();
    Ok(Answer { platform, status, headers, body })
}

/// A wait that a platform asked for, capped at a day. `None` for zero.
pub fn named_wait(seconds: u64) -> Option<Duration> {
    (seconds > 0).then(|| Duration::from_secs(seconds).min(MAX_WAIT))
}

impl Answer {
    /// Parses the body. Gives the default if it is something else, such as a proxy's error page.
    pub fn json<T: DeserializeOwned + Default>(&self) -> T {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    pub fn retry_after(&self) -> Option<Duration> {
        named_wait(http::retry_after(&self.headers)?.as_secs())
    }

    /// The error for an answer that holds neither a success nor one of the platform's error codes.
    pub fn unexplained(&self) -> SendError {
        let platform = self.platform.to_owned();
        let (kind, cause) = match self.status.as_u16() {
            200..=299 => (Failure::Unknown, Reason::UnreadableAnswer { platform }),
            300..=399 | 401 | 403 | 404 => {
                (Failure::Credentials, Reason::TokenOrAddressRefused { platform })
            }
            _ => self.by_status(),
        };
        kind.because(cause.with_status(self.status.as_u16()))
    }

    /// Classifies a failure by its HTTP status, for when the platform's error code is not a known one.
    pub fn by_status(&self) -> (Failure, Reason) {
        let platform = self.platform.to_owned();
        match (self.status.as_u16(), self.retry_after()) {
            (429, wait) | (503, wait @ Some(_)) => {
                (Failure::Wait(wait), Reason::SlowDown { platform })
            }
            (408 | 500.., _) => (Failure::Retry, Reason::PassingFault { platform }),
            _ => (Failure::Final, Reason::RequestRefused { service: platform }),
        }
    }
}

fn transport_failure(platform: &str, error: reqwest::Error) -> SendError {
    let platform = platform.to_owned();
    if error.is_connect() {
        Failure::Wait(None).because(Reason::CannotConnect { platform, error: http::cause(error) })
    } else if error.is_builder() {
        Failure::Credentials.because(Reason::MalformedToken { platform })
    } else if error.is_timeout() {
        Failure::Unknown.because(Reason::NoAnswerInTime { service: platform })
    } else {
        Failure::Unknown.because(Reason::ConnectionBroke { platform, error: http::cause(error) })
    }
}
