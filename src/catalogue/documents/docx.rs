//! The headings, paragraphs and tables of a Word document, as it reads with every tracked change accepted.
//!
//! A docx file is a zip of XML parts. Only the body and the styles are unpacked, so page headers,
//! footnotes, comments and pictures are left out.

use std::{
    collections::HashMap,
    io::{Cursor, Read},
    mem::take,
};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{
    Block, DocumentError, MAX_TEXT_BYTES,
    plain::{GUESSED_LEVEL, is_heading},
};

/// Word writes ten or twenty bytes of XML for one of text.
const MAX_PART_BYTES: u64 = 16 * MAX_TEXT_BYTES as u64;
/// The most that Word allows.
const MAX_COLUMNS: usize = 63;
const MAX_BOLD_HEADING_CHARS: usize = 80;
/// Elements whose content is not shown: tracked deletions, formatting as it was before a tracked change,
/// and the second copy of a text box that is kept for older programs.
const LEFT_OUT: [&str; 6] = ["del", "moveFrom", "rPrChange", "pPrChange", "tcPrChange", "Fallback"];

pub fn blocks(bytes: &[u8]) -> Result<Vec<Block>, DocumentError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    let mut reader = Reader::default();
    if let Some(styles) = part(&mut archive, "word/styles.xml")? {
        reader.read(&styles)?;
    }
    let body = match part(&mut archive, "word/document.xml")? {
        Some(body) => body,
        // Word for the web names it so.
        None => part(&mut archive, "word/document2.xml")?.ok_or(DocumentError::BrokenDocx)?,
    };
    reader.read(&body)?;
    Ok(reader.blocks)
}

fn part(
    archive: &mut ZipArchive<Cursor<&[u8]>>,
    name: &str,
) -> Result<Option<String>, DocumentError> {
    let Some(index) = archive.index_for_name(name) else { return Ok(None) };
    let part = archive.by_index(index).map_err(broken)?;
    let stated = part.size();
    if stated > MAX_PART_BYTES {
        return Err(DocumentError::TooMuchText);
    }
    let mut xml = String::new();
    // The stated size can lie. The extra byte lets an honest part reach its end, where its checksum is tested.
    part.take(stated + 1).read_to_string(&mut xml).map_err(broken)?;
    if xml.len() as u64 > stated { Err(DocumentError::BrokenDocx) } else { Ok(Some(xml)) }
}

fn broken<E>(_: E) -> DocumentError {
    DocumentError::BrokenDocx
}

/// What a style, a paragraph or a run of text says of its looks.
#[derive(Clone, Copy, Default)]
struct Format {
    heading_level: Option<u8>,
    is_list_item: bool,
    is_bold: bool,
    /// Hidden, or struck out.
    is_hidden: bool,
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    text_bytes: usize,
    styles: HashMap<String, Format>,
    style_id: String,
    /// The format of the style or paragraph that is being read.
    paragraph: Format,
    /// The format of the run of text that is being read.
    run: Option<Format>,
    text: String,
    is_in_text: bool,
    has_plain_text: bool,
    /// A table inside a cell is read as that cell's text.
    table_depth: usize,
    rows: Vec<Vec<String>>,
    row: Vec<String>,
    is_in_row_format: bool,
    is_row_deleted: bool,
    cell: Cell,
}

#[derive(Default)]
struct Cell {
    text: String,
    /// How many columns it covers beside its own.
    extra_columns: usize,
    is_merged_up: bool,
}

impl Reader {
    fn read(&mut self, xml: &str) -> Result<(), DocumentError> {
        let mut events = quick_xml::Reader::from_str(xml);
        events.config_mut().expand_empty_elements = true;
        // The parser does not mind a part that stops with elements open.
        let mut depth = 0;
        loop {
            match events.read_event().map_err(broken)? {
                Event::Start(tag) if LEFT_OUT.contains(&tag.local_name().as_ref()) => {
                    self.is_row_deleted |=
                        self.is_in_row_format && tag.local_name().as_ref() == "del";
                    events.read_to_end(tag.name()).map_err(broken)?;
                }
                Event::Start(tag) => {
                    depth += 1;
                    self.start(&tag);
                }
                Event::End(tag) => {
                    depth -= 1;
                    self.end(tag.local_name().as_ref());
                }
                Event::Text(text) if self.is_in_text => self.add(&text),
                Event::GeneralRef(name) if self.is_in_text => {
                    self.add(&html_escape::decode_html_entities(&format!("&{};", &*name)));
                }
                Event::Eof if depth == 0 => return Ok(()),
                Event::Eof => return Err(DocumentError::BrokenDocx),
                _ => {}
            }
            if self.text_bytes > MAX_TEXT_BYTES {
                return Err(DocumentError::TooMuchText);
            }
        }
    }

