//! From a table to a snapshot of orders, with a report of the cells whose value their source does not state.

use std::collections::HashSet;

use jiff::Timestamp;

use super::{
    columns::{Columns, Hints},
    fields::Field,
    flaw::{Cause, Column, Flaw},
    grouping, merged_cells,
    snapshot::OrderSnapshot,
};
use crate::{
    config::Profile,
    domain::Reason,
    table::{Table, UnreadCause, UnreadCell},
};

/// Reads rows that come as text already, as a Google Sheet's do.
pub fn from_rows(
    rows: &[Vec<String>],
    as_of: Timestamp,
    profile: &Profile,
) -> Result<OrderSnapshot, Reason> {
    let read = || from_table(Table::from_rows(rows)?, as_of, &Hints::of(profile), None);
    read().map_err(|flaw| flaw.in_row(flaw.cause.reason()))
}

/// Reads the orders, and reports the table's unread cells in the columns that are used.
/// A row that this leaves with no number is skipped, or its item would join the order above.
pub fn from_table(
    mut table: Table,
    saved_at: Timestamp,
    hints: &Hints,
    previous: Option<&OrderSnapshot>,
) -> Result<OrderSnapshot, Flaw> {
    merged_cells::resolve(&mut table, hints)?;
    let mut unread = std::mem::take(&mut table.unread);
    let columns = Columns::find(&table, hints)?;
    let fields: Vec<_> = (0..columns.header.width()).map(|at| columns.field_at(at)).collect();
    let field_of = |cell: &UnreadCell| *fields.get(cell.column)?;
    let row_has = |cell: &UnreadCell, field| {
        table.rows_between(cell.line, cell.line).any(|row| columns.filled(row, field).is_some())
    };
    unread.retain(|cell| {
        let is_settled = cell.cause == UnreadCause::DollarFormat && row_has(cell, Field::Currency);
        cell.line > columns.header.line && !is_settled
    });
    let lacks_number = |cell: &&UnreadCell| {
        field_of(cell) == Some(Field::OrderId) && !row_has(cell, Field::OtherId)
    };
    let skipped_lines: HashSet<_> = unread.iter().filter(lacks_number).map(|it| it.line).collect();
    table.retain_lines(|line| !skipped_lines.contains(&line));

    let unread_fields = unread.iter().filter_map(|cell| Some((cell.line, field_of(cell)?)));
    let mut snapshot = grouping::read(&table, unread_fields.collect(), saved_at, hints, previous)?;
    let report = &mut snapshot.report;
    for cell in &unread {
        let (remarks, field) = match field_of(cell) {
            None | Some(Field::Customer) => continue,
            Some(field) if !skipped_lines.contains(&cell.line) => (&mut report.unread, field),
            Some(field @ Field::OrderId) => (&mut report.skipped, field),
            Some(_) => continue,
        };
        let header = report.columns.header(cell.column);
        remarks.add(cell.line, Cause::UnreadCell(Column::new(field, header), cell.cause));
    }
    Ok(snapshot)
}
