//! Erasing a customer, and letting old events go.

mod rewrite;

use jiff::{SignedDuration, Timestamp, ToSpan, civil::Date};
use redis::AsyncCommands;
use serde::{Deserialize, Serialize};

use super::{Store, StoreError, entry::Entry, script::shared::KEY_ALIASES};
use crate::domain::{
    Actor, Change, CustomerId, Link, OrderChange, OrderNumber, OrderUpdate, OrderWrite, Stage,
    audit::Event,
};

#[derive(Serialize)]
pub(super) struct EraseArgs<'a> {
    customer: &'a CustomerId,
    /// The orders that they are waiting to have cancelled.
    cancellations: Vec<OrderNumber>,
    entry: Entry,
}

#[derive(Serialize)]
pub(super) struct ExpireArgs {
    retention_ms: i64,
    expired_days: Vec<Date>,
    posts_approvals: bool,
    /// Where the scan of customers whose conversation has expired goes on.
    lapsed_from: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub(super) enum ExpireReply {
    MoreToDo,
    MoreLapsed { cursor: String },
    BackupRuns,
    Finished,
}

impl Store {
    /// Erases the customer with this id, or else this alias, and logs who asked. False if none was known.
    /// Their text leaves Redis's file in the background.
    pub async fn erase(
        &self,
        customer: Option<&CustomerId>,
        alias: Option<&str>,
        by: Actor,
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
        by: Actor,
    ) -> Result<bool, StoreError> {
        let customer: Option<CustomerId> = match (customer, alias) {
            (None, Some(alias)) => {
                let owner: Option<String> =
                    self.redis.clone().hget(self.key(KEY_ALIASES), alias).await?;
                owner.and_then(|id| id.parse().ok())
            }
            _ => customer.cloned(),
        };
        let Some(customer) = &customer else { return Ok(false) };
        for order in self.open_orders_of(customer).await?.iter().filter(|it| it.ends_on_erasure()) {
            // If it has changed meanwhile, it stays open for staff to decide.
            let write = OrderWrite::new(Some(order), order.at_stage(Stage::Declined));
            self.update_order(OrderUpdate { order: Some(write), ..OrderUpdate::default() }).await?;
        }
        let to_cancel = |asked: OrderChange| match (asked.change, asked.identity) {
            (Change::Cancel, Link::Order { number, .. }) => Some(number),
            _ => None,
        };
        let changes = self.waiting_changes_of(customer).await?;
        let cancellations = changes.into_iter().filter_map(to_cancel).collect();
        let entry = Entry::from(&Event::Erased { by });
        Ok(self.run(&EraseArgs { customer, cancellations, entry }).await?.changed())
    }

    /// The changes to orders that a customer has asked for and staff have yet to decide.
    pub async fn waiting_changes_of(
        &self,
        customer: &CustomerId,
    ) -> Result<Vec<OrderChange>, StoreError> {
        let conversation = self.conversations_of(std::slice::from_ref(customer)).await?.pop();
        Ok(conversation.iter().flat_map(|it| it.waiting_changes()).collect())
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
        let mut args = ExpireArgs {
            retention_ms: retention.as_millis() as i64,
            expired_days,
            posts_approvals,
            lapsed_from: None,
        };
        loop {
            match self.run(&args).await? {
                ExpireReply::MoreToDo => {}
                ExpireReply::MoreLapsed { cursor } => args.lapsed_from = Some(cursor),
                ExpireReply::BackupRuns => self.wait_for_backup_to_end().await?,
                ExpireReply::Finished => break,
            }
        }
        self.purge_or_warn().await;
        Ok(())
    }

    async fn purge_or_warn(&self) {
        if let Err(error) = self.purge_deleted_text().await {
            tracing::warn!("deleted text stays in Redis's file until the next hourly try: {error}");
        }
    }
}
