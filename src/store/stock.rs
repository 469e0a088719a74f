//! What is left of each variant whose stock is counted. Orders take and return it in `lib/order_update.lua`.

use std::collections::HashMap;

use jiff::Timestamp;
use redis::AsyncCommands;
use serde::Serialize;

use super::{Store, StoreError, script::shared::KEY_STOCK};
use crate::domain::ProductId;

/// Few enough that an import never holds Redis up for long.
const COUNTS_PER_CALL: usize = 500;

/// Where counts come from. Each is compared only with what the same source said before.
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
    /// With a new one, every count replaces ours, even if the source said the same before.
    pub edition: &'a str,
    pub counts: Vec<StockCount<'a>>,
}

#[derive(Serialize)]
pub struct StockCount<'a> {
    pub id: &'a ProductId,
    pub count: u32,
    /// As an edition, for this count alone.
    pub counted_at: Option<&'a str>,
}

#[derive(Serialize)]
pub(super) struct ImportStockArgs<'a> {
    source: StockSource,
    read_at: i64,
    edition: &'a str,
    counts: &'a [StockCount<'a>],
}

impl Store {
    /// The units left. That is negative where staff have sold more than there was.
    pub async fn stock(&self, ids: &[&ProductId]) -> Result<HashMap<ProductId, i64>, StoreError> {
        if ids.is_empty() {
            return Ok(HashMap::new());
        }
        let fields: Vec<_> = ids.iter().map(|id| &id.0).collect();
        let counts: Vec<Option<i64>> =
            self.redis.clone().hmget(self.key(KEY_STOCK), fields).await?;
        Ok(ids.iter().zip(counts).filter_map(|(&id, count)| Some((id.clone(), count?))).collect())
    }

    pub async fn has_stock(&self) -> Result<bool, StoreError> {
        Ok(self.redis.clone().exists(self.key(KEY_STOCK)).await?)
    }

    /// Takes each count that has changed at its source, less the units of orders that are not yet accepted.
    /// Doing it again changes nothing, so any process may, after any crash.
    pub async fn import_stock(&self, import: &StockImport<'_>) -> Result<(), StoreError> {
        let StockImport { source, read_at, edition, .. } = *import;
        for counts in import.counts.chunks(COUNTS_PER_CALL) {
            let read_at = read_at.as_millisecond();
            self.run(&ImportStockArgs { source, read_at, edition, counts }).await?;
        }
        Ok(())
    }
}
