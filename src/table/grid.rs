//! Rows of text cells, whatever kind of file they came from.

use std::ops::{Range, RangeInclusive};

use super::{
    flaw::{FileCause, Flaw, MemoryUse, UnreadCause},
    limits::{MAX_COLUMNS, MAX_ROW_BYTES, MemoryLimit, row_too_long},
};
use crate::domain::text::clean;

/// What a row takes besides its cells, here and while the caller works through the rows.
const BYTES_PER_ROW: usize = 128;

/// What Excel and Google Sheets show, and export, for a formula that failed.
const ERROR_VALUES: [&str; 10] = [
    "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
    "#ERROR!",
];

/// All cells share one string, so a large file costs a few allocations.
pub struct Table {
    limit: MemoryLimit,
    text: String,
    /// Where each cell starts in `text`, and then where the last one ends.
    bounds: Vec<u32>,
    /// Each row's line in its file, and its cells.
    rows: Vec<(u64, Range<u32>)>,
    /// Cells that hold something, but whose value the file does not state for certain.
    pub unread: Vec<UnreadCell>,
    /// Left for the caller to resolve, since only it knows which values hold for several rows.
    pub merges: Vec<Merge>,
    /// The last row has no line break after it, so its writer may not have finished.
    pub open_ended: bool,
    /// Its cells were told apart by separators, so a stray one shifts the rest of a row.
    pub is_delimited: bool,
    /// Its name in a workbook.
    pub sheet: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub line: u64,
    /// Its place among the rows that hold something.
    pub index: usize,
    text: &'a str,
    bounds: &'a [u32],
}

#[derive(Clone, Copy)]
pub struct UnreadCell {
    pub line: u64,
    pub column: usize,
    pub cause: UnreadCause,
}

/// Merged cells. A workbook stores their value once, at the top left, and shows it over all of them.
pub struct Merge {
    pub lines: RangeInclusive<u64>,
    pub columns: RangeInclusive<usize>,
}

impl Table {
    /// From rows that come as text already, as a Google Sheet's do.
    pub fn from_rows(rows: &[Vec<String>]) -> Result<Self, Flaw> {
        let mut table = Self::new(MemoryLimit::MAX);
        for (row, line) in rows.iter().zip(1..) {
            table.push(line, row.iter().map(String::as_str))?;
        }
        Ok(table)
    }

    pub(super) fn new(limit: MemoryLimit) -> Self {
        Self {
            limit,
            text: String::new(),
            bounds: vec![0],
            rows: Vec::new(),
            unread: Vec::new(),
            merges: Vec::new(),
            open_ended: false,
            is_delimited: false,
            sheet: None,
        }
    }

    /// Cleans and trims each cell, and leaves out a row that has nothing in it.
    /// Fails if the row or the table grows too large.
    pub fn push<'a>(
        &mut self,
        line: u64,
        cells: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), Flaw> {
        let first_byte = self.text.len();
        let cells = self.store(line, cells)?;
        if self.text.len() == first_byte {
            self.bounds.truncate(cells.start as usize + 1);
        } else {
            self.rows.push((line, cells));
        }
        self.check_size(0)
    }

    /// Gives the row at `index` new cells. The old ones still count towards the memory limit.
    pub fn replace(&mut self, index: usize, cells: &[String]) -> Result<(), Flaw> {
        self.rows[index].1 = self.store(self.rows[index].0, cells.iter().map(String::as_str))?;
        self.check_size(0)
    }

    pub fn retain_lines(&mut self, keep: impl Fn(u64) -> bool) {
        self.rows.retain(|(line, _)| keep(*line));
    }

    /// Fails if the table and `more_bytes` are together over its memory limit.
    pub fn check_size(&self, more_bytes: usize) -> Result<(), Flaw> {
        let cells = self.text.len() + size_of_val(&self.bounds[..]) + size_of_val(&self.unread[..]);
        self.limit.check(cells + self.rows.len() * BYTES_PER_ROW + more_bytes, MemoryUse::Rows)
    }

    /// Fails if a row below `header` has a separator too many.
    /// That shifts its cells, and would go unseen when its last one is empty.
    pub fn check_widths(&self, header: Row) -> Result<(), Flaw> {
        let mut rows = self.rows().skip(header.index + 1);
        let is_wide = |row: &Row| row.width() > header.width();
        if self.is_delimited
            && rows.clone().any(|row| row.width() == header.width())
            && let Some(row) =
                rows.find(|row| is_wide(row) && !row.cell(header.width() - 1).is_empty())
        {
            return Err(Flaw::at(row.line, FileCause::TooManyCells));
        }
        Ok(())
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + ExactSizeIterator + Clone {
        (0..self.rows.len()).map(|index| self.row(index))
    }

    /// The rows from line `first` to line `last`.
    pub fn rows_between(&self, first: u64, last: u64) -> impl Iterator<Item = Row<'_>> + Clone {
        let start = self.rows.partition_point(|(line, _)| *line < first);
        let rows = (start..self.rows.len()).map(|index| self.row(index));
        rows.take_while(move |row| row.line <= last)
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        let (line, cells) = &self.rows[index];
        let bounds = &self.bounds[cells.start as usize..=cells.end as usize];
        Row { index, line: *line, text: &self.text, bounds }
    }

    /// Appends one row's cells, and returns where they are in `bounds`.
    fn store<'a>(
        &mut self,
        line: u64,
        cells: impl IntoIterator<Item = &'a str>,
    ) -> Result<Range<u32>, Flaw> {
        let (first_cell, first_byte) = (self.bounds.len() - 1, self.text.len());
        for (column, cell) in cells.into_iter().enumerate() {
            let cell = trim(cell);
            if self.text.len() - first_byte + cell.len() > MAX_ROW_BYTES {
                return Err(row_too_long(line));
            }
            match trim(&clean(cell)) {
                cell if ERROR_VALUES.contains(&cell) => {
                    self.unread.push(UnreadCell { line, column, cause: UnreadCause::ErrorValue });
                }
                cell => self.text.push_str(cell),
            }
            self.bounds.push(self.text.len() as u32);
        }
        Ok(first_cell as u32..self.bounds.len() as u32 - 1)
    }
}

impl<'a> Row<'a> {
    pub fn width(self) -> usize {
        self.bounds.len() - 1
    }

    /// Empty past the row's end.
    pub fn cell(self, index: usize) -> &'a str {
        let bounds = self.bounds.get(index..index + 2);
        bounds.map_or("", |bounds| &self.text[bounds[0] as usize..bounds[1] as usize])
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(move |index| self.cell(index))
    }

    /// Whether a cell starts with a digit, which marks the row as data and not as a second header.
    /// A digit further in does not count, since headers such as `Address1` have one.
    pub fn has_figures(self) -> bool {
        self.cells().take(MAX_COLUMNS).any(|cell| cell.starts_with(char::is_numeric))
    }
}

fn trim(cell: &str) -> &str {
    cell.trim_matches(|character: char| character.is_whitespace() || character.is_control())
}
