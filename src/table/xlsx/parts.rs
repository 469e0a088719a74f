//! Checking what a workbook would take to open, before `calamine` opens it.
//!
//! An xlsx file is a zip of XML parts. `calamine` keeps every shared string, style and sheet name that
//! it finds in them, with no limit, so each part is first measured here as a stream.

use std::io::{BufReader, Cursor, Read};

use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};
use zip::{ZipArchive, ZipWriter};

use crate::table::{
    flaw::{FileCause, Flaw, MemoryUse},
    limits::{MIB, MemoryLimit},
};

const MAX_UNPACKED_BYTES: usize = 512 * MIB;
/// The highest compression ratio that is accepted. Real sheets have 10 to 20.
const MAX_PACKING: usize = 200;
/// The largest cell, tag or run of text, since each is held whole while it is read.
const MAX_ELEMENT_BYTES: usize = 4 * MIB;
/// The reader keeps the name of every open element. XML past these counts as malformed.
const MAX_DEPTH: usize = 64;
const MAX_NAME_BYTES: usize = 256;

// What is kept for each of these, besides its text.
const BYTES_PER_STRING: usize = 48;
const BYTES_PER_MERGE: usize = 32;
const BYTES_PER_RECORD: usize = 320;
/// Overstated on purpose: it limits a workbook to a few thousand sheets, since each is searched for a header.
const BYTES_PER_SHEET: usize = 16 << 10;

/// The features that a workbook uses. Each needs another pass over the sheet, which is skipped without it.
#[derive(Clone, Copy, Default)]
pub struct Features {
    pub has_merged_cells: bool,
    pub has_formulas: bool,
    /// The program that wrote the workbook asks Excel to calculate its formulas on opening.
    pub is_uncalculated: bool,
}

/// A zip of only those parts that are well-formed XML, so that nothing unmeasured can be opened.
/// Fails if they unpack to too much, or would take more than `limit`.
pub fn checked_parts(bytes: &[u8], limit: MemoryLimit) -> Result<(Vec<u8>, Features), Flaw> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut checked = ZipWriter::new(Cursor::new(Vec::new()));
    let mut usage = Usage::default();
    for index in xml_parts(&mut archive, bytes.len())? {
        let mut part = archive.by_index(index).map_err(unreadable)?;
        // The size that a zip states can lie, so a part is unpacked no further than that.
        let stated = part.size();
        let mut xml = part.by_ref().take(stated + 1);
        let is_well_formed = usage.add_part(&mut xml, limit)?;
        if xml.limit() == 0 {
            return Err(unpacks_too_far());
        }
        drop(part);
        if is_well_formed {
            let packed = archive.by_index_raw(index).map_err(unreadable)?;
            checked.raw_copy_file(packed).map_err(unreadable)?;
        }
    }
    Ok((checked.finish().map_err(unreadable)?.into_inner(), usage.features))
}

/// The indexes of the parts that are named as XML. Pictures and the like are never unpacked.
fn xml_parts(
    archive: &mut ZipArchive<Cursor<&[u8]>>,
    file_bytes: usize,
) -> Result<Vec<usize>, Flaw> {
    let mut unpacked_left = MAX_UNPACKED_BYTES.min(file_bytes * MAX_PACKING) as u64;
    let mut packed_left = file_bytes as u64;
    let mut indexes = Vec::new();
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(unreadable)?;
        let name = part.name_raw().to_ascii_lowercase();
        if name.ends_with(b".xml") || name.ends_with(b".rels") {
            unpacked_left = unpacked_left.checked_sub(part.size()).ok_or_else(unpacks_too_far)?;
            // Parts that overlap would be copied many times.
            packed_left =
                packed_left.checked_sub(part.compressed_size()).ok_or_else(unpacks_too_far)?;
            indexes.push(index);
        }
    }
    Ok(indexes)
}

/// The elements whose size or number decides how much memory a workbook takes.
#[derive(Clone, Copy, PartialEq)]
enum Element {
    Cell,
    SharedString,
    Merge,
    /// A font, fill or number format, of which each cell style gets a copy.
    StylePiece,
    CellStyles,
    CellStyle,
    /// The path of a part, of which each sheet gets a copy.
    Relationship,
    Sheet,
    OtherRecord,
    NotKept,
}

/// An estimate of what `calamine` keeps of the parts seen so far.
#[derive(Default)]
struct Usage {
    features: Features,
    kept_bytes: usize,
    cell_styles: usize,
    longest_style_piece: usize,
    sheets: usize,
    longest_relationship: usize,
}

