//! The shop's orders, read-only, from whichever source the shop file names.

mod check;
mod combined;
mod google_sheet;
mod live;
mod outside;
mod source;
mod table;
mod upload;

use std::{path::PathBuf, sync::Arc};

use arc_swap::ArcSwap;
use jiff::tz::TimeZone;
use tokio::sync::Mutex;

use self::source::{Key, Source};
pub use self::{
    check::{Checked, check_file, check_source},
    combined::AllOrders,
    table::{Field, Flaw, Preview, Remarks},
    upload::Candidate,
};
use crate::{
    config::{Env, FileError, OrdersConfig, Shop},
    domain::{CustomerId, Order, OrderNumber, Phone},
};

pub struct Orders {
    env: Env,
    in_use: ArcSwap<Opened>,
    wanted: Mutex<Wanted>,
    uploaded: upload::Uploaded,
}

/// Goes to the process log, so it never quotes a cell, an address or a secret.
#[derive(Debug, thiserror::Error)]
pub enum OrdersError {
    #[error(transparent)]
    File(#[from] FileError),
    /// The owner must mend the shop file or the environment.
    #[error("{0}")]
    Setup(String),
    /// A server failed, which says nothing about any order.
    #[error("{0}")]
    Unavailable(String),
    #[error(transparent)]
    Book(#[from] crate::store::StoreError),
}

struct Opened {
    source: Source,
    config: Option<OrdersConfig>,
}

/// What the shop file last asked for. It is not in use while it cannot be opened or its file is bad.
struct Wanted {
    config: Option<OrdersConfig>,
    zone: TimeZone,
    folder: PathBuf,
    opened: Option<Arc<Opened>>,
}

impl Orders {
    /// Reads a file at once, and waits for no server. `env` holds the secrets that the shop file names.
    pub fn open(shop: &Shop, env: &Env) -> Result<Self, OrdersError> {
        let opened = Opened::new(shop, env)?;
        if let Source::File(file) = &opened.source {
            file.load()?;
        }
        let wanted = Mutex::new(Wanted::new(shop, Some(opened.clone())));
        Ok(Self {
            env: env.clone(),
            in_use: ArcSwap::new(opened),
            uploaded: Default::default(),
            wanted,
        })
    }

    /// Really tries the source, and says in a few words for the owner what came of it.
    pub async fn probe(&self) -> Result<String, OrdersError> {
        match &self.in_use.load_full().source {
            Source::Live(live) => {
                return live.probe().await.map(|()| "each lookup was answered".to_owned());
            }
            Source::Sheet(sheet) => drop(sheet.polled().await?),
            Source::None | Source::File(_) => {}
        }
        Ok(self.count().map_or("no source is set".to_owned(), |count| format!("{count} read")))
    }

    /// `None` unless the source is a table.
    pub fn count(&self) -> Option<usize> {
        let source = &self.in_use.load().source;
        self.upload_over(source).or_else(|| source.book()).map(|book| book.len())
    }

    pub async fn by_number(&self, number: &OrderNumber) -> Result<Option<Order>, OrdersError> {
        self.find(Key::Number(number)).await
    }

    pub async fn latest_by_phone(&self, phone: &Phone) -> Result<Option<Order>, OrdersError> {
        self.find(Key::Phone(phone)).await
    }

    pub async fn latest_by_chat(&self, chat: &CustomerId) -> Result<Option<Order>, OrdersError> {
        self.find(Key::Chat(chat)).await
    }

    /// Follows `shop` to another source or time zone, and reads a table again when that is due.
    /// `None` when there is no news. After an error the last good orders stay in use.
    pub async fn refresh(&self, shop: &Shop) -> Option<Result<(), OrdersError>> {
        let mut wanted = self.wanted.lock().await;
        let changed = (&wanted.config, &wanted.zone, &wanted.folder)
            != (&shop.orders, &shop.time_zone, &shop.folder);
        if changed {
            *wanted = Wanted::new(shop, None);
            match Opened::new(shop, &self.env) {
                Ok(opened) => wanted.opened = Some(opened),
                Err(error) => return Some(Err(error)),
            }
        }
        let opened = wanted.opened.as_ref()?;
        let source = &opened.source;
        let outcome = if changed { source.load().await } else { source.refresh().await? };
        if outcome.is_ok() {
            self.in_use.store(opened.clone());
        }
        Some(outcome)
    }

    async fn find(&self, key: Key<'_>) -> Result<Option<Order>, OrdersError> {
        let opened = self.in_use.load_full();
        let mut order = match self.upload_over(&opened.source) {
            Some(upload) => key.find_in(&upload),
            None => opened.source.find(key).await?,
        };
        if let Some(order) = &mut order {
            order.status = opened.words_for(&order.status).to_owned();
        }
        Ok(order)
    }
}

impl Opened {
    fn new(shop: &Shop, env: &Env) -> Result<Arc<Self>, OrdersError> {
        Ok(Arc::new(Self { source: Source::new(shop, env)?, config: shop.orders.clone() }))
    }

    fn words_for<'a>(&'a self, status: &'a str) -> &'a str {
        let owners = self.config.as_ref().and_then(|config| config.statuses.words_for(status));
        owners.unwrap_or_else(|| match &self.source {
            Source::Live(live) => live.words_for(status),
            _ => status,
        })
    }
}

impl Wanted {
    fn new(shop: &Shop, opened: Option<Arc<Opened>>) -> Self {
        Self {
            config: shop.orders.clone(),
            zone: shop.time_zone.clone(),
            folder: shop.folder.clone(),
            opened,
        }
    }
}
