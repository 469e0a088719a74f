//! One-time links. [`Store::change_account`] spends them.

use jiff::Timestamp;
use redis::AsyncCommands;
use serde::Serialize;

use super::{
    AccountOutcome, Store, StoreError,
    entry::Entry,
    script::{json_text, shared::KEY_ACCOUNT_LINKS},
};
use crate::domain::{
    Account, AccountLink, Actor, Grant, StaffName,
    audit::{Event, StaffAction},
};

/// A link with the fields that `lua/lib/accounts.lua` reads.
#[derive(Serialize)]
struct StoredLink<'a> {
    #[serde(flatten)]
    link: &'a AccountLink,
    maker: Option<String>,
    account: Option<String>,
    is_first: bool,
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum LinkArgs<'a> {
    Add { link: String, owner: Option<String>, account: Option<&'a Account>, entry: Option<Entry> },
    Withdraw { id: &'a str, owner: String, entry: Entry },
}

impl Store {
    /// The links that still work, the soonest to expire first.
    pub async fn account_links(&self) -> Result<Vec<AccountLink>, StoreError> {
        let stored: Vec<String> = self.redis.clone().hvals(self.key(KEY_ACCOUNT_LINKS)).await?;
        let mut links: Vec<AccountLink> =
            stored.iter().map(|link| serde_json::from_str(link)).collect::<Result<_, _>>()?;
        links.retain(|link| link.expires_at > Timestamp::now());
        links.sort_by_key(|link| link.expires_at);
        Ok(links)
    }

    /// A reset link needs its `account` as it was read. The first owner's link is `Stale` once there
    /// is any account.
    pub async fn add_account_link(
        &self,
        link: &AccountLink,
        account: Option<&Account>,
    ) -> Result<AccountOutcome, StoreError> {
        let action = match link.grant {
            // Not logged, since a store with an event no longer counts as empty for a restore.
            Grant::FirstOwner => None,
            Grant::Invitation { .. } => Some(StaffAction::Invite),
            Grant::PasswordReset { .. } => Some(StaffAction::MakeResetLink),
        };
        let maker = link.made_by.as_ref();
        let staff = maker.map_or(Actor::CommandLine, |name| Actor::Text(name.to_string()));
        let detail = Some(link.label());
        let entry = action.map(|action| Entry::from(&Event::StaffAction { staff, action, detail }));
        let owner = maker.map(StaffName::key);
        let stored = StoredLink {
            link,
            maker: owner.clone(),
            account: link.grant.account().map(StaffName::key),
            is_first: matches!(link.grant, Grant::FirstOwner),
        };
        self.run(&LinkArgs::Add { link: json_text(&stored), owner, account, entry }).await
    }

    pub async fn withdraw_account_link(
        &self,
        link: &AccountLink,
        owner: &StaffName,
    ) -> Result<AccountOutcome, StoreError> {
        let event = Event::by_staff(owner.as_str(), StaffAction::WithdrawLink, Some(link.label()));
        let entry = Entry::from(&event);
        self.run(&LinkArgs::Withdraw { id: &link.id, owner: owner.key(), entry }).await
    }
}
