//! Rewriting Redis's append-only file, which holds deleted text until then.
//!
//! `rewrite-at` stays until a rewrite has finished, since stopping Redis abandons one.

use std::time::Duration;

use redis::{AsyncCommands, RedisError};
use tokio::time::{sleep, timeout};

use crate::store::{Store, StoreError, script::shared::KEY_REWRITE_AT};

const POLL: Duration = Duration::from_millis(20);
const REWRITE_TIMEOUT: Duration = Duration::from_secs(600);

#[derive(Debug, thiserror::Error)]
pub enum RewriteError {
    #[error(
        "Redis could not rewrite its append-only file; check that its disk and memory have room"
    )]
    Failed,
    #[error("Redis does not allow a rewrite, or does not tell how one went")]
    Refused,
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<RedisError> for RewriteError {
    fn from(error: RedisError) -> Self {
        match error.code() {
            Some(_) if error.to_string().contains("Can't execute") => Self::Failed,
            Some("NOPERM" | "ERR") => Self::Refused,
            _ => Self::Store(error.into()),
        }
    }
}

impl Store {
    /// Rewrites the file if that is due, and waits for the end. False if Redis refuses, as a managed one does.
    pub async fn purge_deleted_text(&self) -> Result<bool, RewriteError> {
        match timeout(REWRITE_TIMEOUT, self.rewrite_while_due()).await {
            Ok(Err(RewriteError::Refused)) => {
                let () = self.redis.clone().del(self.key(KEY_REWRITE_AT)).await?;
                Ok(false)
            }
            Ok(outcome) => outcome.map(|()| true),
            Err(_) => Err(StoreError::Slow.into()),
        }
    }

    async fn rewrite_while_due(&self) -> Result<(), RewriteError> {
        let mut redis = self.redis.clone();
        while let Some(due) = self.due_rewrite().await? {
            // A backup keeps deleted text in Redis until it ends.
            self.wait_for_backup_to_end().await?;
            let started = match redis::cmd("BGREWRITEAOF").exec_async(&mut redis).await {
                // That one may have begun before the deletion, so another follows it.
                Err(error) if error.to_string().contains("in progress") => false,
                outcome => outcome.map(|()| true)?,
            };
            let succeeded = self.wait_for_rewrite().await?;
            if started && !succeeded {
                return Err(RewriteError::Failed);
            }
            // An erasure meanwhile has set another time, and needs another rewrite.
            if started && self.due_rewrite().await? == Some(due) {
                let () = redis.del(self.key(KEY_REWRITE_AT)).await?;
            }
        }
        Ok(())
    }

    /// The time in [`KEY_REWRITE_AT`], if it has come by Redis's clock.
    async fn due_rewrite(&self) -> Result<Option<i64>, StoreError> {
        let (at, (seconds, _)): (Option<i64>, (i64, i64)) = redis::pipe()
            .get(self.key(KEY_REWRITE_AT))
            .cmd("TIME")
            .query_async(&mut self.redis.clone())
            .await?;
        Ok(at.filter(|at| at / 1000 <= seconds))
    }

    /// Waits until no rewrite is running or scheduled, and says whether the last one succeeded.
    async fn wait_for_rewrite(&self) -> Result<bool, RewriteError> {
        loop {
            let info: String =
                redis::cmd("INFO").arg("persistence").query_async(&mut self.redis.clone()).await?;
            let says = |line| info.contains(line);
            if !says("aof_rewrite_in_progress:1") && !says("aof_rewrite_scheduled:1") {
                return Ok(!says("aof_last_bgrewrite_status:err"));
            }
            sleep(POLL).await;
        }
    }
}
