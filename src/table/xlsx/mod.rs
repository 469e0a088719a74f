//! From the bytes of an Excel workbook to a table.

mod number_format;
mod parts;

use std::{fmt::Write, io::Cursor, ops::Range};

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};

use self::parts::{Features, checked_parts, unreadable};
use super::{
    flaw::{FileCause, Flaw, MemoryUse, UnreadCause},
    grid::{Merge, Table, UnreadCell},
    limits::{MAX_COLUMNS, MAX_HEADER_ROW, MAX_ROW_BYTES, MemoryLimit, row_too_long},
    schema::{ColumnKind, Header, Schema},
};

type Workbook = Xlsx<Cursor<Vec<u8>>>;
/// A cell's row and column, from 0.
type Position = (u32, u32);

/// What a first look at a sheet has found, for reading all of it.
#[derive(Default)]
struct Layout {
    header: Header,
    /// Sorted.
    unsaved_formulas: Vec<Position>,
}

/// Reads the one visible sheet that has the schema's header and rows below it.
pub fn read(bytes: &[u8], schema: &impl Schema) -> Result<Table, Flaw> {
    let limit = MemoryLimit::for_file(bytes);
    let (parts, features) = checked_parts(bytes, limit)?;
    let mut workbook = Xlsx::new(Cursor::new(parts)).map_err(unreadable)?;
    let sheets = workbook.sheets_metadata().iter();
    let shown = sheets.filter(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    let names: Vec<_> = shown.map(|sheet| sheet.name.clone()).collect();

    let (mut fitting, mut likeliest) = (Vec::new(), None);
    for name in &names {
        let top = top_rows(&mut workbook, name, limit)?;
        if schema.header(&top).is_some_and(|header| top.rows().any(|row| row.line > header.line)) {
            fitting.push(name);
        }
        let known = top.rows().map(|row| schema.count_known(row)).max();
        likeliest = likeliest.filter(|(most, _)| *most >= known).or(Some((known, name)));
    }
    match (&fitting[..], likeliest) {
        (&[name], _) | (&[], Some((_, name))) => {
            whole_sheet(&mut workbook, name, features, schema, limit)
        }
        ([first, second, ..], _) => {
            Err(Flaw::whole(FileCause::TwoSheets(first.to_string(), second.to_string())))
        }
        ([], None) => Err(Flaw::whole(FileCause::NoVisibleSheet)),
    }
}

fn whole_sheet(
    workbook: &mut Workbook,
    sheet: &str,
    features: Features,
    schema: &impl Schema,
    limit: MemoryLimit,
) -> Result<Table, Flaw> {
    let top = top_rows(workbook, sheet, limit)?;
    let unsaved_formulas = unsaved_formulas(workbook, sheet, features, limit)?;
    // The caller reports a missing header, once the sheet has passed the size limits.
    let layout = Layout { header: schema.header(&top).unwrap_or_default(), unsaved_formulas };
    let mut table = rows(workbook, sheet, usize::MAX, &layout, limit)?;
    if features.has_merged_cells {
        let merges = workbook.merge_cells_by_sheet_name(sheet).map_err(unreadable)?;
        table.merges.extend(merges.iter().map(|Dimensions { start, end }| Merge {
            lines: u64::from(start.0) + 1..=u64::from(end.0) + 1,
            columns: start.1 as usize..=end.1 as usize,
        }));
    }
    Ok(table)
}

/// The sorted positions of the formulas that were never calculated.
/// A program that cannot calculate saves them with no value, or with a 0 in its place.
fn unsaved_formulas(
    workbook: &mut Workbook,
    sheet: &str,
    features: Features,
    limit: MemoryLimit,
) -> Result<Vec<Position>, Flaw> {
    let mut unsaved = Vec::new();
    if !features.has_formulas {
        return Ok(unsaved);
    }
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(unreadable)? {
        let is_placeholder = features.is_uncalculated && cell.value == DataRef::Float(0.0);
        if cell.formula.is_some() && (cell.value == DataRef::Empty || is_placeholder) {
            unsaved.push(cell.pos);
            limit.check(size_of_val(&unsaved[..]), MemoryUse::Formulas)?;
        }
    }
    unsaved.sort_unstable();
    Ok(unsaved)
}

/// Enough rows to find the header and a row below it.
fn top_rows(workbook: &mut Workbook, sheet: &str, limit: MemoryLimit) -> Result<Table, Flaw> {
    rows(workbook, sheet, MAX_HEADER_ROW + 1, &Layout::default(), limit)
}

/// The first `max_rows` rows that hold something. Hidden rows count: a filter hides real data.
fn rows(
    workbook: &mut Workbook,
    sheet: &str,
    max_rows: usize,
    layout: &Layout,
    limit: MemoryLimit,
) -> Result<Table, Flaw> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    let mut table = Table::new(limit);
    table.sheet = Some(sheet.to_owned());
    // One row: its text, and where in that each column's cell is.
    let (mut text, mut cells, mut line) = (String::new(), Vec::<Range<usize>>::new(), 0);
    while table.rows().len() < max_rows {
        let cell = reader.next_cell_with_style_id().map_err(unreadable)?;
        let next_line = cell.as_ref().map(|(cell, _)| u64::from(cell.get_position().0) + 1);
        if next_line != Some(line) {
            table.push(line, cells.drain(..).map(|cell| &text[cell]))?;
            text.clear();
            line = next_line.unwrap_or(line);
        }
        let Some((cell, style)) = cell else { break };
        let column = cell.get_position().1 as usize;
        let mut unread = match cell.get_value() {
            _ if layout.unsaved_formulas.binary_search(&cell.get_position()).is_ok() => {
                Some(UnreadCause::UnsavedFormula)
            }
            DataRef::Error(_) => Some(UnreadCause::ErrorValue),
            _ => None,
        };
        if unread.is_none() && column < MAX_COLUMNS && *cell.get_value() != DataRef::Empty {
            let start = text.len();
            let format = reader.styles().get(style).and_then(|it| it.number_format.as_ref());
            let format = format.map_or("", |it| &it.format_code);
            let kind = layout.header.columns.get(column).filter(|_| line > layout.header.line);
            unread =
                write_cell(&mut text, cell.get_value(), format, kind.copied().unwrap_or_default());
            // One shared string can fill any number of cells.
            if text.len() > MAX_ROW_BYTES {
                return Err(row_too_long(line));
            }
            cells.resize(cells.len().max(column + 1), 0..0);
            cells[column] = start..text.len();
        }
        if let Some(cause) = unread {
            table.unread.push(UnreadCell { line, column, cause });
            table.check_size(0)?;
        }
    }
    Ok(table)
}

