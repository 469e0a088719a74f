//! Making a request and reading its answer, within a limit on size.

use std::fmt::Display;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Client, Response};
use serde::de::DeserializeOwned;

use super::off_thread;
use crate::{domain::Reason, http};

const MAX_ERROR_BYTES: usize = 16 << 10;

pub fn client() -> Result<Client, Reason> {
    http::client().map_err(unreached)
}

/// Percent-encodes one segment of a path, or one value of a query.
pub fn escaped(text: &str) -> impl Display {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    utf8_percent_encode(text, RESERVED)
}

pub fn unreached(error: reqwest::Error) -> Reason {
    Reason::RequestFailed { error: http::cause(error) }
}

/// What a status that is no success means for the owner.
pub fn refusal(status: u16) -> Reason {
    let cause = Reason::AnswerStatus { status };
    match status {
        401 | 403 => Reason::CheckKey { cause: cause.into() },
        300..=399 | 404 => Reason::CheckAddress { cause: cause.into() },
        _ => cause,
    }
}

/// Parses the body as JSON, off the main thread. Fails as [`body`] does.
pub async fn json<T>(response: Response, max_mib: usize) -> Result<T, Reason>
where
    T: DeserializeOwned + Send + 'static,
{
    let body = body(response, max_mib).await?;
    off_thread(move || serde_json::from_slice(&body).map_err(|_| Reason::AnswerNotJson)).await
}

/// Reads the body. Fails if the status is no success, or the body is over `max_mib`.
pub async fn body(mut response: Response, max_mib: usize) -> Result<Vec<u8>, Reason> {
    if !response.status().is_success() {
        return Err(refusal(response.status().as_u16()));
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

/// The start of an error's body, to tell its cause by. It may quote anything, so it is never shown.
pub async fn error_text(mut response: Response) -> String {
    let mut body = Vec::new();
    while body.len() < MAX_ERROR_BYTES
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    String::from_utf8_lossy(&body).into_owned()
}
