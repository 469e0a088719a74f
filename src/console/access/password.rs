//! Hashing and checking passwords, with Argon2id.

use anyhow::ensure;
use argon2::{Argon2, Params, PasswordHasher, PasswordVerifier, password_hash::phc::PasswordHash};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use crate::{console::Viewer, domain::Account};

const MIN_CHARS: usize = 8;
const MAX_CHARS: usize = 200;
/// OWASP's setting for one pass. It is also large enough that glibc hands it back after each check.
const MEMORY_KIB: u32 = 46 * 1024;

/// A check takes 46 MiB and a core, so a flood of sign-ins waits in line and leaves the bot its share.
static HASHING_PERMIT: Semaphore = Semaphore::const_new(1);

pub struct Password(String);

impl Password {
    /// Normalises the text to NFC, since keyboards differ in how they compose Vietnamese letters.
    pub fn new(typed: &str) -> Self {
        Self(typed.nfc().collect())
    }

    /// Fails for a password that is too short or too long.
    pub fn hash(&self) -> anyhow::Result<String> {
        ensure!(self.has_valid_length(), "a password has {MIN_CHARS} to {MAX_CHARS} characters");
        let salt = crate::crypto::random_token();
        let cost = Params::new(MEMORY_KIB, 1, 1, None).map_err(anyhow::Error::msg)?;
        let hash =
            Argon2::from(cost).hash_password_with_salt(self.0.as_bytes(), &salt.as_bytes()[..32]);
        Ok(hash.map_err(anyhow::Error::msg)?.to_string())
    }

    /// Hashes a new password that a form asked for twice. The error says why not, in the viewer's language.
    pub(in crate::console) async fn choose(
        typed: &str,
        again: &str,
        page: &Viewer,
    ) -> Result<String, String> {
        let password = Self::new(typed);
        if !password.has_valid_length() {
            return Err(page.t(
                format!("Mật khẩu cần từ {MIN_CHARS} đến {MAX_CHARS} ký tự."),
                format!("A password has {MIN_CHARS} to {MAX_CHARS} characters."),
            ));
        }
        if password.0 != Self::new(again).0 {
            return Err(page
                .t("Hai mật khẩu không giống nhau.", "The two passwords differ.")
                .into());
        }
        let hash = run_one_at_a_time(move || password.hash().ok()).await;
        hash.ok_or_else(|| page.t("Hãy thử lại.", "Please try again.").into())
    }

    pub(super) async fn matches(self, account: &Account) -> bool {
        let hash = account.password_hash.clone();
        let check = move || {
            let hash = PasswordHash::new(&hash).ok()?;
            Argon2::default().verify_password(self.0.as_bytes(), &hash).ok()
        };
        run_one_at_a_time(check).await.is_some()
    }

    fn has_valid_length(&self) -> bool {
        (MIN_CHARS..=MAX_CHARS).contains(&self.0.chars().count())
    }
}

/// Runs `work` off the server's thread, once no other password is being hashed.
async fn run_one_at_a_time<T: Send + 'static>(
    work: impl FnOnce() -> Option<T> + Send + 'static,
) -> Option<T> {
    let permit = HASHING_PERMIT.acquire().await;
    let work = move || {
        // Held here, since the work goes on when a client hangs up.
        let _permit = permit;
        work()
    };
    tokio::task::spawn_blocking(work).await.ok()?
}
