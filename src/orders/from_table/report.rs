//! What was understood of a table, for the owner to check.

use super::{fields::Field, flaw::Cause};
use crate::table::{ColumnReport, Remarks};

#[derive(Clone, Default)]
pub struct Report {
    pub columns: ColumnReport<Field>,
    pub month_first: bool,
    /// How many orders have only a masked phone, which proves nothing.
    pub masked: usize,
    /// Rows that were not read as orders.
    pub skipped: Remarks<Cause>,
    /// Cells that were left out of their orders.
    pub unread: Remarks<Cause>,
}

impl Report {
    pub fn lacks_items(&self) -> bool {
        self.columns.lacks(Field::Items)
    }

    pub fn lacks_times(&self) -> bool {
        self.columns.lacks(Field::PlacedAt)
    }

    /// Counts only, since a cell may hold a phone.
    pub fn log(&self) {
        if self.masked > 0 {
            tracing::warn!(
                "orders: {} have only a masked phone, which proves nothing",
                self.masked
            );
        }
        let (skipped, unread) = (self.skipped.count, self.unread.count);
        if skipped + unread > 0 {
            tracing::warn!(
                "orders: rows skipped: {skipped}, cells not read: {unread}; `shopbot orders check` lists them"
            );
        }
    }
}
