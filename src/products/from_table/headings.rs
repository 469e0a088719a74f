//! Telling a category's heading or a note, in a table that the owner typed, from a product with no price.

use super::{fields::Field, sheet::Sheet};
use crate::{
    domain::text::fold_words,
    table::{Row, cells::header_key},
};

const MAX_HEADING_BYTES: usize = 300;

pub struct Headings<'s, 'a> {
    sheet: &'s Sheet<'a>,
    /// Whether capitals set a row apart. They do not where products are in capitals too.
    capitals_stand_out: bool,
    /// Whether the table's headings are written just as its products are.
    are_plain: bool,
}

impl<'s, 'a> Headings<'s, 'a> {
    pub fn of(sheet: &'s Sheet<'a>) -> Self {
        let mut headings = Self { sheet, capitals_stand_out: true, are_plain: false };
        if !sheet.columns.may_be_typed() {
            return headings;
        }
        let full_rows = sheet.rows().filter(|&row| lone_cell(row).is_none());
        let mut names = full_rows.filter_map(|row| sheet.text(row, Field::Name));
        headings.capitals_stand_out = names.any(|name| !is_in_capitals(name));

        // Plain headings show only in a pattern: the table starts with one, and has more.
        let lone = sheet.rows().filter_map(lone_cell).filter(|(_, text)| !is_note(text));
        headings.are_plain = sheet.rows().next().and_then(lone_cell).is_some()
            && !sheet.columns.has(Field::Category)
            && lone.clone().count() > 1
            && !lone.clone().any(|(column, text)| headings.stands_out(column, text));
        headings
    }

    /// The category that `row` starts, or the note that it holds.
    pub fn read(&self, row: Row<'a>) -> Option<Heading<'a>> {
        if !self.sheet.columns.may_be_typed() {
            return None;
        }
        let Some((column, text)) = lone_cell(row) else { return self.repeated_header(row) };
        if is_note(text) {
            return Some(Heading::Note);
        }
        let below = self.sheet.table.rows_between(row.line + 1, u64::MAX).next();
        let is_heading = match self.sheet.columns.field_at(column) {
            // A name alone may have its variants below it.
            Some(Field::Name) => {
                let starts_product = |row| self.sheet.has(row, Field::Name);
                let is_followed =
                    below.is_some_and(|row| starts_product(row) && lone_cell(row).is_none());
                below.is_none_or(starts_product) && self.stands_out(column, text)
                    || is_followed && self.are_plain
            }
            Some(Field::Category) => true,
            Some(Field::Code) | None => {
                column <= self.sheet.columns.of(Field::Name)[0]
                    && !unnumbered(text).contains(char::is_numeric)
            }
            Some(_) => false,
        };
        is_heading.then(|| Heading::Category(unnumbered(text)))
    }

    fn stands_out(&self, column: usize, text: &str) -> bool {
        self.sheet.columns.field_at(column) != Some(Field::Name)
            || self.capitals_stand_out && is_in_capitals(text)
            || text.ends_with(':')
            || text.starts_with(['-', '=', '#'])
            || without_numeral(text).is_some()
    }

    /// A row such as `Topping | Giá`, which repeats the header with a category in place of `Tên`.
    fn repeated_header(&self, row: Row<'a>) -> Option<Heading<'a>> {
        let (header, name) = (self.sheet.columns.header, self.sheet.columns.of(Field::Name)[0]);
        let mut others =
            row.cells().enumerate().filter(|(at, cell)| *at != name && !cell.is_empty());
        let repeats = others.all(|(at, cell)| header_key(cell) == header_key(header.cell(at)));
        repeats.then(|| Heading::Category(self.sheet.text(row, Field::Name).unwrap_or_default()))
    }
}

pub enum Heading<'a> {
    Category(&'a str),
    Note,
}

/// The row's one text and its column. A Roman numeral or a capital may stand in the first column.
fn lone_cell(row: Row<'_>) -> Option<(usize, &str)> {
    let filled = row.cells().enumerate().filter(|(_, cell)| !cell.is_empty());
    let mut filled = filled.peekable();
    let numeral = filled.next_if(|&(at, cell)| at == 0 && is_numeral(cell.trim_end_matches('.')));
    let (column, text) = filled.next()?;
    filled.next().is_none().then_some((numeral.map_or(column, |(at, _)| at), text))
}

fn is_numeral(text: &str) -> bool {
    matches!(text, "A" | "B" | "C" | "D" | "E")
        || !text.is_empty() && text.chars().all(|c| "IVX".contains(c))
}

/// `Trà` of `II. Trà`.
fn without_numeral(text: &str) -> Option<&str> {
    text.split_once(". ").filter(|(numeral, _)| is_numeral(numeral)).map(|(_, rest)| rest)
}

/// Without a numeral or decoration.
fn unnumbered(text: &str) -> &str {
    without_numeral(text).unwrap_or(text).trim_matches(|c: char| "-=#: ".contains(c))
}

fn is_in_capitals(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

fn is_note(text: &str) -> bool {
    let words = fold_words(text) + " ";
    text.len() > MAX_HEADING_BYTES
        || text.starts_with(['*', '('])
        || ["luu y ", "ghi chu ", "chu y ", "note ", "notes "]
            .iter()
            .any(|it| words.starts_with(it))
}
