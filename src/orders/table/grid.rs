//! Rows of text cells, whatever kind of file they came from.

use std::{fmt, ops::Range};

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::limits::{MAX_ROW_BYTES, MemoryLimit, row_too_long};

/// What a row takes besides its cells, here and while the rows are grouped into orders.
const BYTES_PER_ROW: usize = 128;

/// All cells share one string, so a large file costs a few allocations.
pub struct Table {
    limit: MemoryLimit,
    text: String,
    /// Where each cell starts in `text`, and then where the last one ends.
    bounds: Vec<u32>,
    /// Each row's line in its file, and its cells.
    rows: Vec<(u64, Range<u32>)>,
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

/// What is wrong with a table. The cause never quotes a cell.
#[derive(Clone, Debug)]
pub struct Flaw {
    pub line: Option<u64>,
    pub cause: String,
}

impl Table {
    pub fn new(limit: MemoryLimit) -> Self {
        Self {
            limit,
            text: String::new(),
            bounds: vec![0],
            rows: Vec::new(),
            open_ended: false,
            is_delimited: false,
            sheet: None,
        }
    }

    /// Trims each cell, composes its accents, and leaves out a row that has nothing in it.
    /// Fails if the row or the table grows too large.
    pub fn push<'a>(
        &mut self,
        line: u64,
        cells: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), Flaw> {
        let (first_cell, first_byte) = (self.bounds.len() - 1, self.text.len());
        for cell in cells {
            let cell = cell.trim_matches(is_blank);
            if self.text.len() - first_byte + cell.len() > MAX_ROW_BYTES {
                return Err(row_too_long(line));
            }
            match cell.is_ascii() || is_nfc_quick(cell.chars()) == IsNormalized::Yes {
                true => self.text.push_str(cell),
                false => self.text.extend(cell.nfc()),
            }
            self.bounds.push(self.text.len() as u32);
        }
        if self.text.len() == first_byte {
            self.bounds.truncate(first_cell + 1);
        } else {
            self.rows.push((line, first_cell as u32..self.bounds.len() as u32 - 1));
        }
        let bytes =
            self.text.len() + size_of_val(&self.bounds[..]) + self.rows.len() * BYTES_PER_ROW;
        self.limit.check(bytes, "rows")
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + ExactSizeIterator + Clone {
        self.rows.iter().enumerate().map(|(index, (line, cells))| Row {
            index,
            line: *line,
            text: &self.text,
            bounds: &self.bounds[cells.start as usize..=cells.end as usize],
        })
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
}

impl Flaw {
    pub fn at(line: u64, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    pub fn whole(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

/// Spaces, and the invisible marks that come along with pasted text.
fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || character.is_control()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}')
}
