//! From the bytes of a CSV file to a table.

use std::{borrow::Cow, io::Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::{
    columns::{HEADER_WITHIN, Hints},
    grid::{Flaw, Table},
};

/// The first is the likeliest.
const SEPARATORS: [u8; 4] = *b",;\t|";
/// The detector is slow, and this much text past the first accent is plenty for it.
const DETECTOR_SAMPLE: usize = 64 << 10;
/// Read after the file's last line. Only a quote that was never closed keeps it from being a row.
const END: &str = "\0";

pub fn read(bytes: &[u8], hints: &Hints) -> Result<Table, Flaw> {
    let text = decode(bytes)?;
    let known_headers = |&separator: &u8| {
        let top = rows(&text, separator, HEADER_WITHIN).0;
        top.rows().map(|row| hints.count_known(row)).max()
    };
    let separator = SEPARATORS.into_iter().rev().max_by_key(known_headers).unwrap_or(b',');
    let (mut table, reached_end) = rows(&text, separator, usize::MAX);
    if !reached_end {
        let line = table.rows().next_back().map(|row| row.line);
        return Err(Flaw { line, cause: "a quote (\") is opened and never closed".into() });
    }
    let last_line = text.rsplit(['\n', '\r']).next().unwrap_or_default();
    table.is_delimited = true;
    table.open_ended = last_line.contains(char::is_alphanumeric);
    Ok(table)
}

fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Flaw> {
    let sample = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + DETECTOR_SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..sample], false);
    let (text, _, malformed) = detector.guess(Some(b"vn"), Utf8Detection::Allow).decode(bytes);
    if text.contains(END) {
        return Err(Flaw::whole(
            "this is not a CSV or xlsx file; save it as .xlsx or \"CSV UTF-8\"",
        ));
    }
    if malformed {
        let good = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let cause = "a character is damaged; save the file as \"CSV UTF-8\"";
        return Err(Flaw::at(1 + line_breaks(good.as_bytes()), cause));
    }
    Ok(match is_nfc_quick(text.chars()) {
        IsNormalized::Yes => text,
        _ => text.nfc().collect::<String>().into(),
    })
}

/// At most `limit` rows, and whether they reach the end of the text.
fn rows(text: &str, separator: u8, limit: usize) -> (Table, bool) {
    let bytes = text.as_bytes();
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(bytes.chain(&b"\n"[..]).chain(END.as_bytes()));
    let (mut table, mut record) = (Table::default(), csv::StringRecord::new());
    let (mut line, mut counted) = (1, 0);
    for _ in 0..limit {
        let mut start = reader.position().byte() as usize;
        if !matches!(reader.read_record(&mut record), Ok(true)) {
            break;
        }
        if record.as_slice() == END && record.len() == 1 {
            return (table, true);
        }
        // The reader's own line count is off after an empty line or a CR.
        while matches!(bytes.get(start), Some(b'\r' | b'\n')) {
            start += 1;
        }
        line += line_breaks(&bytes[counted..start]);
        counted = start;
        table.push(line, &record);
        let raw =
            text.get(start..text.len().min(reader.position().byte() as usize)).unwrap_or_default();
        if record.iter().any(|cell| swallows_rows(cell, raw, separator, record.len())) {
            break;
        }
    }
    (table, false)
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
