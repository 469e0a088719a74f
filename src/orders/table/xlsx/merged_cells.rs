//! Merged cells. A workbook stores their value once, at the top left, and shows it over all of them.

use calamine::Dimensions;

use crate::orders::table::{
    columns::{Columns, Hints, WIDEST},
    fields::Field,
    grid::{Flaw, Row, Table, UnreadCause, UnreadCell},
};

/// The fields whose value holds for each order that it is merged over. An amount may be their sum.
const SHARED_FIELDS: &[Field] = {
    use Field::*;
    &[
        Phone,
        OtherPhone,
        Customer,
        ChatId,
        Items,
        Variant,
        Status,
        Fulfillment,
        TrackingCode,
        DeliveryStatus,
        Cancelled,
        Payment,
        PlacedAt,
        Time,
        Currency,
        Courier,
        Eta,
    ]
};

struct Edit {
    row: usize,
    column: usize,
    change: Change,
}

#[derive(Clone, Copy)]
enum Change {
    /// Take the value that the row with this index has in the same column.
    CopyFrom(usize),
    Unread(UnreadCause),
}

/// Gives each order the values that are merged over it, or marks them as unread.
pub fn resolve(table: &mut Table, merges: &[Dimensions], hints: &Hints) -> Result<(), Flaw> {
    let mut edits = plan(table, merges, hints)?;
    edits.sort_by_key(|edit| edit.row);
    for edits in edits.chunk_by(|a, b| a.row == b.row) {
        let row = table.row(edits[0].row);
        let (line, mut cells) = (row.line, row.cells().map(str::to_owned).collect::<Vec<_>>());
        for &Edit { column, change, .. } in edits {
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column].clear();
            match change {
                Change::CopyFrom(top) => cells[column].push_str(table.row(top).cell(column)),
                Change::Unread(cause) => table.unread.push(UnreadCell { line, column, cause }),
            }
        }
        table.replace(edits[0].row, &cells)?;
    }
    Ok(())
}

fn plan(table: &Table, merges: &[Dimensions], hints: &Hints) -> Result<Vec<Edit>, Flaw> {
    let columns = Columns::find(table, hints)?;
    let known = (0..WIDEST).filter_map(|column| Some((column, columns.field_at(column)?)));
    let known: Vec<_> = known.collect();
    let (mut edits, mut covered_cells) = (Vec::new(), 0);
    for Dimensions { start, end } in merges {
        let (first_line, left) = (u64::from(start.0) + 1, start.1 as usize);
        let rows = table.rows_between(first_line, u64::from(end.0) + 1);
        let is_top = |row: &Row| row.line == first_line && !row.cell(left).is_empty();
        let top = rows.clone().next().filter(is_top);
        let Some(top) = top.filter(|top| top.line > columns.header.line) else { continue };
        // Further rows of the top row's order need no copy, and an item would count twice.
        let other_orders = rows.clone().filter(|&row| {
            number(&columns, row).is_some_and(|it| Some(it) != number(&columns, top))
        });

        for &(column, field) in known.iter().filter(|it| (left..=end.1 as usize).contains(&it.0)) {
            // Merges that overlap could cover the same cells without end.
            covered_cells += rows.clone().count();
            table.check_size(covered_cells * size_of::<Edit>())?;
            let edit = |change| move |row: Row| Edit { row: row.index, column, change };
            let copy = edit(Change::CopyFrom(top.index));
            if column != left {
                // A title or a sum is merged across too, and has no number beside it.
                let has_number =
                    |&row: &Row| number(&columns, row).is_some_and(|it| it != top.cell(left));
                let unread = edit(Change::Unread(UnreadCause::MergedAcross));
                edits.extend(rows.clone().filter(has_number).map(unread));
            } else if field == Field::OrderId {
                edits.extend(rows.clone().skip(1).map(copy));
            } else if SHARED_FIELDS.contains(&field) {
                edits.extend(other_orders.clone().map(copy));
            } else if other_orders.clone().next().is_some() {
                let unread = edit(Change::Unread(UnreadCause::MergedDown));
                edits.extend([top].into_iter().chain(other_orders.clone()).map(unread));
            }
        }
    }
    Ok(edits)
}

fn number<'a>(columns: &Columns, row: Row<'a>) -> Option<&'a str> {
    columns.filled(row, Field::OrderId).or_else(|| columns.filled(row, Field::OtherId))
}
