//! From a table with one row for each order to a book of orders.

use jiff::{Timestamp, tz::TimeZone};

use super::{
    book::{Book, BookBuilder},
    cells::{self, Expected},
    columns::{Columns, Field},
    dates::Dates,
    grid::{Flaw, Row, Table},
};
use crate::domain::Order;

const CUT_OFF: &str =
    "the file ends in the middle of this row; finish it and end it with a line break";

/// `previous` is what the same source held before, if it has been read.
pub fn read(
    table: &Table,
    saved_at: Timestamp,
    zone: &TimeZone,
    previous: Option<&Book>,
) -> Result<Book, Flaw> {
    let columns = Columns::find(table)?;
    let rows = table.rows().filter(|row| row.line > columns.header.line);
    let times = rows.clone().map(|row| columns.cell(row, Field::PlacedAt));
    let sheet = Sheet { columns: &columns, dates: Dates::of_column(times, saved_at, zone) };

    if table.open_ended
        && let Some(last) = table.rows().next_back()
        && sheet.is_cut_off(last, previous)
    {
        return Err(Flaw::at(last.line, CUT_OFF));
    }
    let mut book = BookBuilder::new(saved_at, table.open_ended);
    for row in rows {
        if let Some(order) = sheet.order(row)? {
            book.add(row.line, &order);
        }
    }
    book.finish()
}

struct Sheet<'a> {
    columns: &'a Columns<'a>,
    dates: Dates,
}

impl Sheet<'_> {
    /// `None` for a row that is not an order: a repeated header, a sum, a number not yet used.
    fn order(&self, row: Row) -> Result<Option<Order>, Flaw> {
        let header = self.columns.header;
        let says_something = [Field::Phone, Field::Items, Field::Status, Field::PlacedAt]
            .into_iter()
            .any(|field| self.filled(row, field).is_some());
        if row.cells().eq(header.cells()) || !says_something && !self.has_other_separators(row) {
            return Ok(None);
        }
        if !says_something {
            return Err(Flaw::at(row.line, "the cells are not separated as the header's are"));
        }
        if row.cells().skip(header.width()).any(|cell| !cell.is_empty()) {
            let cause = "this row has more cells than the header; put quotes around a cell that holds the separator";
            return Err(Flaw::at(row.line, cause));
        }
        let (number, label) = self
            .parse(row, Field::OrderId, cells::number)?
            .ok_or_else(|| Flaw::at(row.line, "column order_id: the order has no number"))?;
        let text = |field| self.filled(row, field).map(cells::text);
        Ok(Some(Order {
            number,
            label,
            phones: self.parse(row, Field::Phone, cells::phones)?.unwrap_or_default(),
            items: self.filled(row, Field::Items).map(cells::items).unwrap_or_default(),
            status: text(Field::Status).unwrap_or_else(|| "unknown".to_owned()),
            placed_at: self.parse(row, Field::PlacedAt, |cell| self.dates.read(cell))?,
            total: self.parse(row, Field::Total, cells::amount)?,
            chat: self.parse(row, Field::ChatId, cells::chat)?,
            courier: text(Field::Courier),
            eta: text(Field::Eta),
            as_of: None,
            changes: Vec::new(),
        }))
    }

    /// A whole order in one cell, which must not pass for a note.
    fn has_other_separators(&self, row: Row) -> bool {
        row.cells().any(|cell| cell.matches([',', ';', '\t', '|']).count() >= 4)
    }

    /// Whether the last row, which has no line break, lacks cells or the end of its last cell.
    fn is_cut_off(&self, row: Row, previous: Option<&Book>) -> bool {
        let header = self.columns.header;
        if row.line == header.line {
            return previous.is_some_and(|book| !book.is_empty());
        }
        let Ok(now) = self.order(row) else { return row.width() < header.width() };
        let Some(now) = now else {
            let number = cells::number(self.columns.cell(row, Field::OrderId));
            let is_number = number.is_ok_and(|(_, label)| label.contains(char::is_numeric));
            return is_number && row.width() < header.width();
        };
        if row.width() < header.width() {
            return true;
        }
        // Some programs never end the last line, and from them a shorter cell is an edit.
        let previous = previous.filter(|book| !book.open_ended);
        let Some(before) = previous.and_then(|book| book.by_number(&now.number)) else {
            return false;
        };
        let last_cell = |order: &Order| match self.columns.field_at(header.width() - 1)? {
            Field::Items => Some(order.items.join(";")),
            Field::Status => Some(order.status.clone()),
            Field::Total => order.total.map(|total| total.0.to_string()),
            Field::ChatId => order.chat.as_ref().map(ToString::to_string),
            Field::Courier => order.courier.clone(),
            Field::Eta => order.eta.clone(),
            Field::OrderId | Field::Phone | Field::PlacedAt => None,
        };
        let [now, before] = [now, before].map(|order| last_cell(&order).unwrap_or_default());
        now != before && before.starts_with(&now)
    }

    fn filled<'r>(&self, row: Row<'r>, field: Field) -> Option<&'r str> {
        Some(self.columns.cell(row, field)).filter(|cell| !cells::is_nothing(cell))
    }

    fn parse<T>(
        &self,
        row: Row,
        field: Field,
        parse: impl Fn(&str) -> Result<T, Expected>,
    ) -> Result<Option<T>, Flaw> {
        let flaw = |expected| Flaw::at(row.line, format!("column {field}: {expected}"));
        self.filled(row, field).map(parse).transpose().map_err(flaw)
    }
}
