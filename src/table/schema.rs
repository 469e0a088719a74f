//! What a caller says about the table that it is looking for.

use super::grid::{Row, Table};

pub trait Schema {
    /// How many of the row's cells are known headers. This picks a CSV file's separator, and a
    /// workbook's sheet when none has a whole header.
    fn count_known(&self, row: Row) -> usize;

    /// The header among a sheet's top rows, if one has every column that is needed.
    fn header(&self, top: &Table) -> Option<Header>;
}

#[derive(Default)]
pub struct Header {
    pub line: u64,
    pub columns: Vec<ColumnKind>,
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
