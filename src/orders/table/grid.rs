//! Rows of text cells, whatever kind of file they came from.

use std::{fmt, ops::Range};

/// All cells share one string, so a large file costs a few allocations.
#[derive(Default)]
pub struct Table {
    text: String,
    cells: Vec<Range<u32>>,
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
    cells: &'a [Range<u32>],
}

/// What is wrong with a table. The cause never quotes a cell.
#[derive(Clone, Debug)]
pub struct Flaw {
    pub line: Option<u64>,
    pub cause: String,
}

impl Table {
    /// Trims each cell, and leaves out a row that has nothing in it.
    pub fn push<'a>(&mut self, line: u64, cells: impl IntoIterator<Item = &'a str>) {
        let (first_cell, first_byte) = (self.cells.len(), self.text.len());
        for cell in cells {
            let start = self.text.len() as u32;
            self.text.push_str(cell.trim_matches(is_blank));
            self.cells.push(start..self.text.len() as u32);
        }
        if self.text.len() == first_byte {
            self.cells.truncate(first_cell);
        } else {
            self.rows.push((line, first_cell as u32..self.cells.len() as u32));
        }
    }

    /// In bytes of memory.
    pub fn size(&self) -> usize {
        self.text.len() + size_of_val(&self.cells[..]) + size_of_val(&self.rows[..])
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + ExactSizeIterator + Clone {
        self.rows.iter().enumerate().map(|(index, (line, cells))| Row {
            index,
            line: *line,
            text: &self.text,
            cells: &self.cells[cells.start as usize..cells.end as usize],
        })
    }
}

impl<'a> Row<'a> {
    pub fn width(self) -> usize {
        self.cells.len()
    }

    /// Empty past the row's end.
    pub fn cell(self, index: usize) -> &'a str {
        self.cells.get(index).map_or("", |cell| &self.text[cell.start as usize..cell.end as usize])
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