impl Features {
    fn note(&mut self, tag: &BytesStart) {
        match tag.local_name().as_ref() {
            "mergeCell" => self.has_merged_cells = true,
            "f" => self.has_formulas = true,
            "calcPr" => {
                let asked = tag.try_get_attribute("fullCalcOnLoad").ok().flatten();
                self.is_uncalculated = asked.is_some_and(|it| matches!(&*it.value, "1" | "true"));
            }
            _ => {}
        }
    }
}

impl Element {
    fn named(name: &str, parents: &[(Self, u64)]) -> Self {
        match name {
            "c" => Self::Cell,
            "si" => Self::SharedString,
            "mergeCell" => Self::Merge,
            "font" | "fill" | "numFmt" => Self::StylePiece,
            "cellXfs" => Self::CellStyles,
            "xf" if parents.iter().any(|(parent, _)| *parent == Self::CellStyles) => {
                Self::CellStyle
            }
            "Relationship" => Self::Relationship,
            "sheet" => Self::Sheet,
            "border" | "definedName" => Self::OtherRecord,
            _ => Self::NotKept,
        }
    }
}

impl Usage {
    /// Returns whether the part is well-formed XML.
    fn add_part(&mut self, xml: impl Read, limit: MemoryLimit) -> Result<bool, Flaw> {
        let mut reader = Reader::from_reader(BufReader::new(xml).take(0));
        reader.config_mut().expand_empty_elements = true;
        // The elements that are open, and where each starts.
        let (mut open, mut buffer) = (Vec::new(), Vec::new());
        self.kept_bytes += BYTES_PER_RECORD;
        loop {
            limit.check(self.bytes(), MemoryUse::WorkbookParts)?;
            buffer.clear();
            reader.get_mut().set_limit(MAX_ELEMENT_BYTES as u64);
            let start = reader.buffer_position();
            let event = reader.read_event_into(&mut buffer);
            if reader.get_ref().limit() == 0 {
                return Err(element_too_long());
            }
            match event {
                Ok(Event::Start(tag))
                    if open.len() < MAX_DEPTH && tag.name().as_ref().len() <= MAX_NAME_BYTES =>
                {
                    self.features.note(&tag);
                    open.push((Element::named(tag.local_name().as_ref(), &open), start));
                }
                Ok(Event::End(_)) => {
                    let Some((element, start)) = open.pop() else { return Ok(false) };
                    self.add(element, (reader.buffer_position() - start) as usize)?;
                }
                Ok(Event::Eof) => return Ok(open.is_empty()),
                Ok(Event::Start(_)) | Err(_) => return Ok(false),
                Ok(_) => {}
            }
        }
    }

    /// `length` is that of the element's XML.
    fn add(&mut self, element: Element, length: usize) -> Result<(), Flaw> {
        self.kept_bytes += match element {
            Element::NotKept | Element::CellStyles => return Ok(()),
            _ if length > MAX_ELEMENT_BYTES => return Err(element_too_long()),
            Element::Cell => 0,
            Element::Merge => BYTES_PER_MERGE,
            Element::SharedString => BYTES_PER_STRING + length,
            Element::StylePiece => {
                self.longest_style_piece = self.longest_style_piece.max(length);
                BYTES_PER_RECORD + length
            }
            Element::CellStyle => {
                self.cell_styles += 1;
                BYTES_PER_RECORD
            }
            Element::Relationship => {
                self.longest_relationship = self.longest_relationship.max(length);
                BYTES_PER_RECORD + length
            }
            Element::Sheet => {
                self.sheets += 1;
                BYTES_PER_SHEET + length
            }
            Element::OtherRecord => BYTES_PER_RECORD + length,
        };
        Ok(())
    }

    fn bytes(&self) -> usize {
        let styles = self.cell_styles.saturating_mul(self.longest_style_piece);
        let paths = self.sheets.saturating_mul(self.longest_relationship);
        self.kept_bytes.saturating_add(styles).saturating_add(paths)
    }
}

/// Drops the parser's own message, which may quote a cell.
pub fn unreadable<E>(_: E) -> Flaw {
    Flaw::whole(FileCause::BrokenWorkbook)
}

fn unpacks_too_far() -> Flaw {
    Flaw::whole(FileCause::UnpacksTooFar {
        max_mib: MAX_UNPACKED_BYTES / MIB,
        max_ratio: MAX_PACKING,
    })
}

fn element_too_long() -> Flaw {
    Flaw::whole(FileCause::ElementTooLong { max_mib: MAX_ELEMENT_BYTES / MIB })
}
