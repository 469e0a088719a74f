//! Following whichever source of products the shop file names.

use std::{path::PathBuf, sync::Arc};

use jiff::{Timestamp, tz::TimeZone};

use super::{Imported, Source};
use crate::{
    blocking,
    catalogue::Product,
    config::{Env, ProductsConfig, Profile},
    domain::Reason,
    store::StockSource,
};

/// The products of a source or an upload, as they were read at one time.
pub struct Reading {
    pub products: Arc<[Arc<Product>]>,
    pub source: StockSource,
    /// An upload's id, so that each upload replaces the counts of stock. Empty for a source.
    pub edition: String,
    pub read_at: Timestamp,
    /// When its file was saved or uploaded.
    pub saved_at: Timestamp,
}

pub struct Feed {
    env: Env,
    /// What `source` was made from: `[products]`, the folder that its path starts from, and the shop's clock.
    wanted: Option<(ProductsConfig, PathBuf, TimeZone)>,
    source: Option<Source>,
    last: Option<Arc<Reading>>,
    problem: Option<Reason>,
}

impl Feed {
    pub fn new(env: &Env) -> Self {
        Self { env: env.clone(), wanted: None, source: None, last: None, problem: None }
    }

    /// Reads the source if that is due. `None` unless its products are new.
    pub async fn poll(&mut self, profile: &Profile) -> Option<Arc<Reading>> {
        let wanted = profile
            .products
            .clone()
            .map(|config| (config, profile.folder.clone(), profile.time_zone.clone()));
        if wanted != self.wanted {
            let made = wanted.as_ref().map(|(config, ..)| Source::new(config, profile, &self.env));
            (self.source, self.problem) = match made.transpose() {
                Ok(source) => (source, None),
                Err(cause) => (None, Some(cause)),
            };
            self.wanted = wanted;
        }
        let source = self.source.as_mut()?;
        if !source.is_due() {
            return None;
        }
        let read = source.read().await;
        self.problem = read.as_ref().err().cloned().map(|cause| match self.last {
            Some(_) => Reason::LastGoodStays { cause: cause.into() },
            None => cause,
        });
        let Imported { products, read_at, saved_at, .. } = read.ok()?;
        // A file that was saved again counts as new, since it takes over from an upload.
        let last = self.last.clone().filter(|_| !profile.accepts_product_uploads());
        let products = blocking::run(move || if_changed(products, last.as_deref())).await?;
        let source = StockSource::Products;
        self.last =
            Some(Arc::new(Reading { products, source, edition: String::new(), read_at, saved_at }));
        self.last.clone()
    }

    /// Why the last read failed.
    pub fn problem(&self) -> Option<&Reason> {
        self.problem.as_ref()
    }
}

/// The products, ready to be shared. `None` if they are those of `last`. Too slow for the main thread.
fn if_changed(products: Vec<Product>, last: Option<&Reading>) -> Option<Arc<[Arc<Product>]>> {
    let is_same = last.is_some_and(|last| last.products.iter().map(|it| &**it).eq(&products));
    (!is_same).then(|| products.into_iter().map(Arc::new).collect())
}
