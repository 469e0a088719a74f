//! The folder of the private Redis's nightly backups. Each file's name says when it was begun.

use std::{
    fs::{self, DirBuilder},
    io,
    os::unix::fs::DirBuilderExt,
    path::PathBuf,
};

use jiff::{SignedDuration, Timestamp};

use super::{BackupError, file::BackupFile};
use crate::{
    config::StoreSettings,
    store::{Disk, PrivateRedis, Store},
};

/// Starts the name of one that is not whole yet.
const PARTIAL: &str = ".nightly-partial-";
const NAME: &str = "nightly-%Y-%m-%dT%H%M%SZ.backup";

#[derive(Clone)]
pub struct NightlyBackups {
    data_dir: PathBuf,
    folder: PathBuf,
}

impl NightlyBackups {
    /// How many are kept, and for how many days at most. `/privacy` promises the second.
    pub const KEPT: usize = 7;

    /// `None` with a REDIS_URL, whose backups are its operator's.
    pub fn of(settings: &StoreSettings) -> Option<Self> {
        let data_dir = settings.data_dir.clone();
        settings.url.is_none().then(|| Self { folder: data_dir.join("backups"), data_dir })
    }

    /// When the newest was begun. One from the future, left by a wrong clock, does not count.
    pub fn last(&self) -> Option<Timestamp> {
        let times = self.list().ok()?.into_iter().map(|(time, _)| time);
        times.filter(|&time| time <= Timestamp::now()).max()
    }

    /// Deletes those that are too old, even the only one, and any that a crash left unfinished.
    /// Call it only while none is being made.
    pub fn delete_outdated(&self) -> io::Result<()> {
        let oldest = Timestamp::now() - SignedDuration::from_hours(24 * Self::KEPT as i64);
        for (name, path) in self.files()? {
            if name.starts_with(PARTIAL) || time_in(&name).is_some_and(|time| time <= oldest) {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    /// Makes one, and deletes all but the newest. It blocks on the disk, so give it a thread of its own.
    pub async fn make(&self, store: &Store) -> Result<(), BackupError> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
        let began = Timestamp::now();
        let mut file = BackupFile::create(&self.folder, PARTIAL, self.reserve())?;
        store.back_up(&mut file).await?;
        file.put_at(&self.folder.join(began.strftime(NAME).to_string()))?;

        let (past, future): (Vec<_>, _) =
            self.list()?.into_iter().partition(|&(time, _)| time <= began);
        for (_, path) in past.into_iter().rev().skip(Self::KEPT).chain(future) {
            fs::remove_file(path)?;
        }
        Ok(())
    }

    /// The bytes that a backup leaves free: enough for Redis to rewrite its files without the disk running low.
    pub fn reserve(&self) -> u64 {
        let low_mark = Disk::of(&self.data_dir).map_or(0, |disk| disk.low_mark());
        low_mark + PrivateRedis::bytes_in(&self.data_dir)
    }

    /// Oldest first.
    fn list(&self) -> io::Result<Vec<(Timestamp, PathBuf)>> {
        let dated = |(name, path): (String, _)| Some((time_in(&name)?, path));
        let mut backups: Vec<_> = self.files()?.into_iter().filter_map(dated).collect();
        backups.sort();
        Ok(backups)
    }

    fn files(&self) -> io::Result<Vec<(String, PathBuf)>> {
        if !self.folder.exists() {
            return Ok(Vec::new());
        }
        let named =
            |entry: fs::DirEntry| (entry.file_name().to_string_lossy().into(), entry.path());
        fs::read_dir(&self.folder)?.map(|entry| entry.map(named)).collect()
    }
}

/// `None` for any other file, which is left alone.
fn time_in(name: &str) -> Option<Timestamp> {
    let time = jiff::civil::DateTime::strptime(NAME, name).ok()?;
    jiff::tz::Offset::UTC.to_timestamp(time).ok()
}
