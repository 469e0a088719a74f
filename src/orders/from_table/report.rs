//! What was understood of a table, for the owner to check.

use super::{
    fields::Field,
    flaw::{Cause, Flaw},
};

const MAX_REMARKS: usize = 50;

#[derive(Clone, Default)]
pub struct Report {
    /// The sheet's name, if the file is a workbook.
    pub sheet: Option<String>,
    /// Each header, and what its column was taken for.
    pub columns: Vec<(String, Option<Field>)>,
    pub month_first: bool,
    /// How many orders have only a masked phone, which proves nothing.
    pub masked: usize,
    /// Rows that were not read as orders.
    pub skipped: Remarks,
    /// Cells that were left out of their orders.
    pub unread: Remarks,
}

#[derive(Clone, Default)]
pub struct Remarks {
    pub count: usize,
    pub first: Vec<Flaw>,
}

impl Report {
    pub fn used(&self) -> impl Iterator<Item = (&str, Field)> {
        self.columns.iter().filter_map(|(header, field)| {
            Some((header.as_str(), field.filter(|&field| field != Field::Customer)?))
        })
    }

    pub fn ignored(&self) -> Vec<&str> {
        let unused = |field: &Option<Field>| field.is_none_or(|field| field == Field::Customer);
        let ignored = self.columns.iter().filter(|(name, field)| unused(field) && !name.is_empty());
        ignored.map(|(header, _)| header.as_str()).collect()
    }

    pub fn lacks_items(&self) -> bool {
        self.used().all(|(_, field)| field != Field::Items)
    }

    pub fn lacks_times(&self) -> bool {
        self.used().all(|(_, field)| field != Field::PlacedAt)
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

impl Remarks {
    pub fn add(&mut self, line: u64, cause: Cause) {
        self.count += 1;
        if self.first.len() < MAX_REMARKS {
            self.first.push(Flaw::at(line, cause));
        }
    }

    pub fn unlisted(&self) -> usize {
        self.count - self.first.len()
    }
}
