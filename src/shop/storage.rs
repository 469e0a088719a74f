//! Whether a message can be stored, and warnings before it cannot.

use std::{
    collections::HashSet,
    path::PathBuf,
    sync::Mutex,
    time::{Duration, Instant},
};

use tokio::time::sleep;

use super::{Shop, health::HEALTH_POLL};
use crate::{
    alerts::{Attempt, Cause},
    domain::{Fault, Reason},
    store::{Disk, StoreError},
};

/// Anyone can ask `/readyz`, and a test write costs an fsync. While all is well, one lasts this long.
const TEST_WRITE_INTERVAL: Duration = Duration::from_secs(10);

pub(super) struct StorageWatch {
    /// `None` unless Redis keeps its files on this machine.
    folder: Option<PathBuf>,
    last_test_write: Mutex<Option<Instant>>,
    warned: Mutex<HashSet<Fault>>,
}

impl StorageWatch {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, last_test_write: Mutex::default(), warned: Mutex::default() }
    }

    pub fn disk(&self) -> Option<Disk> {
        Disk::of(self.folder.as_ref()?)
    }

    /// True at most once in [`TEST_WRITE_INTERVAL`].
    pub fn take_test_write(&self) -> bool {
        let mut last = self.last_test_write.lock().expect("no holder panics");
        let is_due = last.is_none_or(|last| last.elapsed() >= TEST_WRITE_INTERVAL);
        if is_due {
            *last = Some(Instant::now());
        }
        is_due
    }
}

impl Shop {
    /// Watches Redis's disk, memory and writes, and shares all faults with the other processes. Never returns.
    pub(super) async fn watch_storage(&self) {
        loop {
            let disk = self.storage.disk();
            let low = disk.as_ref().filter(|disk| disk.is_low()).map(Disk::reason);
            self.note_shortage(Fault::Disk, low);
            // Redis exits at a write that does not fit, and would take the console with it.
            if !disk.is_some_and(|disk| disk.is_full())
                && let Err(error) = self.check_memory_and_sync().await
                && !self.faults.is_in_doubt(Fault::Storage)
            {
                tracing::warn!("faults were not shared through Redis: {error}");
            }
            // After the sync, so that an outage is in the audit log before its end is noted.
            self.can_store(false).await;
            sleep(HEALTH_POLL).await;
        }
    }

    /// Whether a message could be stored now.
    pub async fn is_ready(&self) -> bool {
        self.can_store(self.storage.take_test_write()).await
    }

    /// The disk of Redis's files, if it is this machine's.
    pub fn disk(&self) -> Option<Disk> {
        self.storage.disk()
    }

    /// Asks Redis whether it takes writes. With `test_write`, or after a failure, it must prove it.
    async fn can_store(&self, test_write: bool) -> bool {
        if self.note_full_disk() {
            return false;
        }
        let test_write = test_write || self.faults.is_in_doubt(Fault::Storage);
        let outcome = if test_write {
            self.store.test_write().await
        } else {
            self.store.check_writable().await
        };
        match &outcome {
            Err(error) => self.note_store_error(error),
            Ok(()) if test_write => self.note_storage(Attempt::Worked),
            Ok(()) => {}
        }
        outcome.is_ok()
    }

    /// A full disk shows only as a lost connection, so it is named in the error's place.
    pub fn note_store_error(&self, error: &StoreError) {
        if !self.note_full_disk() {
            self.note_storage(Attempt::Failed(Cause::plain(&error.reason())));
        }
    }

    /// Raises the storage fault if the disk is known to be full, and says whether it is.
    fn note_full_disk(&self) -> bool {
        let Some(disk) = self.storage.disk().filter(Disk::is_full) else { return false };
        self.note_storage(Attempt::Broken(Cause::plain(&disk.reason())));
        true
    }

    /// Notes how an attempt to store went. It never waits for Redis, which is what may have failed.
    pub fn note_storage(&self, attempt: Attempt) {
        if self.faults.observe(Fault::Storage, attempt)
            && let Some(report) = self.faults.get(Fault::Storage)
        {
            tracing::error!("messages cannot be stored: {}", report.cause);
        }
    }

    /// Raises or ends a warning about disk or memory. It ends only one that this process gave, since another
    /// process may be on a machine that this one cannot see.
    fn note_shortage(&self, fault: Fault, shortage: Option<Reason>) {
        let mut warned = self.storage.warned.lock().expect("no holder panics");
        if shortage.is_some() {
            warned.insert(fault);
        } else if !warned.remove(&fault) {
            return;
        }
        self.faults.observe(fault, Attempt::finding(shortage.as_ref()));
    }

    async fn check_memory_and_sync(&self) -> Result<(), StoreError> {
        let shortage = self.store.memory_shortage(self.storage.folder.is_some()).await?;
        self.note_shortage(Fault::Memory, shortage);
        self.faults.sync().await
    }
}
