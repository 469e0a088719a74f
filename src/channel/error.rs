//! One vocabulary of failure for every platform, divided by what the caller should do.

use std::time::Duration;

use crate::domain::Reason;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct SendError {
    pub kind: Failure,
    /// Fit for the log: no secret, URL, customer id or text, and so none of the platform's own words.
    pub cause: Reason,
    /// A quota or a restriction on sending. No check shows its end; only a message that goes out does.
    pub is_limit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case", prefix = "send_")]
pub enum Failure {
    /// Refused for a passing reason: worth a few more tries.
    Retry,
    /// Throttled or unreachable, so certainly not delivered. A named wait holds for the whole account.
    Wait(Option<Duration>),
    /// The time went on getting a new token. Nothing was delivered, and a retry can start at once.
    TokenRefreshed,
    /// A dead token, or another fault of the account that only its owner can mend.
    Credentials,
    /// The customer last wrote too long ago.
    OutsideWindow,
    /// This message will never be taken.
    Final,
    /// It may have been delivered.
    Unknown,
}

impl Failure {
    pub fn because(self, cause: Reason) -> SendError {
        SendError { kind: self, cause, is_limit: false }
    }
}
