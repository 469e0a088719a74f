//! Running the Lua scripts, which take and return JSON.

use std::time::Duration;

use redis::Script;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::time::{sleep, timeout};

use super::{Store, StoreError, connection::REPLICA_CODES};

/// The script `lua/NAME.lua`, after the named files of `lua/lib`. With `allow-oom` it runs on a full Redis,
/// so that the queue drains; with no flag it is refused whole.
macro_rules! script {
    ($name:literal, flags $flags:literal, uses $($lib:literal),*) => {
        std::sync::LazyLock::new(|| {
            redis::Script::new(concat!(
                "#!lua flags=", $flags, "\n",
                include_str!("lua/lib/base.lua"),
                $(include_str!(concat!("lua/lib/", $lib, ".lua")),)*
                include_str!(concat!("lua/", $name, ".lua")),
            ))
        })
    };
}
pub(super) use script;

pub(super) type Lua = std::sync::LazyLock<Script>;

/// The reply of a script that only says whether it did anything.
#[derive(Deserialize)]
pub(super) struct Changed {
    #[serde(default)]
    pub changed: bool,
}

/// Too short for a person to notice.
const SHARING_WAIT: Duration = Duration::from_millis(20);

impl Store {
    /// Waits a moment for another script to go to Redis, so that one sent right after shares its fsync.
    pub async fn wait_to_share_a_sync(&self) {
        let _ = timeout(SHARING_WAIT, self.busy.notified()).await;
    }
    pub(super) async fn run<T: DeserializeOwned>(
        &self,
        script: &Script,
        args: &impl Serialize,
    ) -> Result<T, StoreError> {
        self.busy.notify_waiters();
        let mut invocation = script.key(&*self.prefix);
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
            sleep(Duration::from_millis(100)).await;
        }
    };
    timeout(patience, attempts).await.unwrap_or(Err(last_error))
}

fn is_passing(error: &redis::RedisError) -> bool {
    error.is_io_error()
        || error.is_connection_dropped()
        || matches!(error.code(), Some("LOADING" | "BUSY"))
        || error.code().is_some_and(|code| REPLICA_CODES.contains(&code))
}
