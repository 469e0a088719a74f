//! A table's cells by field, with merged cells resolved and unknown values told from empty ones.

use std::collections::HashMap;

use jiff::{Timestamp, tz::TimeZone};

use super::{
    columns::{Columns, Hints},
    fields::Field,
    flaw::{Cause, CellError, Column, Flaw},
};
use crate::table::{Dates, Merge, Row, Table, UnreadCause, cells};

/// No more of a cell is read, since one that is merged or left blank below is read again for each row.
const MAX_CELL_BYTES: usize = 2048;
/// With its HTML.
const MAX_DESCRIPTION_BYTES: usize = 64 << 10;

/// A cell's line and column.
type Place = (u64, usize);

pub struct Sheet<'a> {
    pub table: &'a Table,
    pub columns: Columns<'a>,
    pub dates: Dates,
    pub zone: TimeZone,
    /// When the prices are to hold.
    pub time: Timestamp,
    /// What the cells that a merge covers show.
    merged: HashMap<Place, &'a str>,
    unread: HashMap<Place, UnreadCause>,
}

impl<'a> Sheet<'a> {
    pub fn new(table: &'a Table, hints: &Hints) -> Result<Self, Flaw> {
        let columns = Columns::find(table, hints)?;
        let time = hints.time.unwrap_or_else(Timestamp::now);
        let sale_columns = [columns.of(Field::SaleFrom), columns.of(Field::SaleUntil)].concat();
        let sale_dates =
            table.rows().flat_map(|row| sale_columns.iter().map(move |&at| row.cell(at)));
        let dates = Dates::of_column(sale_dates.filter(|cell| !cell.is_empty()), time, &hints.zone)
            .requiring_year();
        let unread = table.unread.iter().map(|it| ((it.line, it.column), it.cause)).collect();
        let (zone, merged) = (hints.zone.clone(), HashMap::new());
        let mut sheet = Self { table, columns, dates, zone, time, merged, unread };

        let used = (0..sheet.columns.header.width())
            .filter_map(|at| Some((at, sheet.columns.field_at(at)?)));
        let (used, mut covered_cells) = (used.collect::<Vec<_>>(), 0);
        for merge in &table.merges {
            for &(column, field) in used.iter().filter(|(at, _)| merge.columns.contains(at)) {
                // Merges that overlap could cover the same cells without end.
                covered_cells += sheet.spread(merge, column, field);
                table.check_size(covered_cells * size_of::<(Place, &str)>())?;
            }
        }
        Ok(sheet)
    }

    /// The rows below the header.
    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> + Clone + use<'a> {
        self.table.rows().skip(self.columns.header.index + 1)
    }

    /// What a cell says, if anything. Fails if it holds something that is not known, such as `#REF!`.
    pub fn cell(&self, row: Row<'a>, column: usize) -> Result<Option<&'a str>, Cause> {
        let place = (row.line, column);
        let is_settled =
            |cause| cause == UnreadCause::DollarFormat && self.has(row, Field::Currency);
        let is_price = || self.columns.field_at(column).is_some_and(Field::is_a_price);
        if let Some(&cause) = self.unread.get(&place).filter(|it| !(is_price() && is_settled(**it)))
        {
            return Err(Cause::UnreadCell(self.column(column), cause));
        }
        let cell = self.merged.get(&place).copied().unwrap_or(row.cell(column));
        let cell = &cell[..cell.floor_char_boundary(self.max_bytes(column))];
        // Na is a fruit, and Nan a brand of milk.
        let is_name =
            || self.columns.of(Field::Name) == [column] && cell.chars().all(char::is_alphabetic);
        Ok((!cell.is_empty() && (!cells::is_nothing(cell) || is_name())).then_some(cell))
    }

    /// The first of the field's cells that says something, as [`Self::cell`] gives it.
    pub fn value(&self, row: Row<'a>, field: Field) -> Result<Option<&'a str>, Cause> {
        let mut cells = self.columns.of(field).iter().map(|&at| self.cell(row, at));
        cells.find_map(Result::transpose).transpose()
    }

    /// As [`Self::value`], where a value that is not known is as good as none.
    pub fn text(&self, row: Row<'a>, field: Field) -> Option<&'a str> {
        self.value(row, field).ok().flatten()
    }

    /// Whether the field's cells hold something, readable or not.
    pub fn has(&self, row: Row<'a>, field: Field) -> bool {
        !matches!(self.value(row, field), Ok(None))
    }

    pub fn bad_cell(&self, column: usize, error: CellError) -> Cause {
        Cause::BadCell(self.column(column), error)
    }

    /// As [`Self::bad_cell`], for the field's first column.
    pub fn bad_value(&self, field: Field, error: CellError) -> Cause {
        self.bad_cell(self.columns.of(field)[0], error)
    }

    fn max_bytes(&self, column: usize) -> usize {
        let is_description = self.columns.of(Field::Description).contains(&column);
        if is_description { MAX_DESCRIPTION_BYTES } else { MAX_CELL_BYTES }
    }

    fn column(&self, at: usize) -> Column {
        let field = self.columns.field_at(at).expect("only a field's columns are read");
        Column::new(field, Some(self.columns.header.cell(at)))
    }

    /// Gives the cells of `column` that `merge` covers its value. Returns how many there are.
    fn spread(&mut self, merge: &Merge, column: usize, field: Field) -> usize {
        let (first_line, left) = (*merge.lines.start(), *merge.columns.start());
        let rows = self.table.rows_between(first_line, *merge.lines.end());
        let is_top = |row: &Row| row.line == first_line && row.line > self.columns.header.line;
        let Some(top) = rows.clone().next().filter(is_top) else { return 0 };
        // One price may be merged over several sizes. What else is merged across is a heading.
        let is_for_sizes = field == Field::SizePrice && self.columns.of(field).contains(&left);
        if column != left && !is_for_sizes {
            return 0;
        }
        let (value, count) = (top.cell(left), rows.clone().count());
        // A count that is merged over several variants may be their sum.
        let is_sum = field == Field::Stock && count > 1 && value.contains(char::is_numeric);
        let unread = self.unread.get(&(first_line, left)).copied();
        for place in rows.map(|row| (row.line, column)) {
            self.merged.insert(place, value);
            if let Some(cause) = unread.or(is_sum.then_some(UnreadCause::MergedDown)) {
                self.unread.insert(place, cause);
            }
        }
        count
    }
}
