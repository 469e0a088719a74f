//! What is known of a table of orders as a whole, for reading any of its rows.

use super::{
    columns::{Columns, Hints},
    fields::Field,
};
use crate::table::{Dates, Row};

pub struct Sheet<'a> {
    pub columns: Columns<'a>,
    pub dates: Dates,
    pub hints: &'a Hints,
    pub is_delimited: bool,
    /// The line and field of each cell whose value is not known, sorted by line.
    pub unread: Vec<(u64, Field)>,
}

impl Sheet<'_> {
    /// Whether the row's cell holds something that is not known, such as `#REF!`.
    pub fn is_unread(&self, row: Row, field: Field) -> bool {
        let from_row = &self.unread[self.unread.partition_point(|(line, _)| *line < row.line)..];
        from_row.iter().take_while(|(line, _)| *line == row.line).any(|(_, it)| *it == field)
    }

    /// Whether the row's cell holds something, readable or not.
    pub fn has(&self, row: Row, field: Field) -> bool {
        self.columns.filled(row, field).is_some() || self.is_unread(row, field)
    }
}
