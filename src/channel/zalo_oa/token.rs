//! Keeping the OA's token pair alive.
//!
//! A refresh token works once, and spending it kills the old access token. A pair that is lost
//! needs the owner to authorise the app again. So one task in one process refreshes at a time,
//! nothing can cancel it, and the new pair is in Redis before anyone uses it.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use jiff::{SignedDuration, Timestamp};
use secrecy::ExposeSecret;
use tokio::{
    sync::OwnedMutexGuard,
    time::{Instant, sleep, timeout},
};

use super::{
    ZaloOaSettings,
    oauth::{self, Credential},
};
use crate::{
    channel::{Failure, SendError, exchange},
    crypto::secret_digest,
    domain::Reason,
    store::{RefreshLock, Store, StoreError, ZaloTokens},
};

/// How long the refresh lock lasts. It covers two calls: with the stored token, then the configured one.
const LOCK_TIMEOUT: Duration = exchange::TIMEOUT.saturating_mul(3);
/// How long a caller waits for a refresh, which then goes on without it.
const REFRESH_WAIT_TIMEOUT: Duration = Duration::from_secs(12);
const POLL: Duration = Duration::from_millis(50);
const COOLDOWN_AFTER_REFUSAL: Duration = Duration::from_secs(60);
const COOLDOWN_AFTER_FAULT: Duration = Duration::from_secs(1);
/// When this many access tokens in a row are rejected, another will not help.
const MAX_REJECTIONS: u32 = 3;

#[derive(Clone)]
pub struct TokenKeeper(Arc<Shared>);

struct Shared {
    settings: ZaloOaSettings,
    http: reqwest::Client,
    store: Store,
    /// Held for the whole of a refresh, so that this process's callers queue here and not on Redis.
    refreshing: Arc<tokio::sync::Mutex<()>>,
    memory: Mutex<Memory>,
}

/// What this process has learned from Zalo's answers.
#[derive(Default)]
struct Memory {
    rejected_token: Option<String>,
    rejections_in_a_row: u32,
    /// No refresh starts before this time, for this reason.
    cooldown: Option<(Instant, SendError)>,
}

impl TokenKeeper {
    pub fn new(settings: ZaloOaSettings, http: reqwest::Client, store: Store) -> Self {
        let (refreshing, memory) = Default::default();
        Self(Arc::new(Shared { settings, http, store, refreshing, memory }))
    }

    /// The stored access token, if it will work for `span` more.
    pub async fn good_for(&self, span: SignedDuration) -> Result<Option<String>, SendError> {
        let stored = self.0.store.zalo_tokens().await.map_err(store_failure)?;
        Ok(stored.filter(|tokens| self.is_good(tokens, span)).map(|tokens| tokens.access))
    }

    /// Refreshes the pair, unless it will work for `span` more.
    pub async fn ensure(&self, span: SignedDuration) -> Result<(), SendError> {
        if self.good_for(span).await?.is_some() {
            return Ok(());
        }
        let refresh = async {
            let turn = self.0.refreshing.clone().lock_owned().await;
            let Some(lock) = self.lock_unless_renewed(span).await? else { return Ok(()) };
            let keeper = self.clone();
            self.run_uncancelled(turn, lock, async move { keeper.refresh(span).await }).await
        };
        timeout(REFRESH_WAIT_TIMEOUT, refresh).await.map_err(|_| unfinished())?
    }

    /// Replaces the pair with the one that the owner's consent gives.
    pub async fn redeem(&self, code: String, verifier: String) -> Result<(), SendError> {
        let turn = self.0.refreshing.clone().lock_owned().await;
        let lock = loop {
            match self.0.store.lock_zalo_refresh(LOCK_TIMEOUT).await.map_err(store_failure)? {
                Some(lock) => break lock,
                None => sleep(POLL).await,
            }
        };
        let keeper = self.clone();
        let exchange = async move {
            let Shared { settings, http, store, .. } = &*keeper.0;
            let stored = store.zalo_tokens().await.map_err(store_failure)?;
            let spent = stored.and_then(|tokens| tokens.spent_setting);
            let credential = Credential::Code { code: &code, verifier: &verifier };
            keeper.save(&oauth::request_tokens(settings, http, credential, spent).await?).await;
            *keeper.memory() = Memory::default();
            Ok(())
        };
        self.run_uncancelled(turn, lock, exchange).await
    }

    pub async fn settle(&self) {
        drop(self.0.refreshing.lock().await);
    }

    pub fn note_accepted(&self) {
        self.memory().rejections_in_a_row = 0;
    }

