//! What a caller says about the table that it is looking for.

use std::cmp::Reverse;

use super::{
    grid::{Row, Table},
    limits::MAX_HEADER_ROW,
};

pub trait Schema {
    /// How many of the row's cells are known headers. This picks a CSV file's separator, and a
    /// workbook's sheet when none has a whole header.
    fn count_known(&self, row: Row) -> usize;

    /// The header among a sheet's top rows, if one has every column that is needed.
    fn header(&self, top: &Table) -> Option<Header>;

    /// Whether the row names every column that is needed.
    fn is_header(&self, row: Row) -> bool;

    /// The row to take for the header: the first that is one, or else the closest, whose flaws the caller reports.
    /// A later and fuller header must not win, since the rows above it would pass for a title.
    fn header_row<'a>(&self, table: &'a Table) -> Option<Row<'a>> {
        let top = table.rows().take(MAX_HEADER_ROW);
        let first = top.clone().find(|&row| self.is_header(row));
        first.or_else(|| top.min_by_key(|&row| Reverse(self.count_known(row))))
    }
}

#[derive(Default)]
pub struct Header {
    pub line: u64,
    pub columns: Vec<ColumnKind>,
}

impl Header {
    pub fn new(row: Row, kind_at: impl Fn(usize) -> Option<ColumnKind>) -> Self {
        let columns = (0..row.width()).map(|at| kind_at(at).unwrap_or_default()).collect();
        Self { line: row.line, columns }
    }
}

/// Decides what a workbook's number format adds to a column's values.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum ColumnKind {
    /// Takes nothing: the format is decoration.
    #[default]
    Plain,
    /// Takes the format's text and leading zeros.
    Code,
    /// Takes the format's currency and cents.
    Amount,
}
