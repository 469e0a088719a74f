//! The parts of a report on any table: what its columns were taken for, and remarks on its lines.

use super::{
    cells,
    flaw::Flaw,
    grid::{Row, Table},
    limits::MAX_COLUMNS,
};

const MAX_REMARKS: usize = 50;
const SAMPLES: usize = 5;

/// What each column was taken for. `F` is what a column can hold.
#[derive(Clone, Debug)]
pub struct ColumnReport<F> {
    /// The sheet's name, if the file is a workbook.
    pub sheet: Option<String>,
    headers: Vec<(String, Option<F>)>,
}

/// A count of remarks with a cause `C`, and the first few of them.
#[derive(Clone, Debug)]
pub struct Remarks<C> {
    pub count: usize,
    /// Sorted by line.
    pub first: Vec<Flaw<C>>,
}

impl<F: Copy + PartialEq> ColumnReport<F> {
    /// `field_at` gives the field of each column that is kept.
    pub fn new(table: &Table, header: Row, field_at: impl Fn(usize) -> Option<F>) -> Self {
        let headers = header.cells().take(MAX_COLUMNS).enumerate();
        let headers = headers.map(|(at, name)| (cells::text(name), field_at(at))).collect();
        Self { sheet: table.sheet.clone(), headers }
    }

    pub fn header(&self, column: usize) -> Option<&str> {
        self.headers.get(column).map(|(header, _)| header.as_str())
    }

    pub fn used(&self) -> impl Iterator<Item = (&str, F)> {
        self.headers.iter().filter_map(|(header, field)| Some((header.as_str(), (*field)?)))
    }

    pub fn ignored(&self) -> Vec<&str> {
        let ignored =
            self.headers.iter().filter(|(name, field)| field.is_none() && !name.is_empty());
        ignored.map(|(header, _)| header.as_str()).collect()
    }

    pub fn lacks(&self, field: F) -> bool {
        self.used().all(|(_, used)| used != field)
    }
}

impl<C> Remarks<C> {
    pub fn add(&mut self, line: u64, cause: C) {
        self.count += 1;
        let place = self.first.partition_point(|remark| remark.line <= Some(line));
        self.first.insert(place, Flaw::at(line, cause));
        self.first.truncate(MAX_REMARKS);
    }

    pub fn unlisted(&self) -> usize {
        self.count - self.first.len()
    }
}

impl<F> Default for ColumnReport<F> {
    fn default() -> Self {
        Self { sheet: None, headers: Vec::new() }
    }
}

impl<C> Default for Remarks<C> {
    fn default() -> Self {
        Self { count: 0, first: Vec::new() }
    }
}

/// The places of a few of `count` records, spread from the first to the last.
pub fn sample_places(count: usize) -> impl Iterator<Item = usize> {
    let shown = count.min(SAMPLES);
    (0..shown).map(move |nth| nth * (count - 1) / (shown - 1).max(1))
}
