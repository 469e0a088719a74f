//! Rows that come as text already, as a Google Sheet's do.

use jiff::Timestamp;

use super::{Book, Hints, grid::Table, limits::MemoryLimit, sheet};
use crate::config::Shop;

pub fn from_rows(rows: &[Vec<String>], as_of: Timestamp, shop: &Shop) -> Result<Book, String> {
    let read = || {
        let mut table = Table::new(MemoryLimit::MAX);
        for (row, line) in rows.iter().zip(1..) {
            table.push(line, row.iter().map(String::as_str))?;
        }
        sheet::read(&table, as_of, &Hints::of(shop), None)
    };
    read().map_err(|flaw| match flaw.line {
        Some(line) => format!("row {line}: {}", flaw.cause),
        None => flaw.cause,
    })
}
