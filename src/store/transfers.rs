//! Banks' transfers, and what else payments keep. `update_order.lua` writes a transfer with the order that it pays.

use redis::AsyncCommands;
use secrecy::SecretString;
use serde::Serialize;

use super::{
    Store, StoreError,
    entry::Entry,
    script::shared::{KEY_TRANSFER, KEY_TRANSFERS},
};
use crate::{
    crypto,
    domain::{Transfer, TransferId, audit::Event},
};

#[derive(Serialize)]
pub(super) struct BankAccountArgs {
    account: String,
    entry: Entry,
}

impl Store {
    pub async fn transfer(&self, id: &TransferId) -> Result<Option<Transfer>, StoreError> {
        self.get_json(self.key_of(KEY_TRANSFER, &id.0)).await
    }

    /// Up to `count` of those that wait for staff, newest first, after the first `skip`.
    pub async fn listed_transfers(
        &self,
        skip: usize,
        count: usize,
    ) -> Result<Vec<Transfer>, StoreError> {
        let (first, last) = (skip as isize, (skip + count) as isize - 1);
        let ids: Vec<String> =
            self.redis.clone().zrevrange(self.key(KEY_TRANSFERS), first, last).await?;
        let ids: Vec<_> = ids.into_iter().map(TransferId).collect();
        let transfers =
            futures_util::future::try_join_all(ids.iter().map(|id| self.transfer(id))).await?;
        Ok(transfers.into_iter().flatten().collect())
    }

    /// Signs addresses that must not be guessed. It is made on first use, and all processes share it.
    pub async fn signing_key(&self) -> Result<SecretString, StoreError> {
        self.get_or_set("signing-key", crypto::random_token).await
    }

    /// Notes the account that customers pay into. If it was another before, that is logged and alerted, once.
    pub async fn note_bank_account(&self, account: &str) -> Result<(), StoreError> {
        let entry = Entry::from(&Event::BankAccountChanged { account: account.to_owned() });
        self.run(&BankAccountArgs { account: account.to_owned(), entry }).await.map(drop)
    }
}
