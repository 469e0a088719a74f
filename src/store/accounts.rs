//! Staff accounts, their sessions, and the tallies that limit sign-in attempts.

use std::time::Duration;

use redis::AsyncCommands;
use serde::{Deserialize, Serialize};

use super::{
    Store, StoreError,
    entry::Entry,
    script::{
        json_text,
        shared::{KEY_ACCOUNTS, KEY_SESSION},
    },
};
use crate::{
    crypto::secret_digest,
    domain::{
        Account, Actor, StaffName,
        audit::{Event, StaffAction},
    },
};

/// Sign-in attempts that count together, such as those from one address.
#[derive(Serialize)]
pub struct Tally {
    pub of: String,
    pub most: u32,
}

#[derive(Serialize, Deserialize)]
struct Session {
    name: StaffName,
    /// The [`Account::password_stamp`] at sign-in.
    stamp: String,
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum AccountArgs {
    Put { name: String, account: String, entry: Entry },
    Remove { name: String, entry: Entry },
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum SessionArgs {
    Open { id: String, session: String, seconds: u64, entry: Entry },
    Close { id: String, entry: Entry },
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum AttemptArgs<'a> {
    Count { tallies: &'a [Tally], seconds: u64 },
    Refund { tallies: &'a [Tally] },
}

#[derive(Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub(super) enum AttemptReply {
    Done,
    Blocked { wait_ms: u64 },
}

impl Store {
    pub async fn accounts(&self) -> Result<Vec<Account>, StoreError> {
        let stored: Vec<String> = self.redis.clone().hvals(self.key(KEY_ACCOUNTS)).await?;
        let mut accounts: Vec<Account> =
            stored.iter().map(|account| serde_json::from_str(account)).collect::<Result<_, _>>()?;
        accounts.sort_by_key(|account| account.name.key());
        Ok(accounts)
    }

    pub async fn account(&self, name: &StaffName) -> Result<Option<Account>, StoreError> {
        let stored: Option<String> =
            self.redis.clone().hget(self.key(KEY_ACCOUNTS), name.key()).await?;
        Ok(stored.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// Replaces any account of that name, which ends its sessions.
    pub async fn put_account(&self, account: &Account, by: Actor) -> Result<(), StoreError> {
        let (action, detail) = (StaffAction::AddAccount, Some(account.label()));
        let entry = Entry::from(&Event::StaffAction { staff: by, action, detail });
        let args =
            AccountArgs::Put { name: account.name.key(), account: json_text(account), entry };
        self.run(&args).await.map(drop)
    }

    /// Removes an account and logs that. False if there was none.
    pub async fn remove_account(&self, name: &StaffName, by: Actor) -> Result<bool, StoreError> {
        let action = StaffAction::RemoveAccount;
        let event = Event::StaffAction { staff: by, action, detail: Some(name.to_string()) };
        let args = AccountArgs::Remove { name: name.key(), entry: Entry::from(&event) };
        Ok(self.run(&args).await?.changed())
    }

    /// Signs the account in. Only the token's digest is kept, so a copy of the data opens no session.
    pub async fn open_session(
        &self,
        token: &str,
        account: &Account,
        lasts: Duration,
    ) -> Result<(), StoreError> {
        let session = Session { name: account.name.clone(), stamp: account.password_stamp() };
        let event = Event::by_staff(account.name.as_str(), StaffAction::SignIn, None);
        let args = SessionArgs::Open {
            id: secret_digest(token),
            session: json_text(&session),
            seconds: lasts.as_secs(),
            entry: Entry::from(&event),
        };
        self.run(&args).await.map(drop)
    }

    pub async fn close_session(&self, token: &str, staff: &str) -> Result<(), StoreError> {
        let entry = Entry::from(&Event::by_staff(staff, StaffAction::SignOut, None));
        self.run(&SessionArgs::Close { id: secret_digest(token), entry }).await.map(drop)
    }

    pub async fn signed_in(&self, token: &str) -> Result<Option<Account>, StoreError> {
        let key = self.key_of(KEY_SESSION, secret_digest(token));
        let Some(Session { name, stamp }) = self.get_json(key).await? else { return Ok(None) };
        Ok(self.account(&name).await?.filter(|account| account.password_stamp() == stamp))
    }

    /// Counts an attempt before it is judged, so that parallel ones cannot slip through.
    /// If a tally is full, nothing is counted, and this gives the wait until it lapses.
    pub async fn count_attempt(
        &self,
        tallies: &[Tally],
        window: Duration,
    ) -> Result<Option<Duration>, StoreError> {
        Ok(match self.run(&AttemptArgs::Count { tallies, seconds: window.as_secs() }).await? {
            AttemptReply::Done => None,
            AttemptReply::Blocked { wait_ms } => Some(Duration::from_millis(wait_ms)),
        })
    }

    pub async fn refund_attempt(&self, tallies: &[Tally]) -> Result<(), StoreError> {
        self.run(&AttemptArgs::Refund { tallies }).await.map(drop)
    }
}
