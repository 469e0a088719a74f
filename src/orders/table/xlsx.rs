//! From the bytes of an Excel workbook to a table.

use std::{
    fmt::Write,
    io::{self, Cursor, Read},
};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use unicode_normalization::{UnicodeNormalization, is_nfc};
use zip::ZipArchive;

use super::{
    columns::{Columns, HEADER_WITHIN, Hints, WIDEST},
    grid::{Flaw, Table},
};

const LARGEST_UNPACKED_MIB: u64 = 512;
/// Real sheets pack to a tenth or a twentieth.
const MOST_PACKING: u64 = 200;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Reads the one visible sheet that holds orders.
pub fn read(bytes: &[u8], hints: &Hints) -> Result<Table, Flaw> {
    check_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sheets = workbook.sheets_metadata().iter();
    let shown = sheets.filter(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    let names: Vec<_> = shown.map(|sheet| sheet.name.clone()).collect();

    let (mut with_orders, mut likeliest) = (Vec::new(), None);
    for name in &names {
        let top = rows(&mut workbook, name, HEADER_WITHIN + 1)?;
        let header = Columns::find(&top, hints).map(|columns| columns.header.line);
        if header.is_ok_and(|header| top.rows().any(|row| row.line > header)) {
            with_orders.push(name);
        }
        let known = top.rows().map(|row| hints.count_known(row)).max();
        likeliest = likeliest.filter(|(most, _)| *most >= known).or(Some((known, name)));
    }
    match (&with_orders[..], likeliest) {
        (&[name], _) | (&[], Some((_, name))) => rows(&mut workbook, name, usize::MAX),
        ([first, second, ..], _) => Err(Flaw::whole(format!(
            "the sheets {first:?} and {second:?} both hold orders; put them in one, or hide the others"
        ))),
        ([], None) => Err(Flaw::whole("the workbook has no visible sheet")),
    }
}

/// The sizes that a zip states can lie, so each part is also unpacked, no further than its own.
fn check_size(bytes: &[u8]) -> Result<(), Flaw> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut left = (LARGEST_UNPACKED_MIB << 20).min(bytes.len() as u64 * MOST_PACKING);
    for index in 0..archive.len() {
        let stated = archive.by_index_raw(index).map_err(unreadable)?.size();
        left = left.checked_sub(stated).ok_or_else(too_large)?;
    }
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        let stated = part.size();
        if io::copy(&mut part.take(stated + 1), &mut io::sink()).map_err(unreadable)? > stated {
            return Err(too_large());
        }
    }
    Ok(())
}

/// The first `limit` rows that hold something.
fn rows(workbook: &mut Workbook, sheet: &str, limit: usize) -> Result<Table, Flaw> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    let mut table = Table::default();
    table.sheet = Some(sheet.to_owned());
    // One row's cells, of which the first `width` are in use.
    let (mut cells, mut width, mut line) = (vec![String::new(); WIDEST], 0, 0);
    while table.rows().len() < limit {
        let cell = reader.next_cell().map_err(unreadable)?;
        let next_line = cell.as_ref().map(|cell| u64::from(cell.get_position().0) + 1);
        if next_line != Some(line) {
            table.push(line, cells[..width].iter().map(String::as_str));
            cells[..width].iter_mut().for_each(String::clear);
            (width, line) = (0, next_line.unwrap_or(line));
            // One shared string can fill any number of cells.
            if table.size() as u64 > LARGEST_UNPACKED_MIB << 20 {
                return Err(too_large());
            }
        }
        let Some(cell) = cell else { break };
        let column = cell.get_position().1 as usize;
        if column < WIDEST && *cell.get_value() != DataRef::Empty {
            write_cell(&mut cells[column], cell.get_value());
            width = width.max(column + 1);
        }
    }
    Ok(table)
}

fn write_cell(text: &mut String, value: &DataRef) {
    // Excel holds no more in a cell.
    const LONGEST: usize = 32_767;
    let mut words = |words: &str| match words.is_ascii() || is_nfc(words) {
        true if words.len() <= LONGEST => text.write_str(words),
        _ => text.write_str(&words.nfc().take(LONGEST).collect::<String>()),
    };
    let _ = match value {
        DataRef::SharedString(shared) => words(shared),
        DataRef::String(own) | DataRef::DateTimeIso(own) | DataRef::DurationIso(own) => words(own),
        DataRef::Int(number) => write!(text, "{number}"),
        // Excel keeps 15 digits, so the rest of a longer number are wrong.
        DataRef::Float(number) if number.abs() >= 1e15 => write!(text, "{:.2}E+15", number / 1e15),
        DataRef::Float(number) => write!(text, "{}", (number * 1e6).round() / 1e6),
        DataRef::Bool(yes) => write!(text, "{yes}"),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            match (time.as_f64() < 1.0, (hour, minute, second)) {
                (true, _) => write!(text, "{hour:02}:{minute:02}"),
                (_, (0, 0, 0)) => write!(text, "{year}-{month:02}-{day:02}"),
                _ => write!(text, "{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"),
            }
        }
        DataRef::Error(error) => write!(text, "{error}"),
        DataRef::Empty => Ok(()),
    };
}

// A parser's own message may quote a cell.
fn unreadable<E>(_: E) -> Flaw {
    Flaw::whole("this is not a whole xlsx workbook; save it again as .xlsx or \"CSV UTF-8\"")
}

fn too_large() -> Flaw {
    Flaw::whole(format!(
        "the workbook unpacks to over {LARGEST_UNPACKED_MIB} MiB or {MOST_PACKING} times its size; move old orders out of it"
    ))
}