/// Returns why the value is in doubt, if it is.
fn write_cell(
    text: &mut String,
    value: &DataRef,
    format: &str,
    kind: ColumnKind,
) -> Option<UnreadCause> {
    let _ = match value {
        DataRef::SharedString(shared) => text.write_str(&number_format::text(shared, format, kind)),
        DataRef::String(own) => text.write_str(&number_format::text(own, format, kind)),
        DataRef::DateTimeIso(own) | DataRef::DurationIso(own) => text.write_str(own),
        DataRef::Int(number) => write!(text, "{number}"),
        // Excel keeps 15 digits, so the rest of a longer number are wrong.
        DataRef::Float(number) if number.abs() >= 1e15 => write!(text, "{:.2}E+15", number / 1e15),
        DataRef::Float(number) => {
            let (shown, doubt) = number_format::number(*number, format, kind);
            text.push_str(&shown);
            return doubt;
        }
        DataRef::Bool(yes) => write!(text, "{yes}"),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            match (time.as_f64() < 1.0, (hour, minute, second)) {
                (true, _) => write!(text, "{hour:02}:{minute:02}"),
                (_, (0, 0, 0)) => write!(text, "{year}-{month:02}-{day:02}"),
                _ => write!(text, "{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"),
            }
        }
        DataRef::Error(_) | DataRef::Empty => Ok(()),
    };
    None
}