    pub fn note_rejected(&self, token: String) {
        let mut memory = self.memory();
        if memory.rejected_token.as_ref() == Some(&token) {
            return;
        }
        memory.rejected_token = Some(token);
        memory.rejections_in_a_row += 1;
        if memory.rejections_in_a_row >= MAX_REJECTIONS {
            memory.cool_down_after(Failure::Credentials.because(Reason::OaRejectsNewTokens));
        }
    }

    /// Runs `work` where the caller's end cannot cancel it, then gives up both locks.
    async fn run_uncancelled(
        &self,
        turn: OwnedMutexGuard<()>,
        lock: RefreshLock,
        work: impl Future<Output = Result<(), SendError>> + Send + 'static,
    ) -> Result<(), SendError> {
        let store = self.0.store.clone();
        let task = tokio::spawn(async move {
            let outcome = work.await;
            // A lock that cannot be released lapses by itself.
            store.unlock_zalo_refresh(lock).await.ok();
            drop(turn);
            outcome
        });
        task.await.map_err(|_| unfinished())?
    }

    /// `None` when someone else's refresh has done the job meanwhile.
    async fn lock_unless_renewed(
        &self,
        span: SignedDuration,
    ) -> Result<Option<RefreshLock>, SendError> {
        while self.good_for(span).await?.is_none() {
            self.memory().check_cooldown()?;
            match self.0.store.lock_zalo_refresh(LOCK_TIMEOUT).await.map_err(store_failure)? {
                Some(lock) => return Ok(Some(lock)),
                None => sleep(POLL).await,
            }
        }
        Ok(None)
    }

    /// Gets and stores a new pair, unless another process just has. The caller must hold the refresh lock.
    async fn refresh(&self, span: SignedDuration) -> Result<(), SendError> {
        let stored = self.0.store.zalo_tokens().await.map_err(store_failure)?;
        if stored.as_ref().is_some_and(|tokens| self.is_good(tokens, span)) {
            return Ok(());
        }
        let obtained = self.obtain(stored).await;
        let tokens = obtained.inspect_err(|error| self.memory().cool_down_after(error.clone()))?;
        self.save(&tokens).await;
        tracing::info!("renewed the Zalo OA token");
        Ok(())
    }

    /// Gets a new pair with the stored refresh token. If there is none or Zalo refuses it, tries the configured
    /// token, unless that has been used already.
    async fn obtain(&self, stored: Option<ZaloTokens>) -> Result<ZaloTokens, SendError> {
        let Shared { settings, http, .. } = &*self.0;
        let spent = stored.as_ref().and_then(|tokens| tokens.spent_setting.clone());
        let refusal = match stored {
            Some(old) => match oauth::request_tokens(
                settings,
                http,
                Credential::RefreshToken(&old.refresh),
                spent.clone(),
            )
            .await
            {
                Err(error) if error.kind == Failure::Credentials => error,
                outcome => return outcome,
            },
            None => Failure::Credentials.because(Reason::OaHasNoToken),
        };
        let Some(configured) = &settings.first_refresh_token else { return Err(refusal) };
        let digest = Some(secret_digest(configured.expose_secret()));
        if digest == spent {
            return Err(refusal);
        }
        oauth::request_tokens(
            settings,
            http,
            Credential::RefreshToken(configured.expose_secret()),
            digest,
        )
        .await
    }

    /// Stores the pair, retrying until Redis takes it, since there is no other copy.
    async fn save(&self, tokens: &ZaloTokens) {
        let Err(error) = self.0.store.save_zalo_tokens(tokens).await else { return };
        tracing::error!(%error, "cannot store the new Zalo OA token yet; stopping now would lose it");
        while self.0.store.save_zalo_tokens(tokens).await.is_err() {
            sleep(COOLDOWN_AFTER_FAULT).await;
        }
    }

    fn is_good(&self, tokens: &ZaloTokens, span: SignedDuration) -> bool {
        tokens.expires_at.duration_since(Timestamp::now()) > span
            && self.memory().rejected_token.as_ref() != Some(&tokens.access)
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.0.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Memory {
    fn cool_down_after(&mut self, error: SendError) {
        let refused = error.kind == Failure::Credentials;
        let wait = if refused { COOLDOWN_AFTER_REFUSAL } else { COOLDOWN_AFTER_FAULT };
        self.cooldown = Some((Instant::now() + wait, error));
    }

    fn check_cooldown(&self) -> Result<(), SendError> {
        match &self.cooldown {
            Some((until, error)) if Instant::now() < *until => Err(error.clone()),
            _ => Ok(()),
        }
    }
}

fn unfinished() -> SendError {
    Failure::Wait(None).because(Reason::OaTokenBeingRenewed)
}

fn store_failure(error: StoreError) -> SendError {
    Failure::Wait(None).because(Reason::OaTokenUnavailable { cause: error.reason().into() })
}
