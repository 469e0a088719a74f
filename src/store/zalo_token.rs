//! The Zalo OA's live token pair, and the lock that lets one process at a time spend it.

use std::time::Duration;

use jiff::Timestamp;
use redis::AsyncCommands;
use serde::{Deserialize, Serialize};

use super::{Store, StoreError};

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

pub struct RefreshLock(u64);

impl Store {
    pub async fn zalo_tokens(&self) -> Result<Option<ZaloTokens>, StoreError> {
        let stored: Option<String> = self.redis.clone().get(self.key(TOKENS)).await?;
        Ok(stored.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// Works on a full Redis too: the pair cannot be had again.
    pub async fn save_zalo_tokens(&self, tokens: &ZaloTokens) -> Result<(), StoreError> {
        let script =
            redis::Script::new("#!lua flags=allow-oom\nredis.call('SET', KEYS[1], ARGV[1])");
        let json = serde_json::to_string(tokens)?;
        Ok(script.key(self.key(TOKENS)).arg(json).invoke_async(&mut self.redis.clone()).await?)
    }

    /// Keeps the PKCE verifier of one attempt to connect the OA.
    pub async fn save_zalo_verifier(
        &self,
        attempt: &str,
        verifier: &str,
    ) -> Result<(), StoreError> {
        Ok(self.redis.clone().set_ex(self.attempt_key(attempt), verifier, ATTEMPT_SECONDS).await?)
    }

    /// Gives it once.
    pub async fn take_zalo_verifier(&self, attempt: &str) -> Result<Option<String>, StoreError> {
        Ok(self.redis.clone().get_del(self.attempt_key(attempt)).await?)
    }

    fn attempt_key(&self, attempt: &str) -> String {
        self.key(&format!("zalo:attempt:{attempt}"))
    }

    /// `None` while another refresh is under way. Works on a full Redis, whose queue needs a token to drain.
    pub async fn lock_zalo_refresh(
        &self,
        hold: Duration,
    ) -> Result<Option<RefreshLock>, StoreError> {
        let token = fastrand::u64(..);
        let script = redis::Script::new(
            "#!lua flags=allow-oom\nreturn redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2])",
        );
        let mut invocation = script.key(self.key(LOCK));
        invocation.arg(token).arg(hold.as_millis() as u64);
        let taken: bool = invocation.invoke_async(&mut self.redis.clone()).await?;
        Ok(taken.then_some(RefreshLock(token)))
    }

    pub async fn unlock_zalo_refresh(&self, lock: RefreshLock) -> Result<(), StoreError> {
        let script = redis::Script::new(
            "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end",
        );
        Ok(script.key(self.key(LOCK)).arg(lock.0).invoke_async(&mut self.redis.clone()).await?)
    }
}
