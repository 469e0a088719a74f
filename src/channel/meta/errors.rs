//! What the Graph API's error codes mean. Its error types and HTTP statuses do not tell them apart.

use std::{collections::HashMap, time::Duration};

use serde::Deserialize;

use super::settings::{APP_SECRET, PAGE_ID, PAGE_TOKEN};
use crate::{
    channel::{
        Failure, SendError,
        exchange::{Answer, named_wait},
        wire::{Scalar, or_default},
    },
    domain::{LatePermit, Reason},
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
pub fn check(answer: &Answer, platform: &str) -> Result<(), SendError> {
    let Some(error) = answer.json::<Body>().error else {
        return if answer.status.is_success() { Ok(()) } else { Err(answer.unexplained()) };
    };
    let code = error.code.number().ok_or_else(|| answer.unexplained())?;
    let subcode = error.error_subcode.number();
    let platform = platform.to_owned();
    let mismatch =
        |platform, setting: &str| Reason::TokenMismatch { platform, setting: setting.to_owned() };
    let (kind, cause) = match (code, subcode.unwrap_or_default()) {
        (1, _) => (Failure::Unknown, Reason::DeliveryUnknown { platform }),
        // A misused tag, which no wait mends.
        (613, 2018338) => (Failure::Final, Reason::RequestRefused { service: platform }),
        (4 | 17 | 32 | 613 | 80001 | 80002 | 80006, _) => {
            (throttled(answer), Reason::SlowDown { platform })
        }
        (102 | 190, _) => {
            (Failure::Credentials, Reason::TokenLapsed { platform, setting: PAGE_TOKEN.to_owned() })
        }
        (10, 2018278 | 2018065 | 2534022) => {
            (Failure::OutsideWindow, Reason::NoReplyAfterADay { platform })
        }
        (551, _) | (200, 1545041) | (10, 2018108) | (100, 2018001 | 2534014) => {
            (Failure::Final, Reason::PersonUnreachable { platform })
        }
        (10, 2018300) | (100, 2534037) => (Failure::Final, Reason::ThreadWithOtherApp { platform }),
        (10, 1893063) | (368 | 2022, _) => {
            (Failure::Credentials, Reason::PageRestricted { platform })
        }
        (200, 2018028) => (Failure::Credentials, Reason::NeedsAppReview { platform }),
        (200, 2534041) => (Failure::Credentials, Reason::InstagramAccessOff),
        (100, 2534013) => (Failure::Credentials, Reason::InstagramNotLinked),
        (10 | 200, _) => (Failure::Credentials, Reason::PermissionMissing { platform }),
        (100, 33) => (Failure::Credentials, mismatch(platform, PAGE_ID)),
        (100, _) if error.message.contains("appsecret_proof") => {
            (Failure::Credentials, mismatch(platform, APP_SECRET))
        }
        _ if answer.status == 429 => (throttled(answer), Reason::SlowDown { platform }),
        _ if error.is_transient || matches!(code, 2 | 1200) => {
            (Failure::Retry, Reason::PassingFault { platform })
        }
        _ => answer.by_status(),
    };
    let is_limit = matches!(kind, Failure::Wait(_)) || matches!(code, 10 | 200 | 368 | 2022);
    let subcode = subcode.map(|subcode| format!("/{subcode}")).unwrap_or_default();
    let error = kind.because(cause.with_code(format!("{code}{subcode}")));
    Err(SendError { is_limit, ..error })
}

/// Turns Meta's refusal of a send's permit into a failure of that send alone. As a missing
/// permission it would hold the chat's later replies back, and show the whole channel as broken.
pub fn for_late_send(error: SendError, permit: &LatePermit) -> SendError {
    let Reason::WithCode { cause, number } = &error.cause else { return error };
    if !matches!(
        **cause,
        Reason::PermissionMissing { .. }
            | Reason::NeedsAppReview { .. }
            | Reason::NoReplyAfterADay { .. }
            | Reason::RequestRefused { .. }
    ) {
        return error;
    }
    let cause = match permit {
        LatePermit::StaffReply => Reason::LateReplyRefused,
        LatePermit::Template { .. } => Reason::TemplateRefused,
    };
    Failure::OutsideWindow.because(cause.with_code(number.clone()))
}

/// An error's code and subcode, each 0 if it has none.
pub fn codes(answer: &Answer) -> (i64, i64) {
    let error = answer.json::<Body>().error.unwrap_or_default();
    (error.code.number().unwrap_or_default(), error.error_subcode.number().unwrap_or_default())
}

pub fn is_dead_token(answer: &Answer) -> bool {
    matches!(codes(answer), (102 | 190, _))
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
