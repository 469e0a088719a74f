//! Erasing a customer, and letting old events go.

use jiff::{SignedDuration, Timestamp, ToSpan};
use redis::AsyncCommands;
use serde_json::json;

use super::{
    Store, StoreError,
    entry::Entry,
    script::{Changed, Lua, script},
};
use crate::domain::{CustomerId, audit::Event};

static ERASE: Lua = script!("erase", flags "allow-oom", uses "conversation", "removal");
static EXPIRE: Lua = script!("expire", flags "allow-oom", uses "conversation", "removal");

const REWRITE_AT: &str = "rewrite-at";

impl Store {
    /// Erases the customer with this id, or else this alias, and logs who asked. False if none was known.
    pub async fn erase(
        &self,
        customer: Option<&CustomerId>,
        alias: Option<&str>,
        by: &str,
    ) -> Result<bool, StoreError> {
        let entry = Entry::from(&Event::Erased { by: by.to_owned() });
        let args = json!({ "customer": customer, "alias": alias, "entry": entry });
        let erased = self.run::<Changed>(&ERASE, &args).await?.changed;
        if erased {
            self.rewrite_append_only_file().await?;
        }
        Ok(erased)
    }

    /// Drops events older than `retention`, in batches that keep Redis responsive.
    pub async fn expire(&self, retention: SignedDuration) -> Result<(), StoreError> {
        let cutoff = self.shop.load().time_zone.to_datetime(Timestamp::now() - retention).date();
        let expired_days: Vec<_> = cutoff.series(-1.days()).skip(1).take(31).collect();
        let args =
            json!({ "retention_ms": retention.as_millis() as i64, "expired_days": expired_days });
        while self.run::<Changed>(&EXPIRE, &args).await?.changed {}
        let due: Option<i64> = self.redis.clone().get(self.key(REWRITE_AT)).await?;
        if due.is_some_and(|at| at <= Timestamp::now().as_millisecond()) {
            self.rewrite_append_only_file().await?;
        }
        Ok(())
    }

    /// Deleted text stays in Redis's file until it is rewritten. A managed Redis refuses, and keeps its own schedule.
    async fn rewrite_append_only_file(&self) -> Result<(), StoreError> {
        let (mut redis, key) = (self.redis.clone(), self.key(REWRITE_AT));
        match redis::cmd("BGREWRITEAOF").exec_async(&mut redis).await {
            // That one began before this deletion, so the next sweep starts another.
            Err(error) if error.to_string().contains("in progress") => {
                Ok(redis.set(key, 0).await?)
            }
            _ => Ok(redis.del(key).await?),
        }
    }
}
