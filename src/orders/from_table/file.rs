//! Reading the orders in a file, on disk or uploaded.

use std::path::Path;

use jiff::Timestamp;

use super::{columns::Hints, flaw::Flaw, rows::from_table, snapshot::OrderSnapshot};
use crate::{config::FileError, table};

/// `previous` is what the file last held, which helps to tell that it is now only half written.
pub fn read(
    path: &Path,
    hints: &Hints,
    previous: Option<&OrderSnapshot>,
) -> Result<OrderSnapshot, FileError> {
    let (bytes, saved_at) =
        table::contents(path, "orders").map_err(|error| FileError::new(path, None, error))?;
    parse(bytes, saved_at, hints, previous).map_err(|flaw| FileError {
        path: path.to_owned(),
        line: flaw.line,
        cause: flaw.cause.reason(),
    })
}

pub fn parse(
    bytes: impl AsRef<[u8]>,
    saved_at: Timestamp,
    hints: &Hints,
    previous: Option<&OrderSnapshot>,
) -> Result<OrderSnapshot, Flaw> {
    let table = table::parse(bytes.as_ref(), hints)?;
    drop(bytes);
    from_table(table, saved_at, hints, previous)
}
