//! Rows that come as text already, as a Google Sheet's do.

use jiff::Timestamp;
use unicode_normalization::UnicodeNormalization;

use super::{Book, Hints, grid::Table, sheet};
use crate::config::Shop;

pub fn from_rows(rows: &[Vec<String>], as_of: Timestamp, shop: &Shop) -> Result<Book, String> {
    let mut table = Table::default();
    for (row, line) in rows.iter().zip(1..) {
        let cells: Vec<String> = row.iter().map(|cell| cell.nfc().collect()).collect();
        table.push(line, cells.iter().map(String::as_str));
    }
    sheet::read(&table, as_of, &Hints::of(shop), None).map_err(|flaw| match flaw.line {
        Some(line) => format!("row {line}: {}", flaw.cause),
        None => flaw.cause,
    })
}
