//! Running the Lua scripts, which take and return JSON. `table.rs` lists them.

mod assemble;
pub(super) mod shared;
mod table;

use std::time::Duration;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::time::{sleep, timeout};

pub use self::table::assembled_scripts;
use super::{Store, StoreError, connection::REPLICA_CODES};

/// The arguments of one script. Their type chooses the script and its reply.
pub(super) trait Script: Serialize {
    /// An enum if the script has outcomes, or else a struct that denies unknown fields, so that a
    /// misspelt reply is an error.
    type Reply: DeserializeOwned;

    fn code() -> &'static redis::Script;
}

/// The reply of a script that cannot refuse.
#[derive(Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub(super) enum Done {
    Done,
}

/// The reply of a script that only says whether it did anything.
#[derive(Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub(super) enum Write {
    Changed,
    Unchanged,
}

impl Write {
    pub fn changed(self) -> bool {
        matches!(self, Self::Changed)
    }
}

/// For a value that a script stores or compares without reading it.
pub(super) fn json_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored values are plain data")
}

pub(super) const RETRY_DELAY: Duration = Duration::from_millis(100);
/// Too short for a person to notice.
const SHARING_WAIT: Duration = Duration::from_millis(20);

impl Store {
    /// Waits a moment for another script to go to Redis, so that one sent right after shares its fsync.
    pub async fn wait_to_share_a_sync(&self) {
        let _ = timeout(SHARING_WAIT, self.busy.notified()).await;
    }

    pub(super) async fn run<S: Script>(&self, args: &S) -> Result<S::Reply, StoreError> {
        self.busy.notify_waiters();
        let mut invocation = S::code().key(&*self.prefix);
        let today = self.time_zone.load().to_datetime(jiff::Timestamp::now()).date();
        invocation.arg(serde_json::to_vec(args)?).arg(today.to_string());
        let reply: Vec<u8> = invocation.invoke_async(&mut self.redis.clone()).await?;
        Ok(serde_json::from_slice(&reply)?)
    }
}

/// Repeats an idempotent operation while Redis is away, starting or failing over, for `patience` at most.
pub(super) async fn retry_for<T, F>(
    patience: Duration,
    operation: impl Fn() -> F,
) -> Result<T, StoreError>
where
    F: Future<Output = Result<T, StoreError>>,
{
    let mut last_error = StoreError::Slow;
    let attempts = async {
        loop {
            match operation().await {
                Err(StoreError::Redis(error)) if is_passing(&error) => last_error = error.into(),
                outcome => return outcome,
            }
            sleep(RETRY_DELAY).await;
        }
    };
    timeout(patience, attempts).await.unwrap_or(Err(last_error))
}

pub(super) fn is_passing(error: &redis::RedisError) -> bool {
    error.is_io_error()
        || error.is_connection_dropped()
        || matches!(error.code(), Some("LOADING" | "BUSY"))
        || error.code().is_some_and(|code| REPLICA_CODES.contains(&code))
}
