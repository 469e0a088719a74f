//! Which rows make up which order.

use std::collections::HashMap;

use jiff::Timestamp;
use strum::VariantArray;

use super::{
    cell_error::CellError,
    cells,
    columns::{Columns, Hints},
    fields::Field,
    flaw::{Cause, Flaw},
    order_rows::OrderRows,
    report::Report,
    sheet::Sheet,
    snapshot::{OrderSnapshot, SnapshotBuilder},
};
use crate::{
    domain::{Money, Order, OrderNumber, text::fold_words},
    table::{ColumnReport, Dates, FileCause, Remarks, Row, Schema, Table, cells::names_a_sum},
};

/// `unread` has the line and field of each cell that is reported as unread.
/// `previous` is what the same source held before, if it has been read.
pub fn read(
    table: &Table,
    mut unread: Vec<(u64, Field)>,
    saved_at: Timestamp,
    hints: &Hints,
    previous: Option<&OrderSnapshot>,
) -> Result<OrderSnapshot, Flaw> {
    let columns = Columns::find(table, hints)?;
    let header = columns.header;
    let rows = table.rows().filter(|row| row.line > header.line);
    let times = rows.clone().filter_map(|row| columns.filled(row, Field::PlacedAt));
    let dates = Dates::of_column(times.collect::<Vec<_>>().iter().copied(), saved_at, &hints.zone);
    let kept = |at| columns.field_at(at).filter(|&field| field != Field::Customer);
    let mut report = Report {
        columns: ColumnReport::new(table, header, kept),
        month_first: dates.is_month_first(),
        ..Report::default()
    };
    unread.sort_by_key(|(line, _)| *line);
    let sheet = Sheet { columns, dates, hints, unread, is_delimited: table.is_delimited };

    if table.open_ended
        && let Some(last) = table.rows().next_back()
        && sheet.is_cut_off(last, previous)
    {
        return Err(Flaw::at(last.line, Cause::File(FileCause::CutOff)));
    }
    table.check_widths(header)?;
    let mut snapshot = SnapshotBuilder::new(saved_at, table.open_ended);
    let grouped = sheet.group(rows, &mut report.skipped)?;
    for group in grouped.chunk_by(|a, b| a.0 == b.0) {
        let rows: Vec<_> = group.iter().map(|(_, row)| *row).collect();
        if let Some((order, other_label)) = OrderRows::new(&sheet, &rows).read(&mut report)? {
            snapshot.add(&order, other_label.as_deref());
        }
    }
    Ok(snapshot.finish(report))
}

enum Kind {
    Numbered(OrderNumber),
    /// An item with nothing else, under the first row of its order.
    FurtherItem,
    /// A repeated header, the columns' descriptions, a sum, or a number not yet used.
    Filler,
    Skipped(Cause),
}

