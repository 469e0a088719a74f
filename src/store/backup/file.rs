//! Writing a backup to disk without harm to what is there.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use tempfile::NamedTempFile;

use crate::store::Disk;

/// Synced this often, so that Redis's own fsync never waits behind a large one.
const SYNC_BYTES: usize = 4 << 20;

/// Readable only by its owner, and put in place whole, so that a failure leaves an earlier backup.
pub struct BackupFile {
    file: NamedTempFile,
    unsynced: usize,
    reserve: u64,
}

impl BackupFile {
    /// Until it is whole, its name starts with `prefix`. A write fails if it would leave the disk with less than `reserve` bytes free.
    pub fn create(folder: &Path, prefix: &str, reserve: u64) -> io::Result<Self> {
        let file = NamedTempFile::with_prefix_in(prefix, folder)?;
        // The lock only spares the file from another backup's clearing up, so a disk without locks will do.
        let _ = file.as_file().lock().and_then(|()| delete_abandoned(folder, prefix));
        Ok(Self { file, unsynced: 0, reserve })
    }

    pub fn put_at(self, path: &Path) -> io::Result<()> {
        self.file.as_file().sync_all()?;
        let folder = self.file.path().parent().map(File::open);
        self.file.persist(path)?;
        folder.map_or(Ok(()), |folder| folder?.sync_all())
    }
}

/// Deletes the unfinished files of backups that were killed. They hold customers' messages.
fn delete_abandoned(folder: &Path, prefix: &str) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        // An empty one may be about to be locked.
        if entry.file_name().to_string_lossy().starts_with(prefix)
            && entry.metadata()?.len() > 0
            && File::open(entry.path())?.try_lock().is_ok()
        {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

impl Write for BackupFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let needed = self.reserve + bytes.len() as u64;
        if Disk::of(self.file.path()).is_some_and(|disk| disk.free < needed) {
            return Err(io::ErrorKind::StorageFull.into());
        }
        let written = self.file.write(bytes)?;
        self.unsynced += written;
        if self.unsynced >= SYNC_BYTES {
            self.file.as_file().sync_data()?;
            self.unsynced = 0;
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
