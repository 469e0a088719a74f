//! A shop's products in KiotViet, read whole, page by page.

mod export;
mod item;

use std::{collections::HashSet, time::Duration};

use tokio::time::timeout;

use self::item::Item;
use super::from_table::{self, Hints};
use crate::{
    catalogue::Product,
    config::{Env, KiotVietConfig},
    domain::Reason,
    systems::{
        kiotviet::{Failure, KiotViet, MAX_PAGE_SIZE, Page},
        off_thread,
    },
};

/// Ordered by id, so that an edit moves nothing and a new item comes last.
const LIST: &str = "/products?includeInventory=true&isActive=true&includeSoftDeletedAttribute=false\
                    &orderBy=id&orderDirection=Asc";
/// KiotViet allows a shop 5,000 GETs an hour. This keeps a process under 1,200, which leaves room for a second one
/// and for lookups of orders.
const PAUSE_PER_REQUEST: Duration = Duration::from_secs(3);
const READ_TIMEOUT: Duration = Duration::from_secs(15 * 60);
const MAX_ITEMS: usize = 100_000;
/// A shop's own edit may shift the pages of one pass, which is no fault.
const MAX_PASSES: usize = 2;

pub struct ProductList {
    api: KiotViet,
    branch: Option<String>,
    /// How many pages the last read asked for.
    requests: u32,
}

impl ProductList {
    pub fn new(config: &KiotVietConfig, env: &Env) -> Result<Self, Reason> {
        Ok(Self { api: KiotViet::new(config, env)?, branch: config.branch.clone(), requests: 0 })
    }

    pub async fn read(&mut self) -> Result<Vec<Product>, Reason> {
        self.requests = 0;
        let late = |_| Reason::NoAnswerWithin { seconds: READ_TIMEOUT.as_secs() };
        let items = timeout(READ_TIMEOUT, self.items()).await.map_err(late)??;
        let branch = self.branch.clone();
        off_thread(move || {
            let rows = export::rows(&items, branch.as_deref())?;
            let import = from_table::from_rows(&rows, &Hints::new(&Default::default()));
            Ok(import.map_err(|flaw| flaw.cause.reason())?.products)
        })
        .await
    }

    /// The shortest pause after the last read, good or failed, that keeps within KiotViet's rate limit.
    pub fn min_pause(&self) -> Duration {
        PAUSE_PER_REQUEST * self.requests
    }

    async fn items(&mut self) -> Result<Vec<Item>, Reason> {
        for _ in 0..MAX_PASSES {
            if let Some(items) = self.one_pass().await? {
                return Ok(items);
            }
        }
        Err(Reason::PagesShifted)
    }

    /// `None` if the pages do not add up to the list.
    ///
    /// Pages are asked by offset, so removing an item that was read would make the next page skip one. Each page
    /// therefore starts with the last item of the one before, which shows that nothing has moved.
    async fn one_pass(&mut self) -> Result<Option<Vec<Item>>, Reason> {
        let (mut items, mut seen) = (Vec::<Item>::new(), HashSet::new());
        loop {
            let Page { total, data } = self.page(items.len().saturating_sub(1)).await?;
            if total.max(items.len()) > MAX_ITEMS {
                return Err(Reason::TooManyItems { max: MAX_ITEMS });
            }
            let (mut page, before) = (data.into_iter(), items.len());
            if items.last().is_some_and(|last| page.next().is_none_or(|it| it.id != last.id)) {
                return Ok(None);
            }
            items.extend(page);
            if !items[before..].iter().all(|item| seen.insert(item.id)) {
                return Ok(None);
            }
            if items.len() >= total || items.len() == before {
                return Ok((items.len() == total).then_some(items));
            }
        }
    }

    async fn page(&mut self, offset: usize) -> Result<Page<Item>, Reason> {
        self.requests += 1;
        let path = format!("{LIST}&pageSize={MAX_PAGE_SIZE}&currentItem={offset}");
        self.api.get(&path).await.map_err(Failure::into_reason)
    }
}
