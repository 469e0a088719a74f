//! The shop's orders, read-only, from whichever source the shop file names.

mod check;
mod combined;
mod error;
mod from_table;
mod google_sheet;
mod key;
mod live;
mod remote;
mod source;
mod status_words;
mod upload;

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use arc_swap::{ArcSwap, ArcSwapOption};
use jiff::tz::TimeZone;
use tokio::sync::Mutex;

use self::{key::Key, source::Source};
use crate::{
    config::{Env, OrdersConfig, Profile},
    domain::{CustomerId, Order, OrderNumber, Phone, Reason},
    store::{Store, StoreError},
};

pub use self::{
    check::{Checked, check_file, check_source},
    combined::AllOrders,
    error::OrdersError,
    from_table::{Cause, CellError, Column, Field, Flaw, Preview},
    status_words::status_words,
    upload::Candidate,
};

pub struct Orders {
    env: Env,
    in_use: ArcSwap<Opened>,
    wanted: Mutex<Wanted>,
    uploaded: upload::Uploaded,
    /// Why the last use of the shop file's source failed.
    source_problem: ArcSwapOption<Reason>,
    upload_is_unreadable: AtomicBool,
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
    pub fn open(profile: &Profile, env: &Env) -> Result<Self, OrdersError> {
        let orders = Self::without_reading(profile, env)?;
        orders.read_file()?;
        Ok(orders)
    }

    /// As [`Self::open`], with the upload in use. While that stands in for the file, the file may be bad.
    pub async fn open_with_upload(
        profile: &Profile,
        env: &Env,
        store: &Store,
    ) -> Result<Self, OrdersError> {
        let orders = Self::without_reading(profile, env)?;
        let read = orders.read_file();
        orders.follow_upload(store, profile).await.map_err(OrdersError::Upload)?;
        orders.remember(&read);
        if !orders.uses_upload() {
            read?;
        }
        Ok(orders)
    }

    fn read_file(&self) -> Result<(), OrdersError> {
        let Source::File(file) = &self.in_use.load().source else { return Ok(()) };
        Ok(file.load()?)
    }

    fn without_reading(profile: &Profile, env: &Env) -> Result<Self, OrdersError> {
        let opened = Opened::new(profile, env)?;
        let wanted = Mutex::new(Wanted::new(profile, Some(opened.clone())));
        Ok(Self {
            env: env.clone(),
            in_use: ArcSwap::new(opened),
            uploaded: Default::default(),
            wanted,
            source_problem: Default::default(),
            upload_is_unreadable: Default::default(),
        })
    }

    /// Really tries the source, and says in a few words for the owner what came of it.
    pub async fn probe(&self) -> Result<String, OrdersError> {
        match &self.in_use.load_full().source {
            Source::Live(live) => {
                return live.probe().await.map(|()| "each lookup was answered".to_owned());
            }
            Source::Sheet(sheet) => drop(sheet.wait_for_rows().await?),
            Source::None | Source::File(_) => {}
        }
        Ok(self.count().map_or("no source is set".to_owned(), |count| format!("{count} read")))
    }

    /// Why orders cannot be read now. A bad file does not matter while an upload stands in for it.
    pub fn problem(&self) -> Option<Reason> {
        if self.upload_is_unreadable.load(Ordering::Relaxed) {
            return Some(OrdersError::Upload(StoreError::Unreadable).reason());
        }
        self.source_problem.load().as_deref().filter(|_| !self.uses_upload()).cloned()
    }

    /// The [problem](Self::problem) after a new try of a source that only customers' lookups use.
    /// Files and sheets are followed all the time.
    pub async fn recheck(&self) -> Option<Reason> {
        let wanted = self.wanted.lock().await.opened.clone();
        if let Some(Source::Live(live)) = wanted.as_ref().map(|opened| &opened.source) {
            self.remember(&live.probe().await);
        }
        self.problem()
    }

    /// How many orders are in memory. `None` unless the source is a table.
    pub fn count(&self) -> Option<usize> {
        let source = &self.in_use.load().source;
        self.upload_over(source).or_else(|| source.snapshot()).map(|snapshot| snapshot.len())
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

    /// Follows `profile` to another source or time zone, and reads a table again when that is due.
    /// `None` when there is no news. After an error the last good orders stay in use.
    pub async fn refresh(&self, profile: &Profile) -> Option<Result<(), OrdersError>> {
        self.follow(profile).await.inspect(|outcome| self.remember(outcome))
    }

    /// As [`Self::follow_upload`], with an unreadable upload kept as the [problem](Self::problem).
    pub async fn refresh_upload(&self, store: &Store, profile: &Profile) {
        let is_unreadable = match self.follow_upload(store, profile).await {
            Ok(()) => false,
            Err(StoreError::Unreadable) => true,
            // A Redis that is away has a fault of its own.
            Err(_) => return,
        };
        self.upload_is_unreadable.store(is_unreadable, Ordering::Relaxed);
    }

    /// Keeps the error, if any, for [`Self::problem`].
    fn remember(&self, outcome: &Result<(), OrdersError>) {
        let problem = outcome.as_ref().err().map(|error| match error {
            OrdersError::Unavailable(cause) => cause.clone(),
            error => Reason::LastGoodStays { cause: error.reason().into() },
        });
        self.source_problem.store(problem.map(Arc::new));
    }

    async fn follow(&self, profile: &Profile) -> Option<Result<(), OrdersError>> {
        let mut wanted = self.wanted.lock().await;
        let changed = (&wanted.config, &wanted.zone, &wanted.folder)
            != (&profile.orders, &profile.time_zone, &profile.folder);
        if changed {
            *wanted = Wanted::new(profile, None);
            match Opened::new(profile, &self.env) {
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
    fn new(profile: &Profile, env: &Env) -> Result<Arc<Self>, OrdersError> {
        Ok(Arc::new(Self { source: Source::new(profile, env)?, config: profile.orders.clone() }))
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
    fn new(profile: &Profile, opened: Option<Arc<Opened>>) -> Self {
        Self {
            config: profile.orders.clone(),
            zone: profile.time_zone.clone(),
            folder: profile.folder.clone(),
            opened,
        }
    }
}
