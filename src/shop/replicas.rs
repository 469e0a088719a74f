//! The fault of a Redis that has lost its replicas.

use std::time::{Duration, Instant};

use tokio::time::sleep;

use super::{Shop, health::HEALTH_POLL};
use crate::{domain::Fault, store::Replicas};

/// Short, since writes do not wait for a replica until it has been seen.
const REPLICA_POLL: Duration = Duration::from_millis(500);
/// A new primary has no replica for a moment after every failover.
const MAX_TIME_WITHOUT_REPLICA: Duration = Duration::from_secs(5);

impl Shop {
    /// Raises the fault while the replicas are missing, and clears it when one follows. Never returns.
    pub(super) async fn watch_replicas(&self) {
        let (mut is_expected, mut missing_since) = (self.store.has_sentinels(), None);
        loop {
            match self.store.check_replicas().await {
                Ok(Replicas::Following(_)) => {
                    (is_expected, missing_since) = (true, None);
                    self.faults.clear(Fault::Replica).await;
                }
                Ok(Replicas::Missing(cause)) if is_expected => {
                    let since = missing_since.get_or_insert_with(Instant::now);
                    if since.elapsed() >= MAX_TIME_WITHOUT_REPLICA {
                        self.faults.raise(Fault::Replica, &cause).await;
                        // Without Sentinels they may be gone on purpose, so staff can end the fault for good.
                        (is_expected, missing_since) = (self.store.has_sentinels(), None);
                    }
                }
                Ok(Replicas::Missing(_)) => {}
                // A Redis that is away has a fault of its own.
                Err(_) => missing_since = None,
            }
            sleep(if self.store.is_replicated() { REPLICA_POLL } else { HEALTH_POLL }).await;
        }
    }
}
