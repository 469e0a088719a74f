//! What is left of each variant whose stock is counted. Orders take and return it in `lib/order_update.lua`.

use std::collections::HashMap;

use jiff::Timestamp;
use redis::AsyncCommands;
use serde::Serialize;

use super::{Store, StoreError, script::shared::KEY_STOCK};
use crate::domain::ProductId;

/// Few enough that a call never holds Redis up for long.
const COUNTS_PER_CALL: usize = 500;

/// Where counts come from. A count from another source than before replaces ours.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StockSource {
    Menu,
    Products,
    Upload,
}

/// The counts that one reading of a source gave.
pub struct StockImport<'a> {
    pub source: StockSource,
    /// Once a later reading has been imported, this one only fills in missing counts.
    pub read_at: Timestamp,
    /// Names the version of the source. With a new one, every count replaces ours, even if the source said the
    /// same before.
    pub edition: &'a str,
}

#[derive(Serialize)]
pub struct StockCount<'a> {
    pub id: &'a ProductId,
    /// `None` if the source has none now. Its next count then replaces ours, even if that is the same as its last.
    pub count: Option<u32>,
    /// Takes the place of the import's edition, for this count alone.
    pub counted_at: Option<&'a str>,
}

#[derive(Serialize)]
pub(super) struct ImportStockArgs<'a> {
    source: StockSource,
    read_at: i64,
    edition: &'a str,
    has_counts: bool,
    variants: &'a [StockCount<'a>],
}

impl Store {
    /// The units left. That is negative where staff have sold more than there was.
    pub async fn stock(&self, ids: &[&ProductId]) -> Result<HashMap<ProductId, i64>, StoreError> {
        let (mut redis, mut left) = (self.redis.clone(), HashMap::new());
        for ids in ids.chunks(COUNTS_PER_CALL) {
            let fields: Vec<_> = ids.iter().map(|id| &id.0).collect();
            let counts: Vec<Option<i64>> = redis.hmget(self.key(KEY_STOCK), fields).await?;
            left.extend(
                ids.iter().zip(counts).filter_map(|(&id, count)| Some((id.clone(), count?))),
            );
        }
        Ok(left)
    }

    pub async fn has_stock(&self) -> Result<bool, StoreError> {
        Ok(self.redis.clone().exists(self.key(KEY_STOCK)).await?)
    }

    /// Takes each count that has changed at its source, less the units of orders that are not yet accepted.
    /// Doing it again changes nothing, so any process may, after any crash.
    pub async fn import_stock(
        &self,
        StockImport { source, read_at, edition }: StockImport<'_>,
        mut counts: impl Iterator<Item = StockCount<'_>>,
    ) -> Result<(), StoreError> {
        let read_at = read_at.as_millisecond();
        loop {
            let variants = &Vec::from_iter(counts.by_ref().take(COUNTS_PER_CALL));
            if variants.is_empty() {
                return Ok(());
            }
            let has_counts = variants.iter().any(|variant| variant.count.is_some());
            self.run(&ImportStockArgs { source, read_at, edition, has_counts, variants }).await?;
        }
    }
}
