//! What the Graph API's error codes mean. Its error types and HTTP statuses do not tell them apart.

use std::{collections::HashMap, time::Duration};

use serde::Deserialize;

use super::Names;
use crate::channel::{
    Failure, SendError,
    exchange::{Answer, named_wait},
    wire::{Scalar, or_default},
};

#[derive(Default, Deserialize)]
struct Body {
    error: Option<GraphError>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GraphError {
    code: Scalar,
    error_subcode: Scalar,
    message: Scalar,
    #[serde(deserialize_with = "or_default")]
    is_transient: bool,
}

#[derive(Deserialize)]
struct Usage {
    #[serde(default, rename = "estimated_time_to_regain_access")]
    minutes_to_wait: u64,
}

/// Fails if the answer is an error.
pub fn check(answer: &Answer, names: &Names) -> Result<(), SendError> {
    let Some(error) = answer.json::<Body>().error else {
        return if answer.status.is_success() { Ok(()) } else { Err(answer.unexplained()) };
    };
    let code = error.code.number().ok_or_else(|| answer.unexplained())?;
    let subcode = error.error_subcode.number();
    let Names { platform, token, account_id, app_secret, .. } = names;
    let (kind, what): (_, &str) = match (code, subcode.unwrap_or_default()) {
        (1, _) => (Failure::Unknown, "failed without saying whether it delivered"),
        (4 | 17 | 32 | 613 | 80001 | 80006, _) => (throttled(answer), "asks to slow down"),
        (102 | 190, _) => (Failure::Credentials, &format!("no longer accepts {token}")),
        (10, 2018278 | 2018065 | 2534022) => {
            (Failure::OutsideWindow, "allows no reply after 24 hours")
        }
        (551, _) | (200, 1545041) | (10, 2018108) | (100, 2018001) => {
            (Failure::Final, "cannot reach this person")
        }
        (10, 2018300) => (Failure::Final, "has given this thread to another app"),
        (10, 1893063) | (368 | 2022, _) => (Failure::Credentials, "has restricted the Page"),
        (200, 2018028) => (Failure::Credentials, "wants the app to pass App Review"),
        (10 | 200, _) => (Failure::Credentials, "finds a permission missing"),
        (100, 33) => (Failure::Credentials, &format!("does not match {account_id} to the token")),
        (100, _) if error.message.contains("appsecret_proof") => {
            (Failure::Credentials, &format!("does not match {app_secret} to the token"))
        }
        _ if answer.status == 429 => (throttled(answer), "asks to slow down"),
        _ if error.is_transient || matches!(code, 2 | 1200) => {
            (Failure::Retry, "has a passing fault")
        }
        _ => answer.by_status(),
    };
    let is_limit = matches!(kind, Failure::Wait(_)) || matches!(code, 10 | 200 | 368 | 2022);
    let subcode = subcode.map(|subcode| format!("/{subcode}")).unwrap_or_default();
    let error = kind.because(format!("{platform} {what} (code {code}{subcode})"));
    Err(SendError { is_limit, ..error })
}

pub fn is_dead_token(answer: &Answer) -> bool {
    answer.json::<Body>().error.is_some_and(|error| matches!(error.code.number(), Some(102 | 190)))
}

fn throttled(answer: &Answer) -> Failure {
    Failure::Wait(usage_wait(answer).max(answer.retry_after()))
}

fn usage_wait(answer: &Answer) -> Option<Duration> {
    let header = answer.headers.get("x-business-use-case-usage")?;
    let usage: HashMap<String, Vec<Usage>> = serde_json::from_slice(header.as_bytes()).ok()?;
    let minutes = usage.values().flatten().map(|usage| usage.minutes_to_wait).max()?;
    named_wait(minutes.saturating_mul(60))
}
