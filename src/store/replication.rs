//! Promising something only once a failover cannot lose it.

use std::time::Instant;

use tokio::time::{sleep, timeout};

use super::{
    Replicas, Store, StoreError, connection::primary_changed, inbox::ACCEPT_TIMEOUT,
    script::RETRY_DELAY,
};

const KEY_MARKER: &str = "replica-marker";

impl Store {
    /// Waits until a replica has all that this store has written or read since the moment `since`.
    /// With no replica in reach it succeeds too, and [`Self::check_replicas`] tells of that.
    ///
    /// Fails if the primary may have changed since, because the new one may lack those writes.
    pub async fn wait_for_replica(&self, since: Instant) -> Result<(), StoreError> {
        if !self.is_replicated() {
            return Ok(());
        }
        let link = self.redis.only_link_since(since).ok_or_else(primary_changed)?;
        Ok(link.wait_for_replica(&self.key(KEY_MARKER)).await?)
    }

    /// Makes a webhook's idempotent `write` and waits for a replica. After a failover between the two it
    /// writes again, since not every sender delivers again.
    pub async fn replicated<T>(
        &self,
        mut write: impl AsyncFnMut() -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let first_try = Instant::now();
        loop {
            let since = Instant::now();
            let written = write().await?;
            let waited = timeout(ACCEPT_TIMEOUT, self.wait_for_replica(since)).await;
            match waited.unwrap_or(Err(StoreError::Slow)) {
                Ok(()) => return Ok(written),
                Err(_) if first_try.elapsed() < ACCEPT_TIMEOUT => sleep(RETRY_DELAY).await,
                Err(error) => {
                    tracing::error!("a webhook may not have reached a replica: {error}");
                    return Err(error);
                }
            }
        }
    }

    /// Whether there are Sentinels, or this process has ever seen a replica.
    pub fn is_replicated(&self) -> bool {
        self.redis.is_replicated()
    }

    pub fn has_sentinels(&self) -> bool {
        self.redis.address().has_sentinels()
    }

    /// Asks the primary. What it finds decides whether writes wait from now on.
    pub async fn check_replicas(&self) -> Result<Replicas, StoreError> {
        Ok(self.redis.link().await?.check_replicas(&self.key(KEY_MARKER)).await?)
    }
}
