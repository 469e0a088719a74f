//! When an alert that did not go out is tried again.

use std::{mem::replace, time::Duration};

use crate::{
    channel::{Failure, SendError},
    domain::{Reason, Sink},
    http,
};

const MAX_WAIT: Duration = Duration::from_secs(300);

pub struct SinkError {
    pub cause: Reason,
    /// The wait that the service asked for.
    pub retry_after: Option<Duration>,
}

impl From<Reason> for SinkError {
    fn from(cause: Reason) -> Self {
        Self { cause, retry_after: None }
    }
}

impl From<SendError> for SinkError {
    fn from(error: SendError) -> Self {
        let retry_after = if let Failure::Wait(wait) = error.kind { wait } else { None };
        Self { cause: error.cause, retry_after }
    }
}

/// Counts a sink's `failures` in a row, and gives the wait before the next try. `None` after a success.
pub fn retry_wait(
    sink: Sink,
    sent: &Result<(), SinkError>,
    failures: &mut u32,
) -> Option<Duration> {
    let earlier = replace(failures, if sent.is_ok() { 0 } else { *failures + 1 });
    let SinkError { cause, retry_after } = sent.as_ref().err()?;
    if earlier == 0 {
        tracing::warn!(%sink, "an alert did not go out and will be tried again: {cause}");
    }
    Some(retry_after.unwrap_or_default().clamp(http::backoff(earlier, MAX_WAIT), MAX_WAIT))
}
