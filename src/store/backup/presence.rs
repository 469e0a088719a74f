//! Keeps a restore and a bot from running on the same store.
//!
//! Each subscribes to a channel, then counts the subscribers of the other's, so of two that start together at
//! least one sees the other. A subscription writes nothing, is in no backup, lasts while its process is frozen,
//! and ends when its process does.

use std::{sync::Arc, time::Duration};

use futures_util::StreamExt;
use redis::{AsyncCommands, aio::PubSub};
use tokio::time::{sleep, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{BackupError, Store, StoreError};
use crate::store::connection::Link;

const BOTS: &str = "bots";
const RESTORES: &str = "restores";

const SUBSCRIBE_TIMEOUT: Duration = Duration::from_secs(5);
const RETRY_DELAY: Duration = Duration::from_millis(200);
/// A subscription is made anew this often, since a failover or a firewall can end one unnoticed.
const RENEW_INTERVAL: Duration = Duration::from_secs(60);

pub(super) struct Subscription {
    messages: PubSub,
    /// The connection to its server, which tells of a failover. Only the primary's subscribers are counted.
    link: Arc<Link>,
}

impl Store {
    /// Shows that a bot runs on this store, until the guard is dropped. Fails during a restore.
    pub async fn announce_bot(&self) -> Result<DropGuard, BackupError> {
        let stop = CancellationToken::new();
        match unless_refused(self.subscribe(BOTS).await)? {
            Some(subscription) => {
                let renewal = self.clone().stay_subscribed(subscription);
                tokio::spawn(stop.clone().run_until_cancelled_owned(renewal));
            }
            None => tracing::warn!(
                "Redis refuses SUBSCRIBE, so `shopbot restore` cannot see that this bot is running"
            ),
        }
        let guard = stop.drop_guard();
        match self.subscribers(RESTORES).await? {
            Some(1..) => Err(BackupError::RestoreRunning),
            _ => Ok(guard),
        }
    }

    /// Whether a bot runs on this store. False also if Redis will not tell.
    pub async fn has_running_bot(&self) -> Result<bool, StoreError> {
        Ok(self.subscribers(BOTS).await?.is_some_and(|bots| bots > 0))
    }

    /// Keeps bots from starting while the result is held. Fails if one is running.
    pub(super) async fn announce_restore(
        &self,
        assume_stopped: bool,
    ) -> Result<Option<Subscription>, BackupError> {
        let subscription = unless_refused(self.subscribe(RESTORES).await)?;
        let (restores, bots) = (self.subscribers(RESTORES).await?, self.subscribers(BOTS).await?);
        match (restores, bots) {
            (_, Some(1..)) => Err(BackupError::BotRunning),
            (Some(2..), _) => Err(BackupError::RestoreRunning),
            // Redis counted this restore's own subscription, so its count of bots can be trusted.
            (Some(1), Some(0)) => Ok(subscription),
            _ if assume_stopped => Ok(subscription),
            _ => Err(BackupError::BotsUnseen),
        }
    }

    async fn stay_subscribed(self, mut subscription: Subscription) {
        loop {
            tokio::select! {
                _ = timeout(RENEW_INTERVAL, subscription.messages.on_message().count()) => {}
                () = subscription.link.until_deposed() => {}
            }
            // The old one is held until the new one stands.
            subscription = loop {
                sleep(RETRY_DELAY).await;
                if let Ok(renewed) = self.subscribe(BOTS).await {
                    break renewed;
                }
            };
        }
    }

    async fn subscribe(&self, name: &str) -> Result<Subscription, StoreError> {
        let attempt = async {
            let link = self.redis.link().await?;
            let mut messages = link.client.get_async_pubsub().await?;
            messages.subscribe(self.channel(name)).await?;
            Ok(Subscription { messages, link })
        };
        timeout(SUBSCRIBE_TIMEOUT, attempt).await.unwrap_or(Err(StoreError::Slow))
    }

    /// Counts with PUBLISH, which needs the same rights as SUBSCRIBE. `None` if Redis refuses.
    async fn subscribers(&self, name: &str) -> Result<Option<u32>, StoreError> {
        unless_refused(self.redis.clone().publish(self.channel(name), "").await.map_err(Into::into))
    }

    /// Unlike keys, channels are common to all of a server's databases.
    fn channel(&self, name: &str) -> String {
        let database = self.redis.address().database();
        self.key(&format!("{name}:{database}"))
    }
}

/// `None` for a command that Redis does not allow, as a managed one may not.
fn unless_refused<T>(outcome: Result<T, StoreError>) -> Result<Option<T>, StoreError> {
    match outcome {
        Err(StoreError::Redis(error)) if matches!(error.code(), Some("NOPERM" | "ERR")) => Ok(None),
        outcome => outcome.map(Some),
    }
}
