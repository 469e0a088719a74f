//! Opening the shop's store, for the bot or for a command.

use anyhow::Context;
use jiff::tz::TimeZone;
use secrecy::ExposeSecret;
use tokio_util::sync::DropGuard;

use crate::{
    config::StoreSettings,
    store::{BackupError, PrivateRedis, PrivateRedisError, Store},
};

/// The store, and this process's hold on the private Redis if that is behind it.
pub struct Storage {
    pub store: Store,
    private: Option<PrivateRedis>,
    /// Held by a bot, so that a restore is refused.
    presence: Option<DropGuard>,
}

impl Storage {
    /// For a command that works on the bot's data, whether or not the bot is running.
    pub async fn visit(settings: &StoreSettings, zone: TimeZone) -> anyhow::Result<Self> {
        Self::open(settings, zone, PrivateRedis::visit(&settings.data_dir)).await
    }

    /// For a restore, which shares DATA_DIR with no bot.
    pub async fn take(settings: &StoreSettings, zone: TimeZone) -> anyhow::Result<Self> {
        let opened = Self::open(settings, zone, PrivateRedis::own(&settings.data_dir)).await;
        opened.map_err(|error| match error.downcast_ref() {
            Some(PrivateRedisError::InUse(_)) => BackupError::FolderInUse.into(),
            _ => error,
        })
    }

    pub async fn close(self) {
        drop(self.presence);
        if let Some(private) = self.private {
            private.stop().await;
        }
    }

    pub(super) async fn own(settings: &StoreSettings, zone: TimeZone) -> anyhow::Result<Self> {
        let storage = Self::open(settings, zone, PrivateRedis::own(&settings.data_dir)).await?;
        let presence = Some(storage.store.announce_bot().await?);
        Ok(Self { presence, ..storage })
    }

    /// `private` is awaited only if there is no REDIS_URL.
    async fn open(
        settings: &StoreSettings,
        zone: TimeZone,
        private: impl Future<Output = Result<PrivateRedis, PrivateRedisError>>,
    ) -> anyhow::Result<Self> {
        let (setting, url, private) = match &settings.url {
            Some(url) => ("REDIS_URL", url.expose_secret().to_owned(), None),
            None => {
                let private = private.await?;
                ("DATA_DIR", private.url(), Some(private))
            }
        };
        let store = Store::connect(&url, &settings.prefix, zone).await;
        let store = store.with_context(|| format!("cannot use the Redis of {setting}"))?;
        Ok(Self { store, private, presence: None })
    }
}
