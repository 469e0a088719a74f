//! Changes to accounts from the console. Each is checked and made in one step, so two people cannot
//! together do what neither could alone.

use serde::{Deserialize, Serialize};

use super::{Store, StoreError, entry::Entry, script::json_text};
use crate::domain::{Account, AccountLink, audit::Event};

/// A change, with the account as it was read.
#[derive(Clone, Copy)]
pub enum AccountChange<'a> {
    Add(&'a Account),
    Update { before: &'a Account, after: &'a Account },
    Remove(&'a Account),
}

/// What allows a change.
#[derive(Clone, Copy)]
pub enum Authority<'a> {
    /// The account's own password or recovery code, which the caller has checked.
    Holder,
    /// Someone who must still be an owner.
    Owner(&'a Account),
    /// A link, which the change spends.
    Link(&'a AccountLink),
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
#[must_use]
pub enum AccountOutcome {
    Done,
    /// The account is not as it was read. For a new one, its name is taken.
    Stale,
    LastOwner,
    NotOwner,
    /// The link was used or withdrawn, or has expired.
    LinkGone,
}

#[derive(Serialize)]
pub(super) struct ChangeArgs<'a> {
    name: String,
    before: Option<&'a Account>,
    after: Option<String>,
    owner: Option<String>,
    link: Option<&'a str>,
    entry: Entry,
}

impl Store {
    /// Logs `event` if the change is made. A new password ends the account's sessions.
    pub async fn change_account(
        &self,
        change: AccountChange<'_>,
        authority: Authority<'_>,
        event: &Event,
    ) -> Result<AccountOutcome, StoreError> {
        let (name, before, after) = match change {
            AccountChange::Add(after) => (after.name.key(), None, Some(after)),
            AccountChange::Update { before, after } => {
                (before.name.key(), Some(before), Some(after))
            }
            AccountChange::Remove(before) => (before.name.key(), Some(before), None),
        };
        let (owner, link) = match authority {
            Authority::Holder => (None, None),
            Authority::Owner(owner) => (Some(owner.name.key()), None),
            Authority::Link(link) => (None, Some(link.id.as_str())),
        };
        let (after, entry) = (after.map(json_text), Entry::from(event));
        self.run(&ChangeArgs { name, before, after, owner, link, entry }).await
    }
}
