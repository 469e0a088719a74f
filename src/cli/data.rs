//! How a command reaches the bot's data, and notices when it is looking in the wrong place.

use std::{fmt, sync::Arc};

use anyhow::ensure;

use crate::{
    app::Storage,
    config::{API_KEY, Env, Profile, Service, Settings, StoreSettings},
    shop::load_profile,
    store::{PrivateRedis, Store, StoreError},
};

/// How much a store has been used. With the wrong settings, a command finds one that no bot has used.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Usage {
    Empty,
    /// It holds only what was set up in advance, such as accounts.
    SetUp,
    /// A bot runs on it, or it has had a customer.
    InUse,
}

/// The store that this shell's settings lead to. It displays as where that is.
pub struct Data {
    settings: StoreSettings,
    profile: Arc<Profile>,
}

/// The environment, with the console's Claude key if it has none of its own. No other stored secret is taken.
pub async fn env_with_stored_key() -> anyhow::Result<Env> {
    let mut env = Env::load()?;
    if env.get(API_KEY).is_none() {
        let stored = Data::of(&env)?.peek(async |store| store.secrets().await.map(Some)).await;
        env.fill_from(&stored.unwrap_or_default(), Service::CLAUDE.form.variables);
    }
    Ok(env)
}

impl Data {
    pub fn locate() -> anyhow::Result<Self> {
        let settings = Settings::from_env(&Env::load()?)?;
        // A running bot outlives a broken shop file, and its data must stay within reach meanwhile.
        let profile = Profile::load(&settings.shop_file).or_else(|error| {
            if settings.store.url.is_none() && !settings.store.data_dir.exists() {
                return Err(error);
            } else if settings.expects_shop_file() {
                eprintln!("shopbot: {error}; going on without it");
            }
            Ok(Profile::unnamed())
        })?;
        Ok(Self { settings: settings.store, profile: Arc::new(profile) })
    }

    /// Finds the store without reading the shop file, which a new server may not have.
    pub fn of(env: &Env) -> anyhow::Result<Self> {
        let settings = Settings::from_env(env)?.store;
        Ok(Self { settings, profile: Arc::new(Profile::unnamed()) })
    }

    /// The stored profile, or else the shop file's.
    pub async fn profile(&self, store: &Store) -> Arc<Profile> {
        let stored = load_profile(store, &self.profile).await.ok().flatten();
        stored.map_or(self.profile.clone(), Arc::new)
    }

    /// Reads from the store, for a command that can do without it. `None` if no bot has made one, or it cannot
    /// be read.
    pub async fn peek<T>(
        &self,
        read: impl AsyncFnOnce(&Store) -> Result<Option<T>, StoreError>,
    ) -> Option<T> {
        if self.has_no_store() {
            return None;
        }
        let found = async {
            let storage = Storage::visit(&self.settings, self.profile.time_zone.clone()).await?;
            run_and_close(storage, async |store| Ok(read(store).await?)).await
        };
        let warn = |error: &anyhow::Error| eprintln!("shopbot: {error:#}; going on without it");
        found.await.inspect_err(warn).ok().flatten()
    }

    /// Runs `work` beside any bot. A store with less use than `needed` is refused, and none is made for it.
    pub async fn with_store<T>(
        &self,
        needed: Usage,
        work: impl AsyncFnOnce(&Store) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        if self.has_no_store() {
            self.require(needed, Usage::Empty)?;
        }
        let storage = Storage::visit(&self.settings, self.profile.time_zone.clone()).await?;
        run_and_close(storage, async |store| {
            let usage = usage(store).await?;
            self.require(needed, usage)?;
            if usage < Usage::InUse {
                eprintln!("shopbot: {self} has had no customer yet. {}", self.likely_cause());
            }
            work(store).await
        })
        .await
    }

    pub async fn with_store_for_restore<T>(
        &self,
        work: impl AsyncFnOnce(&Store) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        run_and_close(Storage::take(&self.settings, self.profile.time_zone.clone()).await?, work)
            .await
    }

    /// Why the bot's data may be elsewhere.
    pub fn likely_cause(&self) -> &'static str {
        match self.settings.url {
            Some(_) => "If the bot has run, check that REDIS_URL and REDIS_PREFIX are the bot's",
            None => {
                "REDIS_URL is not set in this shell or in .env: if the bot has one, set it here too; \
                 if not, run this in the bot's folder"
            }
        }
    }

    /// Whether the settings lead to a private Redis that has never run.
    fn has_no_store(&self) -> bool {
        self.settings.url.is_none() && !PrivateRedis::has_run_in(&self.settings.data_dir)
    }

    fn require(&self, needed: Usage, found: Usage) -> anyhow::Result<()> {
        let what = if found == Usage::Empty { "data" } else { "customers" };
        ensure!(found >= needed, "{self} holds no {what}. {}", self.likely_cause());
        Ok(())
    }
}

impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let StoreSettings { url, prefix, data_dir, .. } = &self.settings;
        match url {
            // The URL may hold a password.
            Some(_) => write!(f, "the Redis of REDIS_URL (prefix {prefix})"),
            None => {
                let folder = std::path::absolute(data_dir).unwrap_or_else(|_| data_dir.clone());
                write!(f, "the private Redis in {} (prefix {prefix})", folder.display())
            }
        }
    }
}

async fn usage(store: &Store) -> anyhow::Result<Usage> {
    Ok(if store.has_had_a_customer().await? || store.has_running_bot().await? {
        Usage::InUse
    } else if store.has_logged_an_event().await? {
        Usage::SetUp
    } else {
        Usage::Empty
    })
}

async fn run_and_close<T>(
    storage: Storage,
    work: impl AsyncFnOnce(&Store) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let outcome = work(&storage.store).await;
    storage.close().await;
    outcome
}
