//! Staff accounts, their sessions, and the tallies that limit sign-in attempts.

use std::time::Duration;

use redis::AsyncCommands;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Store, StoreError,
    entry::Entry,
    script::{Changed, Lua, script},
};
use crate::{
    crypto::sha256,
    domain::{
        Account, StaffName,
        audit::{Event, StaffAction},
    },
};

static ACCOUNT: Lua = script!("account", flags "allow-oom", uses "conversation");
static SESSION: Lua = script!("session", flags "allow-oom", uses "conversation");
static ATTEMPT: Lua = script!("attempt", flags "allow-oom", uses);

/// Sign-in attempts that count together, such as those from one address.
#[derive(Serialize)]
pub struct Tally {
    pub of: String,
    pub most: u32,
}

#[derive(Serialize, Deserialize)]
struct Session {
    name: StaffName,
    /// Of the password's hash. That is salted, so it differs for a new password and for a namesake.
    stamp: String,
}

impl Store {
    pub async fn accounts(&self) -> Result<Vec<Account>, StoreError> {
        let stored: Vec<String> = self.redis.clone().hvals(self.key("accounts")).await?;
        let mut accounts: Vec<Account> =
            stored.iter().map(|account| serde_json::from_str(account)).collect::<Result<_, _>>()?;
        accounts.sort_by_key(|account| account.name.key());
        Ok(accounts)
    }

    pub async fn account(&self, name: &StaffName) -> Result<Option<Account>, StoreError> {
        let stored: Option<String> =
            self.redis.clone().hget(self.key("accounts"), name.key()).await?;
        Ok(stored.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// Replaces any account of that name, which ends its sessions.
    pub async fn put_account(&self, account: &Account, by: &str) -> Result<(), StoreError> {
        let detail = format!("{} ({})", account.name, account.role);
        let entry = Entry::from(&Event::by_staff(by, StaffAction::AddAccount, Some(detail)));
        let args = json!({ "name": account.name.key(), "account": json!(account).to_string(), "entry": entry });
        self.run::<Changed>(&ACCOUNT, &args).await.map(drop)
    }

    /// False if there was none.
    pub async fn remove_account(&self, name: &StaffName, by: &str) -> Result<bool, StoreError> {
        let event = Event::by_staff(by, StaffAction::RemoveAccount, Some(name.to_string()));
        let args = json!({ "name": name.key(), "entry": Entry::from(&event) });
        Ok(self.run::<Changed>(&ACCOUNT, &args).await?.changed)
    }

    /// Only the token's digest is kept, so a copy of the data opens no session.
    pub async fn open_session(
        &self,
        token: &str,
        account: &Account,
        lasts: Duration,
    ) -> Result<(), StoreError> {
        let session = Session { name: account.name.clone(), stamp: digest(&account.password_hash) };
        let event = Event::by_staff(account.name.as_str(), StaffAction::SignIn, None);
        let args = json!({
            "id": digest(token), "session": json!(session).to_string(), "seconds": lasts.as_secs(),
            "entry": Entry::from(&event),
        });
        self.run::<Changed>(&SESSION, &args).await.map(drop)
    }

    pub async fn close_session(&self, token: &str, staff: &str) -> Result<(), StoreError> {
        let entry = Entry::from(&Event::by_staff(staff, StaffAction::SignOut, None));
        self.run::<Changed>(&SESSION, &json!({ "id": digest(token), "entry": entry }))
            .await
            .map(drop)
    }

    pub async fn signed_in(&self, token: &str) -> Result<Option<Account>, StoreError> {
        let key = self.key(&format!("session:{}", digest(token)));
        let stored: Option<String> = self.redis.clone().get(key).await?;
        let Some(stored) = stored else { return Ok(None) };
        let Session { name, stamp } = serde_json::from_str(&stored)?;
        Ok(self.account(&name).await?.filter(|account| digest(&account.password_hash) == stamp))
    }

    /// Counts an attempt before it is judged, so that parallel ones cannot slip through.
    /// If a tally is full, nothing is counted, and this gives the wait until it lapses.
    pub async fn count_attempt(
        &self,
        tallies: &[Tally],
        window: Duration,
    ) -> Result<Option<Duration>, StoreError> {
        #[derive(Deserialize)]
        struct Verdict {
            wait_ms: Option<u64>,
        }
        let args = json!({ "tallies": tallies, "seconds": window.as_secs() });
        Ok(self.run::<Verdict>(&ATTEMPT, &args).await?.wait_ms.map(Duration::from_millis))
    }

    pub async fn refund_attempt(&self, tallies: &[Tally]) -> Result<(), StoreError> {
        self.run::<Changed>(&ATTEMPT, &json!({ "tallies": tallies, "refund": true }))
            .await
            .map(drop)
    }
}

fn digest(secret: &str) -> String {
    hex::encode(sha256(&[secret.as_bytes()]))
}
