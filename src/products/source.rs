//! Every source of products, behind one way to read it.

use std::{path::PathBuf, sync::Arc, time::Duration};

use jiff::Timestamp;
use tokio::time::timeout;

use super::{
    from_table::{self, Hints, Import, Report},
    kiotviet::ProductList,
    schedule::Schedule,
};
use crate::{
    catalogue::Product,
    config::{Env, ProductSourceConfig, ProductsConfig, Profile, WatchedFile},
    domain::Reason,
    systems::{google_sheet::SheetReader, off_thread, settings::poll_interval},
};

/// A file may be on a network drive that has gone away.
const FILE_TIMEOUT: Duration = Duration::from_secs(120);
const SHEET_TABLE: &str = "[products.sheet]";
const KIOTVIET_TABLE: &str = "[products.kiotviet]";

/// All that a source held at one time.
pub struct Imported {
    pub products: Vec<Product>,
    /// When the read began.
    pub read_at: Timestamp,
    /// A file's modification time, and otherwise `read_at`.
    pub saved_at: Timestamp,
    /// What was understood of a table. `None` for an API.
    pub report: Option<Report>,
}

pub struct Source {
    kind: Kind,
    hints: Arc<Hints>,
}

enum Kind {
    File(Box<File>),
    Sheet(Box<SheetReader>, Schedule),
    KiotViet(Box<ProductList>, Schedule),
}

struct File {
    path: PathBuf,
    /// `None` until the first read.
    watched: Option<WatchedFile>,
    /// The report of the last good read, which helps to tell that the file is now only half written.
    previous: Option<Report>,
}

impl Source {
    /// Checks the source's settings, and reads no products yet. `env` holds the secrets that `config` names.
    pub fn new(config: &ProductsConfig, profile: &Profile, env: &Env) -> Result<Self, Reason> {
        let schedule = |poll_seconds| poll_interval(poll_seconds).map(Schedule::new);
        let kind = match &config.source {
            ProductSourceConfig::File(file) => Kind::File(
                File { path: profile.folder.join(file), watched: None, previous: None }.into(),
            ),
            ProductSourceConfig::Sheet(sheet) => SheetReader::new(sheet, env)
                .and_then(|reader| Ok(Kind::Sheet(reader.into(), schedule(sheet.poll_seconds)?)))
                .map_err(|cause| cause.at(SHEET_TABLE))?,
            ProductSourceConfig::KiotViet(shop) => ProductList::new(shop, env)
                .and_then(|list| Ok(Kind::KiotViet(list.into(), schedule(shop.poll_seconds())?)))
                .map_err(|cause| cause.at(KIOTVIET_TABLE))?,
        };
        Ok(Self { kind, hints: Arc::new(Hints::of(profile)) })
    }

    /// Reads the whole source now, whether or not that is due. It gives all the products or an error, never a part.
    pub async fn read(&mut self) -> Result<Imported, Reason> {
        let (hints, read_at) = (self.hints.clone(), Timestamp::now());
        match &mut self.kind {
            Kind::File(file) => file.read(hints, read_at).await,
            Kind::Sheet(reader, schedule) => {
                let read = read_sheet(reader, hints, read_at).await;
                schedule.record(read.is_ok(), Duration::ZERO);
                read.map_err(|cause| cause.at(SHEET_TABLE))
            }
            Kind::KiotViet(list, schedule) => {
                let read = list.read().await;
                schedule.record(read.is_ok(), list.min_pause());
                let products = read.map_err(|cause| cause.at(KIOTVIET_TABLE))?;
                Ok(Imported { products, read_at, saved_at: read_at, report: None })
            }
        }
    }

    /// Whether to [read](Self::read): it was never read, the file has settled on a change, a sale in it
    /// has started or ended, or a server's pause is over. A file's change is told only once.
    pub fn is_due(&mut self) -> bool {
        match &mut self.kind {
            Kind::File(file) => {
                let has_come = |report: &mut Report| {
                    report.prices_change_at.take_if(|at| *at <= Timestamp::now())
                };
                file.watched.as_mut().is_none_or(WatchedFile::has_settled_on_a_change)
                    || file.previous.as_mut().and_then(has_come).is_some()
            }
            Kind::Sheet(_, schedule) | Kind::KiotViet(_, schedule) => schedule.is_due(),
        }
    }
}

impl File {
    async fn read(&mut self, hints: Arc<Hints>, read_at: Timestamp) -> Result<Imported, Reason> {
        let watched = WatchedFile::new(&self.path);
        let (path, previous) = (self.path.clone(), self.previous.clone());
        let read = off_thread(move || {
            from_table::read(&path, &hints, previous.as_ref()).map_err(|error| error.reason())
        });
        let late =
            |_| Reason::NoAnswerWithin { seconds: FILE_TIMEOUT.as_secs() }.at(self.path.display());
        let read = timeout(FILE_TIMEOUT, read).await.map_err(late);
        // Only now, so that a read that its caller gave up on is still due.
        self.watched = Some(watched);
        let (Import { products, report }, saved_at) = read??;
        report.log();
        self.previous = Some(report.clone());
        Ok(Imported { products, read_at, saved_at, report: Some(report) })
    }
}

async fn read_sheet(
    reader: &SheetReader,
    hints: Arc<Hints>,
    read_at: Timestamp,
) -> Result<Imported, Reason> {
    let rows = reader.rows().await?;
    let Import { products, report } =
        off_thread(move || from_table::from_rows(&rows, &hints).map_err(|flaw| flaw.reason()))
            .await?;
    Ok(Imported { products, read_at, saved_at: read_at, report: Some(report) })
}
