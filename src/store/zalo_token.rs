//! The Zalo OA's live token pair, and the lock that lets one process at a time spend it.

use std::time::Duration;

use jiff::Timestamp;
use redis::AsyncCommands;
use serde::{Deserialize, Serialize};

use super::{Store, StoreError, script::json_text};

pub(super) const TOKENS: &str = "zalo:tokens";
const LOCK: &str = "zalo:refreshing";
/// As long as Zalo's code lasts.
const ATTEMPT_SECONDS: u64 = 600;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ZaloTokens {
    pub access: String,
    pub refresh: String,
    pub expires_at: Timestamp,
    /// A digest of the last `ZALO_OA_REFRESH_TOKEN` that was spent, which tells a new one from it.
    pub spent_setting: Option<String>,
}

pub struct RefreshLock(String);

/// These are scripts so that they also work on a full Redis, whose queue needs a token to drain.
#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum TokenArgs {
    Save { key: &'static str, tokens: String },
    Lock { key: &'static str, holder: String, hold_ms: u128 },
    Unlock { key: &'static str, holder: String },
}

impl Store {
    pub async fn zalo_tokens(&self) -> Result<Option<ZaloTokens>, StoreError> {
        self.get_json(self.key(TOKENS)).await
    }

    pub async fn save_zalo_tokens(&self, tokens: &ZaloTokens) -> Result<(), StoreError> {
        self.run(&TokenArgs::Save { key: TOKENS, tokens: json_text(tokens) }).await.map(drop)
    }

    /// Keeps the PKCE verifier of one attempt to connect the OA.
    pub async fn save_zalo_verifier(
        &self,
        attempt: &str,
        verifier: &str,
    ) -> Result<(), StoreError> {
        Ok(self.redis.clone().set_ex(self.attempt_key(attempt), verifier, ATTEMPT_SECONDS).await?)
    }

    /// Gives the verifier and deletes it, so that an attempt cannot be replayed.
    pub async fn take_zalo_verifier(&self, attempt: &str) -> Result<Option<String>, StoreError> {
        Ok(self.redis.clone().get_del(self.attempt_key(attempt)).await?)
    }

    fn attempt_key(&self, attempt: &str) -> String {
        self.key(&format!("zalo:attempt:{attempt}"))
    }

    /// `None` while another refresh is under way.
    pub async fn lock_zalo_refresh(
        &self,
        hold: Duration,
    ) -> Result<Option<RefreshLock>, StoreError> {
        let holder = fastrand::u64(..).to_string();
        let lock = TokenArgs::Lock { key: LOCK, holder: holder.clone(), hold_ms: hold.as_millis() };
        Ok(self.run(&lock).await?.changed().then_some(RefreshLock(holder)))
    }

    pub async fn unlock_zalo_refresh(&self, lock: RefreshLock) -> Result<(), StoreError> {
        self.run(&TokenArgs::Unlock { key: LOCK, holder: lock.0 }).await.map(drop)
    }
}
