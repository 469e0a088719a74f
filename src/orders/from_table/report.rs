//! What was understood of a table, for the owner to check.

use std::fmt;

use super::{OrderSnapshot, columns::Hints, fields::Field, grid::Flaw};
use crate::domain::Order;

const MAX_REMARKS: usize = 50;
const SAMPLES: usize = 5;

#[derive(Clone, Default)]
pub struct Report {
    /// Of a workbook.
    pub sheet: Option<String>,
    /// Each header, and what its column was taken for.
    pub columns: Vec<(String, Option<Field>)>,
    pub month_first: bool,
    /// How many orders have only a masked phone, which proves nothing.
    pub masked: usize,
    /// Rows that are not in the snapshot.
    pub skipped: Remarks,
    /// Cells that were left out of an order that is.
    pub unread: Remarks,
}

#[derive(Clone, Default)]
pub struct Remarks {
    pub count: usize,
    pub first: Vec<Flaw>,
}

pub struct Preview {
    pub report: Report,
    pub count: usize,
    /// Spread over the table, and with their statuses as a customer is told them.
    pub samples: Vec<Order>,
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
    pub fn add(&mut self, line: u64, cause: impl fmt::Display) {
        self.count += 1;
        if self.first.len() < MAX_REMARKS {
            self.first.push(Flaw::at(line, cause.to_string()));
        }
    }

    pub fn unlisted(&self) -> usize {
        self.count - self.first.len()
    }
}

impl Preview {
    pub fn of(snapshot: &OrderSnapshot, hints: &Hints) -> Self {
        let (count, shown) = (snapshot.len(), snapshot.len().min(SAMPLES));
        let entries = (0..shown).map(|nth| nth * (count - 1) / (shown - 1).max(1));
        let mut samples: Vec<_> =
            entries.filter_map(|entry| snapshot.unpack(entry as u32)).collect();
        for order in &mut samples {
            if let Some(words) = hints.statuses.words_for(&order.status) {
                order.status = words.to_owned();
            }
        }
        Self { report: snapshot.report.clone(), count, samples }
    }
}
