//! Why the server ended, in words that say what to do.

use std::{fs, path::Path};

use super::{PrivateRedisError, append_only};
use crate::store::Disk;

pub const LOG: &str = "redis.log";

/// With less than this free, the disk counts as full. The server may then have had no room to log why it ended.
const MIN_FREE_BYTES: u64 = 1 << 20;
const DISK_FULL_SIGNS: [&str; 2] = ["No space left on device", "quota exceeded"];
const DAMAGE_SIGNS: [&str; 5] = [
    "reading the append only file",
    "AOF MANIFEST FILE ERROR",
    "Error reading the RDB",
    "in RDB reading",
    "doesn't exist: No such file",
];

pub fn diagnose(folder: &Path) -> PrivateRedisError {
    let log = fs::read(folder.join(LOG)).unwrap_or_default();
    let log = String::from_utf8_lossy(&log);
    let says = |signs: &[&str]| signs.iter().any(|sign| log.contains(sign));
    let is_full = Disk::of(folder).is_some_and(|disk| disk.free < MIN_FREE_BYTES);
    if says(&DAMAGE_SIGNS) {
        PrivateRedisError::Damaged(folder.join(append_only::FOLDER))
    } else if says(&DISK_FULL_SIGNS) || is_full {
        PrivateRedisError::DiskFull(folder.to_owned())
    } else {
        PrivateRedisError::Exited(log.lines().last().unwrap_or("nothing").to_owned())
    }
}
