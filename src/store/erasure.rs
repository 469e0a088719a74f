//! Erasing a customer, and letting old events go.

mod rewrite;

use jiff::{SignedDuration, Timestamp, ToSpan};
use serde_json::json;

pub(super) use self::rewrite::REWRITE_AT;
use super::{
    BookIndex, BookedOrder, Store, StoreError,
    entry::Entry,
    script::{Changed, Lua, script},
};
use crate::domain::{CustomerId, audit::Event};

static ERASE: Lua = script!("erase", flags "allow-oom", uses "conversation", "removal");
static EXPIRE: Lua = script!("expire", flags "allow-oom", uses "conversation", "removal");

impl Store {
    /// Erases the customer with this id, or else this alias, and logs who asked. False if none was known.
    /// Their text leaves Redis's file in the background.
    pub async fn erase(
        &self,
        customer: Option<&CustomerId>,
        alias: Option<&str>,
        by: &str,
    ) -> Result<bool, StoreError> {
        let erased = self.erase_records(customer, alias, by).await?;
        if erased {
            let store = self.clone();
            tokio::spawn(async move { store.purge_or_warn().await });
        }
        Ok(erased)
    }

    /// As [`Self::erase`], for a caller that awaits [`Self::purge_deleted_text`] itself.
    pub async fn erase_records(
        &self,
        customer: Option<&CustomerId>,
        alias: Option<&str>,
        by: &str,
    ) -> Result<bool, StoreError> {
        let entry = Entry::from(&Event::Erased { by: by.to_owned() });
        let args = json!({ "customer": customer, "alias": alias, "entry": entry });
        Ok(self.run::<Changed>(&ERASE, &args).await?.changed)
    }

    /// The orders that would keep their phone, address and notes for now if the customer were erased. Newest first.
    pub async fn open_orders_of(
        &self,
        customer: &CustomerId,
    ) -> Result<Vec<BookedOrder>, StoreError> {
        let mut orders =
            self.book(BookIndex::Chat(customer), None, None, i32::MAX as usize).await?;
        orders.retain(|order| order.stage.is_open());
        Ok(orders)
    }

    /// Drops events older than `retention` and anonymises finished orders that are, in batches that keep Redis
    /// responsive. Unless the shop `posts_approvals`, those that wait to be posted go after a day.
    pub async fn expire(
        &self,
        retention: SignedDuration,
        posts_approvals: bool,
    ) -> Result<(), StoreError> {
        let cutoff = self.time_zone.load().to_datetime(Timestamp::now() - retention).date();
        let expired_days: Vec<_> = cutoff.series(-1.days()).skip(1).take(31).collect();
        let args = json!({
            "retention_ms": retention.as_millis() as i64, "expired_days": expired_days,
            "posts_approvals": posts_approvals,
        });
        while self.run::<Changed>(&EXPIRE, &args).await?.changed {}
        self.purge_or_warn().await;
        Ok(())
    }

    async fn purge_or_warn(&self) {
        if let Err(error) = self.purge_deleted_text().await {
            tracing::warn!("deleted text stays in Redis's file until the next hourly try: {error}");
        }
    }
}
