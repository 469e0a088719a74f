//! From the bytes of a CSV file to a table.

use std::{borrow::Cow, io::Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::{
    flaw::{FileCause, Flaw},
    grid::Table,
    limits::{MAX_HEADER_ROW, MAX_ROW_BYTES, MemoryLimit, row_too_long},
    schema::Schema,
};

/// The separators that are tried. The earlier one wins a tie.
const SEPARATORS: [u8; 4] = *b",;\t|";
/// The detector is slow, and this much text past the first accent is plenty for it.
const DETECTOR_SAMPLE: usize = 64 << 10;
/// Read after the file's last line. Only a quote that was never closed keeps it from being a row.
const END: &str = "\0";

pub fn read(bytes: &[u8], schema: &impl Schema) -> Result<Table, Flaw> {
    let text = decode(bytes)?;
    let limit = MemoryLimit::for_file(bytes);
    let known_headers = |&separator: &u8| {
        // The rows above a flaw still tell the separator.
        let mut top = Table::new(limit);
        let _ = add_rows(&mut top, &text, separator, MAX_HEADER_ROW);
        top.rows().map(|row| schema.count_known(row)).max()
    };
    let separator = SEPARATORS.into_iter().rev().max_by_key(known_headers).unwrap_or(b',');
    let mut table = Table::new(limit);
    add_rows(&mut table, &text, separator, usize::MAX)?;
    let last_line = text.rsplit(['\n', '\r']).next().unwrap_or_default();
    table.is_delimited = true;
    table.open_ended = last_line.contains(char::is_alphanumeric);
    Ok(table)
}

/// The text of a file in any usual encoding. Fails with a line if a character is damaged, and without one
/// if the file is not text.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Flaw> {
    let sample = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + DETECTOR_SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..sample], false);
    let (text, _, malformed) = detector.guess(Some(b"vn"), Utf8Detection::Allow).decode(bytes);
    if text.contains(END) {
        return Err(Flaw::whole(FileCause::NotASpreadsheet));
    }
    if malformed {
        let good = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(Flaw::at(1 + line_breaks(good.as_bytes()), FileCause::DamagedCharacter));
    }
    Ok(text)
}

/// Adds the first `max_rows` rows of `text`, or as many as come before a flaw.
fn add_rows(table: &mut Table, text: &str, separator: u8, max_rows: usize) -> Result<(), Flaw> {
    let bytes = text.as_bytes();
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(bytes.chain(&b"\n"[..]).chain(END.as_bytes()).take(0));
    let mut record = csv::StringRecord::new();
    let (mut line, mut counted) = (1, 0);
    for _ in 0..max_rows {
        let previous_end = bytes.len().min(reader.position().byte() as usize);
        // The reader's own line count is off after an empty line or a CR.
        let breaks = bytes[previous_end..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let start = previous_end + breaks;
        line += line_breaks(&bytes[counted..start]);
        counted = start;

        // The reader would hold a row of any length, so it is given no more than one may have.
        reader.get_mut().set_limit((breaks + MAX_ROW_BYTES) as u64);
        let has_row = matches!(reader.read_record(&mut record), Ok(true));
        if record.as_slice() == END && record.len() == 1 {
            break;
        }
        let end = bytes.len().min(reader.position().byte() as usize);
        let raw = text.get(start..text.floor_char_boundary(end)).unwrap_or_default();
        let is_cut = reader.get_ref().limit() == 0;
        if is_cut && !raw.contains(['\n', '\r']) {
            return Err(row_too_long(line));
        }
        if is_cut
            || !has_row
            || record.as_slice().ends_with(END)
            || record.iter().any(|cell| swallows_rows(cell, raw, separator, record.len()))
        {
            return Err(Flaw::at(line, FileCause::OpenQuote));
        }
        table.push(line, &record)?;
    }
    Ok(())
}

/// Whether a cell of several lines owes them to a stray quote, which a later row's quote has closed.
fn swallows_rows(cell: &str, raw_row: &str, separator: u8, width: usize) -> bool {
    let is_a_row = |line: &str| line.matches(char::from(separator)).count() + 1 >= width.max(3);
    cell.contains(['\n', '\r'])
        && (!raw_row.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
            || cell.split(['\n', '\r']).skip(1).any(is_a_row))
}

fn line_breaks(bytes: &[u8]) -> u64 {
    let ends_line = |&(at, &byte): &(usize, &u8)| {
        byte == b'\n' || (byte == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
    };
    bytes.iter().enumerate().filter(ends_line).count() as u64
}
