//! An orders file that is read again when it changes.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use arc_swap::ArcSwapOption;
use tokio::sync::Mutex;

use super::{Book, Hints, file};
use crate::config::{FileError, Profile, WatchedFile};

pub struct FileSource {
    path: PathBuf,
    hints: Hints,
    watched: Mutex<WatchedFile>,
    book: ArcSwapOption<Book>,
}

impl FileSource {
    /// Reads nothing yet.
    pub fn new(file: &Path, profile: &Profile) -> Self {
        let path = profile.folder.join(file);
        let watched = Mutex::new(WatchedFile::new(&path));
        Self { path, hints: Hints::of(profile), watched, book: ArcSwapOption::empty() }
    }

    /// The last good orders.
    pub fn book(&self) -> Option<Arc<Book>> {
        self.book.load_full()
    }

    /// Blocks while it reads.
    pub fn load(&self) -> Result<(), FileError> {
        let book = file::read(&self.path, &self.hints, self.book().as_deref())?;
        book.report.log();
        self.book.store(Some(Arc::new(book)));
        Ok(())
    }

    pub async fn reload(self: &Arc<Self>) -> Result<(), FileError> {
        let source = self.clone();
        tokio::task::spawn_blocking(move || source.load())
            .await
            .map_err(|_| FileError::new(&self.path, None, "reading was interrupted"))?
    }

    /// `None` when the file has not changed.
    pub async fn refresh(self: &Arc<Self>) -> Option<Result<(), FileError>> {
        let changed = self.watched.lock().await.has_settled_on_a_change();
        if changed { Some(self.reload().await) } else { None }
    }
}
