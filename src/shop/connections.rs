//! Keeping the keys and tokens in use up to date with those that the console has stored.
//!
//! They are read every second, and at once wherever an old one would do harm: before a turn that comes with
//! a new version, after a send that was refused, and before a webhook is refused or ignored.

use std::{
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use tokio::{sync::watch, time::sleep};

use super::Shop;
use crate::{
    channel::Adapter,
    config::{Connections, Env, Service},
    domain::{Channel, Reason},
    store::{SetupProgress, Store, StoreError},
};

const POLL: Duration = Duration::from_secs(1);

pub(super) struct ConnectionFollower {
    in_use: watch::Sender<Arc<Connections>>,
    reads_begun: AtomicU64,
    last_read: Mutex<SecretsRead>,
}

struct SecretsRead {
    /// Its place among all reads, so that a slow one never undoes a later one.
    number: u64,
    secrets: Env,
    progress: SetupProgress,
}

impl ConnectionFollower {
    /// Reads the stored secrets for the first time. `own` are the connections that the environment sets.
    pub async fn start(own: &Connections, store: &Store) -> Result<Self, StoreError> {
        let (secrets, progress) = store.secrets_and_progress().await?;
        Ok(Self {
            in_use: watch::Sender::new(own.with_stored(&secrets).into()),
            reads_begun: AtomicU64::new(1),
            last_read: Mutex::new(SecretsRead { number: 0, secrets, progress }),
        })
    }

    pub fn in_use(&self) -> Arc<Connections> {
        self.in_use.borrow().clone()
    }

    fn last_read(&self) -> MutexGuard<'_, SecretsRead> {
        self.last_read.lock().expect("no holder panics")
    }
}

impl Shop {
    /// The keys and tokens in use: the environment's, and for the other services those set in the console.
    pub fn connections(&self) -> Arc<Connections> {
        self.connections.in_use()
    }

    /// How far the set-up has come, as of the last [`Self::refresh_connections`].
    pub fn setup_progress(&self) -> SetupProgress {
        self.connections.last_read().progress.clone()
    }

    /// Reads the stored secrets, and puts them in use if they have changed.
    pub async fn refresh_connections(&self) -> Result<(), StoreError> {
        let number = self.connections.reads_begun.fetch_add(1, Ordering::Relaxed);
        let (secrets, progress) = self.store.secrets_and_progress().await?;
        let mut last = self.connections.last_read();
        if number < last.number {
            return Ok(());
        }
        if secrets != last.secrets {
            let connections = self.settings.connections.with_stored(&secrets);
            self.channels.update(&connections.channels);
            self.agent.model().set_key(connections.claude.as_ref());
            self.connections.in_use.send_replace(connections.into());
        }
        (last.number, last.secrets, last.progress) = (number, secrets, progress);
        Ok(())
    }

    /// Whether the owner has changed a secret since `used` was in use. False if Redis cannot say.
    pub async fn has_newer_connections(&self, used: &Arc<Connections>) -> bool {
        self.refresh_connections().await.is_ok() && !Arc::ptr_eq(used, &self.connections())
    }

    /// Whether the owner's attempt to connect the channel is under way. False if Redis cannot say.
    pub async fn is_being_connected(&self, channel: Channel) -> bool {
        let Some(service) = self.service_set_in_console(channel) else { return false };
        self.store.staged_secrets(service).await.is_ok_and(|staged| staged.is_some())
    }

    /// The adapters that may know a request which `tried` did not: one whose secrets another process has
    /// just stored, and one that the owner is connecting now.
    pub async fn newer_adapters(
        &self,
        channel: Channel,
        tried: Option<&Arc<dyn Adapter>>,
    ) -> Result<Vec<Arc<dyn Adapter>>, StoreError> {
        let Some(service) = self.service_set_in_console(channel) else { return Ok(Vec::new()) };
        // In this order, since secrets are stored before they are unstaged.
        let staged = self.store.staged_secrets(service).await?;
        self.refresh_connections().await?;
        let stored = self.channels.get(channel).filter(|it| !is_same(Some(it), tried));
        let staged =
            staged.and_then(|values| self.settings.connections.with(service, &values).ok());
        let staged = staged.and_then(|it| self.channels.make(channel, &it.channels));
        Ok(stored.into_iter().chain(staged).collect())
    }

    /// Notes for the checklist that a channel has delivered an answer. Only its first is written.
    pub async fn note_answered(&self, channel: Channel) {
        let is_first = !self.connections.last_read().progress.answered.contains(&channel);
        // After a failure, the next answer counts.
        if is_first && self.store.note_answered(channel).await.is_ok() {
            self.connections.last_read().progress.answered.push(channel);
        }
    }

    /// Tells the log what keeps the bot from answering anyone.
    pub fn warn_of_missing_connections(&self) {
        if !self.agent.model().has_key() {
            tracing::warn!("{}; add one at /console/setup", Reason::NoApiKey);
        }
        if self.channels.enabled().is_empty() {
            tracing::warn!("no channel is set up, so no customer can write; see /console/setup");
        }
    }

    /// Reads the stored secrets every second. Never returns.
    pub(super) async fn follow_connections(&self) {
        loop {
            sleep(POLL).await;
            // A Redis that is away has a fault of its own.
            let _ = self.refresh_connections().await;
        }
    }

    /// Returns once the channel's adapter is no longer `adapter`.
    pub(super) async fn adapter_replaced(
        &self,
        channel: Channel,
        adapter: Option<&Arc<dyn Adapter>>,
    ) {
        let mut changes = self.connections.in_use.subscribe();
        while is_same(self.channels.get(channel).as_ref(), adapter) {
            changes.changed().await.expect("the shop holds the sender");
        }
    }

    /// The channel's service, unless the environment sets it up.
    fn service_set_in_console(&self, channel: Channel) -> Option<Service> {
        Service::of_channel(channel).filter(|&service| !self.settings.connections.has(service))
    }
}

fn is_same(one: Option<&Arc<dyn Adapter>>, other: Option<&Arc<dyn Adapter>>) -> bool {
    let address = |adapter: &Arc<dyn Adapter>| Arc::as_ptr(adapter).cast::<()>();
    one.map(address) == other.map(address)
}
