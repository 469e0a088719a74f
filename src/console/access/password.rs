//! Hashing and checking passwords, with Argon2id.

use anyhow::ensure;
use argon2::{Argon2, Params, PasswordHasher, PasswordVerifier, password_hash::phc::PasswordHash};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

const SHORTEST: usize = 8;
const MAX_CHARS: usize = 200;
/// OWASP's setting for one pass. It is also large enough that glibc hands it back after each check.
const MEMORY_KIB: u32 = 46 * 1024;

/// A check takes 46 MiB and a core, so a flood of sign-ins waits in line and leaves the bot its share.
static CHECKS: Semaphore = Semaphore::const_new(1);

pub struct Password(String);

impl Password {
    /// Keyboards differ in how they compose Vietnamese letters.
    pub fn new(typed: &str) -> Self {
        Self(typed.nfc().collect())
    }

    /// Fails for a password that is too short or too long.
    pub fn hash(&self) -> anyhow::Result<String> {
        let fits = (SHORTEST..=MAX_CHARS).contains(&self.0.chars().count());
        ensure!(fits, "a password has {SHORTEST} to {MAX_CHARS} characters");
        let salt = crate::crypto::random_token();
        let cost = Params::new(MEMORY_KIB, 1, 1, None).map_err(anyhow::Error::msg)?;
        let hash =
            Argon2::from(cost).hash_password_with_salt(self.0.as_bytes(), &salt.as_bytes()[..32]);
        Ok(hash.map_err(anyhow::Error::msg)?.to_string())
    }

    pub(super) async fn matches(self, hash: String) -> bool {
        let turn = CHECKS.acquire().await;
        let check = move || {
            // Held here, since the work goes on when a client hangs up.
            let _turn = turn;
            PasswordHash::new(&hash).is_ok_and(|hash| {
                Argon2::default().verify_password(self.0.as_bytes(), &hash).is_ok()
            })
        };
        tokio::task::spawn_blocking(check).await.unwrap_or(false)
    }
}
