//! Opening the shop's store, for the bot or for a command.

use anyhow::Context;
use secrecy::ExposeSecret;

use crate::{
    config::{Live, Shop, StoreSettings},
    store::{PrivateRedis, Store},
};

/// The store, and the private Redis behind it if this process started one.
pub struct Storage {
    pub store: Store,
    private: Option<PrivateRedis>,
}

impl Storage {
    /// For a command that works on the bot's data, whether or not the bot is running.
    pub async fn visit(settings: &StoreSettings, shop: Live<Shop>) -> anyhow::Result<Self> {
        let (url, private) = match &settings.url {
            Some(url) => (url.expose_secret().to_owned(), None),
            None => PrivateRedis::visit(&settings.data_dir).await?,
        };
        Self::connect(&url, private, settings, shop).await
    }

    pub async fn close(self) {
        if let Some(private) = self.private {
            private.stop().await;
        }
    }

    pub(super) async fn own(settings: &StoreSettings, shop: Live<Shop>) -> anyhow::Result<Self> {
        if settings.url.is_some() {
            return Self::visit(settings, shop).await;
        }
        let private = PrivateRedis::own(&settings.data_dir).await?;
        Self::connect(&private.url(), Some(private), settings, shop).await
    }

    async fn connect(
        url: &str,
        private: Option<PrivateRedis>,
        settings: &StoreSettings,
        shop: Live<Shop>,
    ) -> anyhow::Result<Self> {
        let setting = if settings.url.is_some() { "REDIS_URL" } else { "DATA_DIR" };
        let store = Store::connect(url, &settings.prefix, shop).await;
        Ok(Self {
            store: store.with_context(|| format!("cannot use the Redis of {setting}"))?,
            private,
        })
    }
}
