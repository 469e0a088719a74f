//! An orders file that is read again when it changes.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use arc_swap::ArcSwapOption;
use tokio::sync::Mutex;

use super::{columns::Hints, file, snapshot::OrderSnapshot};
use crate::{
    config::{FileError, Profile, WatchedFile},
    domain::Reason,
};

pub struct FileSource {
    path: PathBuf,
    hints: Hints,
    watched: Mutex<WatchedFile>,
    snapshot: ArcSwapOption<OrderSnapshot>,
}

impl FileSource {
    /// Reads nothing yet.
    pub fn new(file: &Path, profile: &Profile) -> Self {
        let path = profile.folder.join(file);
        let watched = Mutex::new(WatchedFile::new(&path));
        Self { path, hints: Hints::of(profile), watched, snapshot: ArcSwapOption::empty() }
    }

    /// The last good orders.
    pub fn snapshot(&self) -> Option<Arc<OrderSnapshot>> {
        self.snapshot.load_full()
    }

    /// Blocks while it reads.
    pub fn load(&self) -> Result<(), FileError> {
        let snapshot = file::read(&self.path, &self.hints, self.snapshot().as_deref())?;
        snapshot.report.log();
        self.snapshot.store(Some(Arc::new(snapshot)));
        Ok(())
    }

    pub async fn reload(self: &Arc<Self>) -> Result<(), FileError> {
        let source = self.clone();
        tokio::task::spawn_blocking(move || source.load()).await.map_err(|_| FileError {
            path: self.path.clone(),
            line: None,
            cause: Reason::ReadingInterrupted,
        })?
    }

    /// `None` when the file has not changed.
    pub async fn refresh(self: &Arc<Self>) -> Option<Result<(), FileError>> {
        let changed = self.watched.lock().await.has_settled_on_a_change();
        if changed { Some(self.reload().await) } else { None }
    }
}