    fn start(&mut self, tag: &BytesStart) {
        let value = || attribute(tag, "val");
        let is_on = || !matches!(value().as_str(), "0" | "false" | "off");
        let style = || self.styles.get(&value()).copied().unwrap_or_default();
        match (tag.local_name().as_ref(), self.run) {
            ("style", _) => self.style_id = attribute(tag, "styleId"),
            // A style's id is in the language of the Word that wrote it, and its name is always in English.
            ("name", None) => self.paragraph = Format::of_style_named(&value()),
            ("basedOn", None) if self.paragraph.heading_level.is_none() => self.paragraph = style(),
            ("pStyle", None) => self.paragraph = style(),
            ("outlineLvl", None) => {
                // Level 9 stands for body text.
                let level = value().parse::<u8>().ok().filter(|&level| level < 9);
                self.paragraph.heading_level = level.map(|level| level + 1);
            }
            ("numId", None) => self.paragraph.is_list_item = is_on(),
            // Inside a paragraph and outside a run, this would only hide the paragraph's mark.
            ("vanish", None) if !self.style_id.is_empty() => self.paragraph.is_hidden = is_on(),
            // A text box's paragraphs start in the middle of another.
            ("p", _) => self.end_paragraph(),
            ("r", _) => self.run = Some(self.paragraph),
            ("rStyle", Some(run)) if style().is_hidden => {
                self.run = Some(Format { is_hidden: true, ..run })
            }
            ("b", Some(run)) => self.run = Some(Format { is_bold: is_on(), ..run }),
            ("vanish", Some(run)) => self.run = Some(Format { is_hidden: is_on(), ..run }),
            ("strike" | "dstrike", Some(run)) if is_on() => {
                self.run = Some(Format { is_hidden: true, ..run });
            }
            ("t", _) => self.is_in_text = true,
            ("tab", Some(_)) => self.add(" "),
            ("br" | "cr", _) => self.add("\n"),
            ("noBreakHyphen", _) => self.add("-"),
            ("tbl", _) => self.table_depth += 1,
            ("trPr", _) => self.is_in_row_format = self.table_depth == 1,
            ("gridSpan", _) if self.table_depth == 1 => {
                self.cell.extra_columns = value().parse().unwrap_or(1).clamp(1, MAX_COLUMNS) - 1;
            }
            ("vMerge", _) if self.table_depth == 1 => self.cell.is_merged_up = value() != "restart",
            _ => {}
        }
    }

    fn end(&mut self, name: &str) {
        match (name, self.table_depth) {
            ("style", _) => {
                self.styles.insert(take(&mut self.style_id), take(&mut self.paragraph));
            }
            ("t", _) => self.is_in_text = false,
            ("r", _) => self.run = None,
            ("p", _) => self.end_paragraph(),
            ("tc", 1) => self.end_cell(),
            ("trPr", _) => self.is_in_row_format = false,
            ("tr", 1) if take(&mut self.is_row_deleted) => self.row.clear(),
            ("tr", 1) => self.rows.push(take(&mut self.row)),
            ("tc", _) => self.cell.text.push_str(", "),
            ("tr", _) => self.cell.text.push_str("; "),
            ("tbl", 1) => {
                self.table_depth = 0;
                self.blocks.push(Block::Table(take(&mut self.rows)));
            }
            ("tbl", 2..) => self.table_depth -= 1,
            _ => {}
        }
    }

    fn add(&mut self, text: &str) {
        let Some(run) = self.run.filter(|run| !run.is_hidden) else { return };
        self.has_plain_text |= !run.is_bold && text.contains(char::is_alphabetic);
        self.text_bytes += text.len();
        self.text.push_str(text);
    }

    fn end_paragraph(&mut self) {
        let (text, format) = (take(&mut self.text), take(&mut self.paragraph));
        let is_bold = !take(&mut self.has_plain_text);
        self.run = None;
        if text.trim().is_empty() {
            return;
        }
        if self.table_depth > 0 {
            self.cell.text.extend([" ", &text]);
            return;
        }
        // Most people make a heading with capitals or bold type, and not with a style.
        let guessed_level = if is_heading(&text) {
            Some(GUESSED_LEVEL)
        } else {
            let is_short = text.chars().count() <= MAX_BOLD_HEADING_CHARS;
            let is_title = is_short && text.contains(char::is_alphabetic) && !text.ends_with('.');
            (is_bold && is_title).then_some(GUESSED_LEVEL + 1)
        };
        self.blocks.push(match format.heading_level.or(guessed_level) {
            Some(level) => Block::Heading { level, text },
            None if format.is_list_item => Block::Paragraph(format!("- {text}")),
            None => Block::Paragraph(text),
        });
    }

    /// A merged cell is repeated in each row and column that it covers, so that every row can be read alone.
    fn end_cell(&mut self) {
        let Cell { mut text, extra_columns, is_merged_up } = take(&mut self.cell);
        if is_merged_up && let Some(above) = self.rows.last().and_then(|it| it.get(self.row.len()))
        {
            text.clone_from(above);
            self.text_bytes += text.len();
        }
        self.text_bytes += 1 + extra_columns * (1 + text.len());
        if self.text_bytes <= MAX_TEXT_BYTES {
            self.row.extend(std::iter::repeat_n(text, 1 + extra_columns));
        }
    }
}

impl Format {
    fn of_style_named(name: &str) -> Self {
        let heading_level = match name.to_ascii_lowercase().as_str() {
            "title" => Some(0),
            name => name.strip_prefix("heading ").and_then(|level| level.parse().ok()),
        };
        Self { heading_level, ..Self::default() }
    }
}

/// Empty if the tag has none of that name, under any prefix.
fn attribute(tag: &BytesStart, name: &str) -> String {
    let mut attributes = tag.attributes();
    // The check for repeated names takes quadratic time.
    let mut all = attributes.with_checks(false).map_while(Result::ok);
    let found = all.find(|attribute| attribute.key.local_name().as_ref() == name);
    found.map(|attribute| attribute.value.into_owned()).unwrap_or_default()
}
