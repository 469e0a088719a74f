//! An orders file on disk.

use std::{fs::File, io::Read, path::Path};

use jiff::{Timestamp, tz::TimeZone};

use super::{book::Book, delimited, grid::Flaw, sheet};
use crate::config::FileError;

const LARGEST_MIB: u64 = 128;

/// `previous` is what the file last held, which helps to tell that it is now only half written.
pub fn read(path: &Path, zone: &TimeZone, previous: Option<&Book>) -> Result<Book, FileError> {
    let (bytes, saved_at) = contents(path).map_err(|error| FileError::new(path, None, error))?;
    let name_file = |flaw: Flaw| FileError::new(path, flaw.line, flaw.cause);
    let table = delimited::read(&bytes).map_err(name_file)?;
    drop(bytes);
    sheet::read(&table, saved_at, zone, previous).map_err(name_file)
}

fn contents(path: &Path) -> std::io::Result<(Vec<u8>, Timestamp)> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.len() > LARGEST_MIB << 20 {
        let cause = format!("the file is larger than {LARGEST_MIB} MiB; move old orders out of it");
        return Err(std::io::Error::other(cause));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.take(LARGEST_MIB << 20).read_to_end(&mut bytes)?;
    Ok((bytes, metadata.modified()?.try_into().map_err(std::io::Error::other)?))
}
