//! Every kind of source, behind one way to ask.

use std::{fmt::Display, sync::Arc};

use super::{
    error::OrdersError,
    from_table::{FileSource, OrderSnapshot},
    google_sheet::GoogleSheet,
    key::Key,
    live::Live,
};
use crate::{
    config::{Env, Profile, SourceConfig},
    domain::Order,
};

pub enum Source {
    None,
    File(Arc<FileSource>),
    Sheet(GoogleSheet),
    Live(Box<Live>),
}

impl Source {
    /// Checks the source's settings, without reading a file of orders or contacting a server.
    pub fn new(profile: &Profile, env: &Env) -> Result<Self, OrdersError> {
        let Some(config) = &profile.orders else { return Ok(Self::None) };
        let live = |live| Self::Live(Box::new(live));
        match &config.source {
            SourceConfig::File(file) => Ok(Self::File(Arc::new(FileSource::new(file, profile)))),
            SourceConfig::Sheet(sheet) => {
                GoogleSheet::start(sheet, profile, env).map(Self::Sheet).map_err(setup("sheet"))
            }
            SourceConfig::Sql(sql) => Live::sql(sql, profile, env).map(live).map_err(setup("sql")),
            SourceConfig::Http(http) => {
                Live::http(http, profile, env).map(live).map_err(setup("http"))
            }
            SourceConfig::KiotViet(shop) => {
                Live::kiotviet(shop, env).map(live).map_err(setup("kiotviet"))
            }
        }
    }

    pub fn snapshot(&self) -> Option<Arc<OrderSnapshot>> {
        match self {
            Self::None | Self::Live(_) => None,
            Self::File(file) => file.snapshot(),
            Self::Sheet(sheet) => sheet.snapshot(),
        }
    }

    pub async fn load(&self) -> Result<(), OrdersError> {
        match self {
            Self::None | Self::Live(_) => Ok(()),
            Self::Sheet(sheet) => sheet.wait_for_rows_briefly().await.map(drop),
            Self::File(file) => Ok(file.reload().await?),
        }
    }

    /// Reads a changed file again, or reports how a server's last request went. `None` if neither happened.
    pub async fn refresh(&self) -> Option<Result<(), OrdersError>> {
        match self {
            Self::None => None,
            Self::File(file) => Some(file.refresh().await?.map_err(Into::into)),
            Self::Sheet(sheet) => sheet.last_outcome.take(),
            Self::Live(live) => live.last_outcome.take(),
        }
    }

    pub async fn find(&self, key: Key<'_>) -> Result<Option<Order>, OrdersError> {
        let snapshot = match self {
            Self::Live(live) => return live.find(key).await,
            Self::Sheet(sheet) => Some(sheet.wait_for_rows_briefly().await?),
            Self::None | Self::File(_) => self.snapshot(),
        };
        Ok(snapshot.and_then(|snapshot| key.find_in(&snapshot)))
    }
}

/// Words a mistake in the settings of `[orders.<table>]`.
fn setup<E: Display>(table: &str) -> impl Fn(E) -> OrdersError {
    move |cause| OrdersError::Setup(format!("[orders.{table}] {cause}"))
}
