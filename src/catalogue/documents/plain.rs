//! The headings, paragraphs and tables of a plain text file, told by how people lay them out.

use super::Block;

const MAX_HEADING_CHARS: usize = 80;
/// Below every level that a format can state.
pub const GUESSED_LEVEL: u8 = 10;

pub fn blocks(text: &str) -> Vec<Block> {
    let lines: Vec<_> = text.lines().map(str::trim_end).filter(|line| !is_rule(line)).collect();
    let mut blocks = Vec::new();
    for run in lines.chunk_by(|a, b| is_row(a) == is_row(b) && a.is_empty() == b.is_empty()) {
        if run.len() > 1 && is_row(run[0]) {
            blocks.push(Block::Table(run.iter().map(|line| cells(line)).collect()));
            continue;
        }
        for part in run.chunk_by(|a, b| !is_heading(a) && !is_heading(b)) {
            blocks.push(match part {
                [line] if is_heading(line) => Block::Heading {
                    level: GUESSED_LEVEL,
                    text: line.trim_start_matches('#').to_owned(),
                },
                _ => Block::Paragraph(part.join("\n")),
            });
        }
    }
    blocks
}

/// A short line in capitals, or one that starts with `#`. `COD: 30K` is a statement, and not one.
pub fn is_heading(line: &str) -> bool {
    let line = line.trim();
    let is_in_capitals = || {
        !line.contains(char::is_lowercase)
            && line.chars().filter(|letter| letter.is_uppercase()).count() >= 4
            && !line.starts_with(['-', '+', '*', '•'])
            && !line.contains(": ")
    };
    line.chars().count() <= MAX_HEADING_CHARS
        && (line.starts_with('#') && line.contains("# ") || is_in_capitals())
}

/// A line that is drawn under a heading or a table's header.
fn is_rule(line: &str) -> bool {
    line.len() >= 3 && line.chars().all(|character| "-=_*+|: ".contains(character))
}

fn is_row(line: &str) -> bool {
    cells(line).len() > 1
}

/// Cells are set apart by bars, by tabs, or by spaces that line them up.
fn cells(line: &str) -> Vec<String> {
    let content = line.trim();
    if content.contains('|') {
        return content.trim_matches('|').split('|').map(str::to_owned).collect();
    }
    if content.contains('\t') {
        return line.split('\t').map(str::to_owned).collect();
    }
    let cells: Vec<_> =
        content.split("  ").filter(|it| !it.is_empty()).map(str::to_owned).collect();
    // One double space is more likely a slip of the thumb.
    if cells.len() > 2 { cells } else { Vec::new() }
}
