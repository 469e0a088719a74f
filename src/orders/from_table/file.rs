//! An orders file, of whichever kind its first bytes show.

use std::{fs::File, io::Read, path::Path};

use jiff::Timestamp;

use super::{Hints, OrderSnapshot, delimited, grid::Flaw, rows::from_table, xlsx};
use crate::config::FileError;

const MAX_MIB: u64 = 128;

/// `previous` is what the file last held, which helps to tell that it is now only half written.
pub fn read(
    path: &Path,
    hints: &Hints,
    previous: Option<&OrderSnapshot>,
) -> Result<OrderSnapshot, FileError> {
    let (bytes, saved_at) = contents(path).map_err(|error| FileError::new(path, None, error))?;
    parse(bytes, saved_at, hints, previous)
        .map_err(|flaw| FileError::new(path, flaw.line, flaw.cause))
}

pub fn parse(
    bytes: impl AsRef<[u8]>,
    saved_at: Timestamp,
    hints: &Hints,
    previous: Option<&OrderSnapshot>,
) -> Result<OrderSnapshot, Flaw> {
    let table = match bytes.as_ref() {
        zipped @ [b'P', b'K', 3, 4, ..] => xlsx::read(zipped, hints),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Err(Flaw::whole(
            "this is an old .xls workbook, or one with a password; save it as .xlsx without one",
        )),
        text => delimited::read(text, hints),
    }?;
    drop(bytes);
    from_table(table, saved_at, hints, previous)
}

fn contents(path: &Path) -> std::io::Result<(Vec<u8>, Timestamp)> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.len() > MAX_MIB << 20 {
        let cause = format!("the file is larger than {MAX_MIB} MiB; move old orders out of it");
        return Err(std::io::Error::other(cause));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.take(MAX_MIB << 20).read_to_end(&mut bytes)?;
    Ok((bytes, metadata.modified()?.try_into().map_err(std::io::Error::other)?))
}
