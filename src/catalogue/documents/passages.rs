//! Packing a document's blocks into passages.

use super::{Block, Passage};
use crate::table::cells::text as one_line;

const MAX_CHARS: usize = Passage::MAX_TEXT_CHARS;
/// A longer heading is read as a paragraph.
const MAX_HEADING_CHARS: usize = 100;
/// How many of the nearest headings a passage carries.
const MAX_HEADINGS: usize = 3;
/// Where a paragraph that is too long is cut, best first.
const BREAKS: [&str; 5] = ["\n", ". ", "; ", ", ", " "];

/// A heading starts a new passage. Paragraphs and tables share one for as long as they fit in it whole.
pub fn pack(document: &str, blocks: Vec<Block>) -> Vec<Passage> {
    let mut outline: Vec<(u8, String)> = Vec::new();
    let mut passages = Vec::new();
    for Section { level, heading, pieces } in sections(blocks) {
        outline.retain(|(outer, _)| *outer < level);
        outline.extend((!heading.is_empty()).then_some((level, heading)));
        let nearest = outline.iter().skip(outline.len().saturating_sub(MAX_HEADINGS));
        let path = nearest.map(|(_, text)| text.as_str()).collect::<Vec<_>>().join(" > ");
        passages.extend(join(pieces.into_iter(), MAX_CHARS).into_iter().map(|text| Passage {
            document: document.to_owned(),
            heading: Some(path.clone()).filter(|path| !path.is_empty()),
            text,
        }));
    }
    passages
}

/// A heading, and the text up to the next one in pieces that each fit a passage.
#[derive(Default)]
struct Section {
    level: u8,
    heading: String,
    pieces: Vec<String>,
}

fn sections(blocks: Vec<Block>) -> Vec<Section> {
    let is_blank = |block: &Block| match block {
        Block::Heading { text, .. } | Block::Paragraph(text) => !has_words(text),
        Block::Table(rows) => !rows.iter().flatten().any(|cell| has_words(cell)),
    };
    let mut blocks = blocks.into_iter().filter(|block| !is_blank(block)).peekable();
    let (mut sections, mut open) = (Vec::new(), Section::default());
    while let Some(block) = blocks.next() {
        match block {
            Block::Heading { level, text } if starts_a_section(level, &text, blocks.peek()) => {
                let next = Section { level, heading: one_line(&text), pieces: Vec::new() };
                sections.push(std::mem::replace(&mut open, next));
            }
            Block::Heading { text, .. } | Block::Paragraph(text) => {
                let lines: Vec<_> = text.lines().map(one_line).filter(|it| has_words(it)).collect();
                open.pieces.extend(cut(&lines.join("\n"), MAX_CHARS));
            }
            Block::Table(rows) => open.pieces.extend(table_pieces(&rows)),
        }
    }
    sections.push(open);
    sections
}

/// A heading that is very long, or has nothing under it, is a statement that was set to stand out.
fn starts_a_section(level: u8, text: &str, next: Option<&Block>) -> bool {
    let has_content = match next {
        Some(Block::Heading { level: next, .. }) => *next > level,
        next => next.is_some(),
    };
    has_content && text.chars().count() <= MAX_HEADING_CHARS
}

/// The whole table, or parts that each start with its header.
fn table_pieces(rows: &[Vec<String>]) -> Vec<String> {
    let line =
        |row: &Vec<String>| row.iter().map(|it| one_line(it)).collect::<Vec<_>>().join(" | ");
    let lines: Vec<_> = rows.iter().map(line).filter(|line| has_words(line)).collect();
    let Some((header, body)) = lines.split_first() else { return Vec::new() };
    let header_chars = header.chars().count();
    // A first row this long is no header: the table only lays out the page.
    if body.is_empty() || header_chars > MAX_CHARS / 2 {
        return cut(&lines.join("\n"), MAX_CHARS);
    }
    let room = MAX_CHARS - header_chars - 1;
    let parts = join(body.iter().flat_map(|row| cut(row, room)), room);
    parts.iter().map(|part| format!("{header}\n{part}")).collect()
}

/// Puts pieces together, a line each, into texts of at most `most` characters.
fn join(pieces: impl Iterator<Item = String>, most: usize) -> Vec<String> {
    let mut texts: Vec<String> = Vec::new();
    let mut last_chars = 0;
    for piece in pieces {
        let chars = piece.chars().count();
        match texts.last_mut() {
            Some(last) if last_chars + 1 + chars <= most => {
                last.extend(["\n", &piece]);
                last_chars += 1 + chars;
            }
            _ => {
                texts.push(piece);
                last_chars = chars;
            }
        }
    }
    texts
}

/// Cuts a text into pieces of at most `most` characters, each at the best break in its second half.
fn cut(text: &str, most: usize) -> Vec<String> {
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some((limit, _)) = rest.char_indices().nth(most) {
        let after = |mark: &&str| rest[..limit].rfind(mark).map(|at| at + mark.len());
        let end = BREAKS.iter().filter_map(after).find(|&end| end > limit / 2).unwrap_or(limit);
        pieces.push(rest[..end].trim_end().to_owned());
        rest = rest[end..].trim_start();
    }
    pieces.extend((!rest.is_empty()).then(|| rest.to_owned()));
    pieces
}

fn has_words(line: &str) -> bool {
    line.contains(char::is_alphanumeric)
}
