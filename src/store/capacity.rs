//! How much disk and memory Redis has left.

use std::{
    collections::HashMap,
    fmt,
    path::{Path, PathBuf},
};

use super::{Store, StoreError};
use crate::domain::Reason;

const MIB: u64 = 1 << 20;
/// A disk is low with less than a tenth free, unless that is still this much.
const AMPLE_DISK: u64 = 1024 * MIB;
/// With less, the next few messages would not fit.
const MIN_DISK: u64 = 64 << 10;
const MAX_PERCENT_OF_REDIS_MEMORY: u64 = 80;
const MIN_PERCENT_OF_MACHINE_MEMORY: u64 = 5;

/// The free space of the disk that holds Redis's files.
pub struct Disk {
    pub folder: PathBuf,
    pub free: u64,
    total: u64,
}

impl Disk {
    /// `None` if the folder cannot be seen from here.
    pub fn of(folder: &Path) -> Option<Self> {
        let stats = rustix::fs::statvfs(folder).ok().filter(|stats| stats.f_blocks > 0)?;
        let (free, total) = (stats.f_bavail * stats.f_frsize, stats.f_blocks * stats.f_frsize);
        Some(Self { folder: folder.to_owned(), free, total })
    }

    pub fn is_low(&self) -> bool {
        self.free < self.low_mark()
    }

    pub(super) fn low_mark(&self) -> u64 {
        AMPLE_DISK.min(self.total / 10)
    }

    pub fn is_full(&self) -> bool {
        self.free < MIN_DISK
    }

    /// How much room is left, as the cause of a fault.
    pub fn reason(&self) -> Reason {
        let folder = self.folder.display().to_string();
        if self.is_full() {
            return Reason::DiskFull { folder };
        }
        Reason::DiskSpace { folder, free_mib: self.free / MIB, total_mib: self.total / MIB }
    }
}

impl fmt::Display for Disk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reason().fmt(f)
    }
}

impl Store {
    /// The folder of Redis's files, if Redis runs on this machine and tells it.
    pub async fn local_folder(&self) -> Option<PathBuf> {
        if !self.redis.address().is_local() {
            return None;
        }
        let ask = redis::cmd("CONFIG").arg(&["GET", "dir"]).to_owned();
        let mut config: HashMap<String, String> =
            ask.query_async(&mut self.redis.clone()).await.ok()?;
        config.remove("dir").map(PathBuf::from).filter(|folder| folder.is_dir())
    }

    /// Words for the owner if Redis is near its limit, or if it `is_local` and this machine is.
    pub async fn memory_shortage(&self, is_local: bool) -> Result<Option<Reason>, StoreError> {
        let info = self.describe(redis::cmd("INFO").arg("memory")).await?;
        Ok(redis_shortage(info).or_else(|| is_local.then(machine_shortage)?))
    }
}

fn redis_shortage(info: String) -> Option<Reason> {
    let used = number_named(&info, "used_memory")?;
    let used_mib = used / MIB;
    let near = |name| {
        let limit = number_named(&info, name).filter(|&limit| limit > 0)?;
        (used > limit / 100 * MAX_PERCENT_OF_REDIS_MEMORY).then_some(limit / MIB)
    };
    near("maxmemory").map(|max_mib| Reason::RedisNearMaxmemory { used_mib, max_mib }).or_else(
        || {
            near("total_system_memory")
                .map(|max_mib| Reason::RedisFillsMachine { used_mib, max_mib })
        },
    )
}

fn machine_shortage() -> Option<Reason> {
    let kibibytes = std::fs::read_to_string("/proc/meminfo").ok()?;
    let (free, total) =
        (number_named(&kibibytes, "MemAvailable")?, number_named(&kibibytes, "MemTotal")?);
    (free < total / 100 * MIN_PERCENT_OF_MACHINE_MEMORY)
        .then_some(Reason::MachineLowOnMemory { free_mib: free >> 10, total_mib: total >> 10 })
}

/// The number on the line `name: number`.
fn number_named(lines: &str, name: &str) -> Option<u64> {
    let value = lines.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    value.split_whitespace().next()?.parse().ok()
}
