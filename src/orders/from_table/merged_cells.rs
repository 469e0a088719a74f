//! Which orders and items a merged cell's value holds for.

use std::collections::HashMap;

use super::{
    columns::{Columns, Hints},
    fields::Field,
    flaw::Flaw,
};
use crate::table::{MAX_COLUMNS, Merge, Row, Table, UnreadCause, UnreadCell};

/// The fields whose value holds for each row that it is merged over.
/// An amount or a quantity may be their sum.
const SHARED_FIELDS: &[Field] = {
    use Field::*;
    &[
        OrderId,
        Items,
        Variant,
        Phone,
        OtherPhone,
        Customer,
        ChatId,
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
pub fn resolve(table: &mut Table, hints: &Hints) -> Result<(), Flaw> {
    let merges = std::mem::take(&mut table.merges);
    if merges.is_empty() {
        return Ok(());
    }
    let mut edits = plan(table, &merges, hints)?;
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

fn plan(table: &Table, merges: &[Merge], hints: &Hints) -> Result<Vec<Edit>, Flaw> {
    let columns = Columns::find(table, hints)?;
    let known = (0..MAX_COLUMNS).filter_map(|column| Some((column, columns.field_at(column)?)));
    let known: Vec<_> = known.collect();
    // An amount in a doubted currency has its figure, and is merged as any other amount is.
    let unread = table.unread.iter().filter(|cell| cell.cause != UnreadCause::DollarFormat);
    let unread: HashMap<_, _> = unread.map(|cell| ((cell.line, cell.column), cell.cause)).collect();
    let number = |row| columns.number_in(row);
    let (mut edits, mut covered_cells) = (Vec::new(), 0);
    for merge in merges {
        let (first_line, left) = (*merge.lines.start(), *merge.columns.start());
        let rows = table.rows_between(first_line, *merge.lines.end());
        let top_unread = unread.get(&(first_line, left)).copied();
        let is_top = |row: &Row| {
            row.line == first_line && (!row.cell(left).is_empty() || top_unread.is_some())
        };
        let top = rows.clone().next().filter(is_top);
        let Some(top) = top.filter(|top| top.line > columns.header.line) else { continue };
        let is_other_order = |row| number(row).is_some_and(|it| Some(it) != number(top));
        // A row with nothing of its own about an item would count the top row's twice.
        let is_other_item = |row| {
            let parts = [Field::Items, Field::Variant, Field::Quantity];
            parts.into_iter().any(|field| columns.filled(row, field).is_some())
        };

        for &(column, field) in known.iter().filter(|it| merge.columns.contains(&it.0)) {
            // Merges that overlap could cover the same cells without end.
            covered_cells += rows.clone().count();
            table.check_size(covered_cells * size_of::<Edit>())?;
            let edit = |change| move |row: Row| Edit { row: row.index, column, change };
            let copy = edit(top_unread.map_or(Change::CopyFrom(top.index), Change::Unread));
            let mut sharers = rows
                .clone()
                .skip(1)
                .filter(|&row| match field {
                    Field::OrderId => true,
                    Field::Items | Field::Variant | Field::Quantity => {
                        is_other_order(row) || is_other_item(row)
                    }
                    _ => is_other_order(row),
                })
                .peekable();
            if column != left {
                // A title or a sum is merged across too, and has no number beside it.
                let has_number = |row: &_| number(*row).is_some_and(|it| it != top.cell(left));
                let unread = edit(Change::Unread(UnreadCause::MergedAcross));
                edits.extend(rows.clone().filter(has_number).map(unread));
            } else if SHARED_FIELDS.contains(&field) || top_unread.is_some() {
                edits.extend(sharers.map(copy));
            } else if sharers.peek().is_some() {
                let unread = edit(Change::Unread(UnreadCause::MergedDown));
                edits.extend([top].into_iter().chain(sharers).map(unread));
            }
        }
    }
    Ok(edits)
}