impl Sheet<'_> {
    /// Each order's rows side by side, under the order's place in the table.
    fn group<'r>(
        &self,
        rows: impl Iterator<Item = Row<'r>>,
        skipped: &mut Remarks<Cause>,
    ) -> Result<Vec<(usize, Row<'r>)>, Flaw> {
        let (mut places, mut grouped, mut above) = (HashMap::new(), Vec::new(), None);
        let mut next_line = 0;
        for row in rows {
            let has = |field| self.has(row, field);
            let follows_a_gap = row.line > next_line;
            next_line = row.line
                + 1
                + row.cells().map(|cell| cell.matches('\n').count() as u64).sum::<u64>();
            match self.kind_of(row)? {
                Kind::Numbered(number) => {
                    let next = places.len();
                    let (place, has_phone) =
                        *places.entry(number).or_insert((next, has(Field::Phone)));
                    let is_apart = place != next && above != Some(place);
                    above = Some(place);
                    let lacks_phone = self.columns.filled(row, Field::Phone).is_none();
                    if is_apart && has_phone && lacks_phone && has(Field::Status) {
                        skipped.add(row.line, Cause::RepeatedNumber);
                        above = None;
                    }
                }
                Kind::FurtherItem if above.is_some() && !follows_a_gap => {}
                Kind::FurtherItem => {
                    skipped.add(row.line, Cause::ItemWithoutOrder);
                    above = None;
                }
                Kind::Filler => above = None,
                Kind::Skipped(cause) => {
                    skipped.add(row.line, cause);
                    above = None;
                }
            }
            grouped.extend(above.map(|place| (place, row)));
        }
        grouped.sort_by_key(|(place, _)| *place);
        Ok(grouped)
    }

    fn kind_of(&self, row: Row) -> Result<Kind, Flaw> {
        let header = self.columns.header;
        let has = |field| self.has(row, field);
        if row.cells().eq(header.cells()) || self.describes_the_columns(row) {
            return Ok(Kind::Filler);
        }
        let number = self.columns.number_in(row);
        if !row.has_figures() && self.hints.count_known(row) >= 3 {
            if row
                .cells()
                .zip(header.cells())
                .all(|(cell, name)| fold_words(cell) == fold_words(name))
            {
                return Ok(Kind::Filler);
            }
            return Err(Flaw::at(
                row.line,
                Cause::File(FileCause::SecondHeader { first_line: header.line }),
            ));
        }
        if !self.says_something(row) {
            if self.is_delimited && row.cells().any(holds_a_whole_row) {
                return Err(Flaw::at(row.line, Cause::File(FileCause::OtherSeparator)));
            }
            let filled = row.cells().filter(|cell| !cell.is_empty()).count();
            let is_unused = filled == 1 && number.is_some_and(|it| cells::number(it).is_ok());
            return Ok(match is_unused || row.cells().any(names_a_sum) {
                true => Kind::Filler,
                false => Kind::Skipped(Cause::NotAnOrder),
            });
        }
        if self.is_delimited && row.cells().skip(header.width()).any(|cell| !cell.is_empty()) {
            return Err(Flaw::at(row.line, Cause::File(FileCause::TooManyCells)));
        }
        let is_plain_number = number.is_some_and(|cell| cell.contains(char::is_numeric));
        if !is_plain_number && !has(Field::Phone) && row.cells().any(names_a_sum) {
            return Ok(Kind::Filler);
        }
        let is_an_order = || Field::VARIANTS.iter().any(|&it| it.is_of_the_order() && has(it));
        let skipped =
            |error| Kind::Skipped(Cause::BadCell(self.columns.column(Field::OrderId), error));
        Ok(match number.map(cells::number) {
            Some(Ok((number, _))) => Kind::Numbered(number),
            Some(Err(error)) => skipped(error),
            None if is_an_order() => skipped(CellError::NoNumber),
            None => Kind::FurtherItem,
        })
    }

    /// Whether this is the row of sentences that TikTok Shop puts under its header.
    fn describes_the_columns(&self, row: Row) -> bool {
        let is_prose = |cell: &str| cell.contains(' ') && !cell.contains(char::is_numeric);
        row.index == self.columns.header.index + 1
            && self.columns.number_in(row).is_some_and(|cell| is_prose(cell) && cell.ends_with('.'))
            && self.columns.all(row, Field::Phone).all(|cell| !cell.contains(char::is_numeric))
    }

    fn says_something(&self, row: Row) -> bool {
        use Field::*;
        [Phone, OtherPhone, Items, Status, DeliveryStatus, Fulfillment, PlacedAt]
            .into_iter()
            .any(|field| self.has(row, field))
    }

    /// Whether the last row, which has no line break, lacks cells or the end of its last cell.
    fn is_cut_off(&self, row: Row, previous: Option<&OrderSnapshot>) -> bool {
        let header = self.columns.header;
        if row.line == header.line {
            return previous.is_some_and(|snapshot| !snapshot.is_empty());
        }
        let number = self.columns.number_in(row).and_then(|cell| cells::number(cell).ok());
        if row.width() < header.width() {
            let has_number = number.is_some_and(|(_, label)| label.contains(char::is_numeric));
            return has_number || self.says_something(row);
        }
        // Some programs never end the last line, and from them a shorter cell is an edit.
        let previous = previous.filter(|snapshot| !snapshot.open_ended);
        let before =
            previous.zip(number).and_then(|(snapshot, (number, _))| snapshot.by_number(&number));
        let now = OrderRows::new(self, &[row]).read(&mut Report::default());
        let (Some(before), Ok(Some((now, _)))) = (before, now) else { return false };
        let last_cell = |order: &Order| match self.columns.field_at(header.width() - 1)? {
            Field::Phone => order.phones.first().map(ToString::to_string),
            Field::Items => order.items.last().cloned(),
            Field::Status => Some(order.status.clone()),
            Field::PlacedAt => order.placed_at.map(|time| time.to_string()),
            Field::Total | Field::LineTotal => order.total.as_ref().map(figure),
            Field::ChatId => order.chat.as_ref().map(ToString::to_string),
            Field::Courier => order.courier.clone(),
            Field::TrackingCode => order.tracking_code.clone(),
            Field::Payment => order.payment.status.clone(),
            Field::Paid => order.payment.paid.as_ref().map(figure),
            Field::Cod => order.payment.cod.as_ref().map(figure),
            Field::Eta => order.eta.clone(),
            _ => None,
        };
        let [now, before] = [now, before].map(|order| last_cell(&order).unwrap_or_default());
        now != before && before.starts_with(&now)
    }
}

/// The digits of an amount, of which a cut cell holds the first few.
fn figure(money: &Money) -> String {
    money.to_string().replace(|c: char| !c.is_ascii_digit(), "")
}

/// A whole order in one cell, which must not pass for a note.
fn holds_a_whole_row(cell: &str) -> bool {
    cell.matches([',', ';', '\t', '|']).count() >= 4
}
