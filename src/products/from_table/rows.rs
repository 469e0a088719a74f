//! Which rows describe something for sale, and what each takes from the rows above it.

use super::{
    columns::Hints,
    fields::Field,
    flaw::{Cause, CellError, Flaw},
    headers::{self, Export},
    headings::{Heading, Headings},
    report::Report,
    sheet::Sheet,
    variant_names::NAMING_FIELDS,
};
use crate::table::{
    self, FileCause, Row, Schema,
    cells::{self, header_key},
};

const MAX_CODE_CHARS: usize = 100;

/// A row that describes a product or a variant.
pub struct Entry<'a> {
    pub row: Row<'a>,
    /// Empty if the row has a handle or a parent to take it from.
    pub name: &'a str,
    pub code: Option<String>,
    /// The heading that the row is under.
    pub heading: Option<&'a str>,
    /// A cell for each column that names the variant, in the order of [`NAMING_FIELDS`].
    pub values: Vec<(Field, &'a str)>,
}

/// The rows that describe a product or a variant.
/// Fails if the table's shape shows that its cells cannot be trusted.
pub fn entries<'a>(
    sheet: &Sheet<'a>,
    hints: &Hints,
    report: &mut Report,
) -> Result<Vec<Entry<'a>>, Flaw> {
    check_shape(sheet)?;
    let (headings, short_rows_are_unsafe) = (Headings::of(sheet), short_rows_are_unsafe(sheet));
    let (mut entries, mut heading, mut continues) = (Vec::<Entry>::new(), None, false);
    for row in sheet.rows() {
        let above = entries.last().filter(|_| continues);
        continues = false;
        if is_filler(sheet, row) {
            continue;
        }
        if let Some(found) = headings.read(row) {
            report.headings += 1;
            if let Heading::Category(name) = found {
                heading = Some(name).filter(|name| !name.is_empty());
            }
            continue;
        }
        // A second header may have its columns in another order, with the cost where the price was.
        if !row.has_figures() && hints.is_header(row) {
            let first_line = sheet.columns.header.line;
            return Err(table::Flaw::at(row.line, FileCause::SecondHeader { first_line }).into());
        }
        if short_rows_are_unsafe && row.width() < sheet.columns.header.width() {
            report.skipped.add(row.line, Cause::MissingCell);
            continue;
        }
        if is_picture_only(sheet, row) {
            report.picture_only += 1;
            continue;
        }
        match entry(sheet, row, above) {
            Ok(entry) => {
                let code = code(sheet, row).map_err(|cause| report.unread.add(row.line, cause));
                entries.push(Entry { code: code.ok().flatten(), heading, ..entry });
                continues = true;
            }
            Err(cause) => report.skipped.add(row.line, cause),
        }
    }
    Ok(entries)
}

/// Fails if it is not known which product or variant the row is.
fn entry<'a>(
    sheet: &Sheet<'a>,
    row: Row<'a>,
    above: Option<&Entry<'a>>,
) -> Result<Entry<'a>, Cause> {
    let mut values = Vec::new();
    for field in NAMING_FIELDS {
        for &column in sheet.columns.of(field) {
            values.push((field, sheet.cell(row, column)?.unwrap_or_default()));
        }
    }
    let owner = sheet.value(row, Field::Handle)?.or(sheet.value(row, Field::Parent)?);
    let first_value = values.iter().position(|(_, value)| !value.is_empty());
    let name = match (sheet.value(row, Field::Name)?, above) {
        (Some(name), _) => name,
        (None, _) if owner.is_some() => "",
        (None, Some(above)) if !above.name.is_empty() => {
            let is_further_unit = sheet.has(row, Field::Unit).then_some(values.len());
            // A colour is written once above its sizes, as the name is.
            let first_value = first_value.or(is_further_unit).ok_or(Cause::NoName)?;
            values[..first_value].copy_from_slice(&above.values[..first_value]);
            above.name
        }
        (None, _) => return Err(Cause::NoName),
    };
    Ok(Entry { row, name, code: None, heading: None, values })
}

fn code<'a>(sheet: &Sheet<'a>, row: Row<'a>) -> Result<Option<String>, Cause> {
    let Some(cell) = sheet.value(row, Field::Code)? else { return Ok(None) };
    match cells::code(cell) {
        Ok(code) if code.chars().count() <= MAX_CODE_CHARS => {
            Ok(Some(code).filter(|it| !it.is_empty()))
        }
        Ok(_) => Err(sheet.bad_value(Field::Code, CellError::LongCode)),
        Err(error) => Err(sheet.bad_value(Field::Code, CellError::Value(error))),
    }
}

/// Fails if a CSV file was cut off in a row, or a row has a separator too many, as in an unquoted `35,000`.
fn check_shape(sheet: &Sheet) -> Result<(), table::Flaw> {
    let (table, header) = (sheet.table, sheet.columns.header);
    let is_short = |row: &Row| row.width() < header.width();
    // Where other rows leave off their empty cells, the last may too.
    let others_are_whole =
        || sheet.rows().filter(|row| is_short(row) && row.width() > 1).count() <= 1;
    if let Some(last) = sheet.rows().last().filter(is_short)
        && table.open_ended
        && others_are_whole()
    {
        return Err(table::Flaw::at(last.line, FileCause::CutOff));
    }
    let overflows = |row: &Row| row.cells().skip(header.width()).any(|cell| !cell.is_empty());
    match sheet.rows().find(overflows).filter(|_| table.is_delimited) {
        Some(row) => Err(table::Flaw::at(row.line, FileCause::TooManyCells)),
        None => table.check_widths(header),
    }
}

/// Whether a row that lacks a cell could have its cost price in another column.
/// Where no row ends in an empty cell, the file's writer leaves those off, and short rows are usual.
fn short_rows_are_unsafe(sheet: &Sheet) -> bool {
    let header = sheet.columns.header;
    let short = sheet.rows().filter(|row| row.width() < header.width()).count();
    let keeps_empty_cells = || sheet.rows().any(|row| row.cell(row.width() - 1).is_empty());
    sheet.table.is_delimited
        && header.cells().any(headers::is_cost)
        && (short == 1 || keeps_empty_cells())
}

/// A repeated header, a sum, or a numbered row that is not filled in yet.
fn is_filler<'a>(sheet: &Sheet<'a>, row: Row<'a>) -> bool {
    let name_column = sheet.columns.of(Field::Name)[0];
    let (header, name) = (sheet.columns.header, row.cell(name_column));
    let repeats_header = || row.cells().map(header_key).eq(header.cells().map(header_key));
    let title =
        if name.is_empty() { row.cells().find(|cell| !cell.is_empty()) } else { Some(name) };
    let is_only_numbered = row.cells().skip(1).all(str::is_empty)
        && sheet.columns.field_at(0).is_none()
        && row.cell(0).parse::<u32>().is_ok();
    is_only_numbered
        || title.is_some_and(cells::names_a_sum) && sheet.columns.may_be_typed()
        || header_key(name) == header_key(header.cell(name_column)) && repeats_header()
}

fn is_picture_only<'a>(sheet: &Sheet<'a>, row: Row<'a>) -> bool {
    use Field::*;
    if sheet.columns.export == Export::Haravan {
        return sheet.text(row, RowId).map(cells::digits_as_typed) == Some("0");
    }
    sheet.has(row, Picture)
        && ![Name, Code, Price, SizePrice]
            .into_iter()
            .chain(NAMING_FIELDS)
            .any(|it| sheet.has(row, it))
}
