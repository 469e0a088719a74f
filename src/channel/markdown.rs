//! Taking Markdown's marks out of a reply, since the platforms would show them as they are.
//!
//! The text is edited, not rendered: whatever is not a mark stays as written. In a shop's chat
//! `+ 15.000đ`, `> 5 km` and `1041. ` mean what they say, though Markdown reads lists and a quote.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};

/// The parser fills each short row of a table with empty cells, so a short text can make very many.
const MAX_TABLE_CELLS: usize = 20_000;

pub fn plain_text(markdown: &str) -> String {
    let mut editor = Editor { source: markdown, ..Editor::default() };
    let mut open = Vec::new();
    for (event, range) in Parser::new_ext(markdown, options(markdown)).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                editor.start(&tag, range);
                open.push((tag, editor.plain.len()));
            }
            Event::End(_) => {
                if let Some((tag, content_start)) = open.pop() {
                    editor.end(&tag, range, content_start);
                }
            }
            Event::Text(text) => editor.text(range, &text),
            Event::Code(text) | Event::InlineHtml(text) => editor.replace(range, &text),
            Event::HardBreak => editor.replace(range, "\n"),
            Event::Rule => editor.replace(range, ""),
            _ => {}
        }
    }
    editor.replace(markdown.len()..markdown.len(), "");
    tidy(&editor.plain)
}

/// Tables are left as they are written in a text that could hold too large a one.
fn options(markdown: &str) -> Options {
    let lines = markdown.split(['\n', '\r']).filter(|line| !line.is_empty());
    let columns = lines.clone().map(|line| line.matches('|').count()).max().unwrap_or(0);
    if columns * lines.count() <= MAX_TABLE_CELLS {
        Options::ENABLE_TABLES
    } else {
        Options::empty()
    }
}

#[derive(Default)]
struct Editor<'a> {
    source: &'a str,
    plain: String,
    /// How much of `source` is dealt with.
    done: usize,
    /// Between the texts of a table lie only its borders, which are not copied.
    in_table: bool,
    cells_in_row: usize,
}

impl Editor<'_> {
    fn start(&mut self, tag: &Tag, range: Range<usize>) {
        let source = &self.source[range.clone()];
        let first = |length: usize| range.start..range.start + length;
        match tag {
            Tag::Emphasis | Tag::Strong => {
                let (width, kept) = self.emphasis_mark(tag, &range);
                self.replace(first(width), kept);
            }
            Tag::Heading { .. } => {
                let title = source.trim_start_matches('#');
                if title.starts_with(char::is_whitespace) {
                    let marks = source.len() - title.trim_start_matches([' ', '\t']).len();
                    self.replace(first(marks), "");
                }
            }
            Tag::Item if source.starts_with('*') => self.replace(first(1), "-"),
            Tag::CodeBlock(CodeBlockKind::Fenced(label)) => {
                let names_language = label.bytes().all(|byte| byte.is_ascii_lowercase());
                let kept = if names_language { String::new() } else { format!("{label}\n") };
                self.replace(first(source.find('\n').map_or(source.len(), |end| end + 1)), &kept);
            }
            _ if link_target(tag).is_some() => {
                self.replace(first(if source.starts_with('!') { 2 } else { 1 }), "");
            }
            Tag::Table(_) => {
                self.replace(first(0), "");
                self.in_table = true;
            }
            Tag::TableCell => {
                self.plain.push_str(if self.cells_in_row > 0 { " | " } else { "" });
                self.cells_in_row += 1;
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: &Tag, range: Range<usize>, content_start: usize) {
        match tag {
            Tag::Emphasis | Tag::Strong => {
                let (width, kept) = self.emphasis_mark(tag, &range);
                self.replace(range.end - width..range.end, kept);
            }
            Tag::Heading { .. } | Tag::CodeBlock(CodeBlockKind::Fenced(_)) => {
                self.replace(self.closing(range), "");
            }
            Tag::TableHead | Tag::TableRow => {
                self.plain.push('\n');
                self.cells_in_row = 0;
            }
            Tag::Table(_) => {
                self.replace(range, "");
                self.in_table = false;
            }
            _ => {
                let Some(target) = link_target(tag) else { return };
                let shown = match &self.plain[content_start..] {
                    "" => target.to_owned(),
                    label if label == target || target.is_empty() => String::new(),
                    _ => format!(" ({target})"),
                };
                self.replace(self.closing(range), &shown);
            }
        }
    }

    /// What is left of an element after its content, without the white space at its end.
    fn closing(&self, range: Range<usize>) -> Range<usize> {
        self.done.max(range.start)..range.start + self.source[range].trim_end().len()
    }

    fn text(&mut self, range: Range<usize>, text: &str) {
        let escaped = range.start > self.done && self.source[..range.start].ends_with('\\');
        self.replace(range.start - usize::from(escaped)..range.end, text);
    }

    /// The mark's width, and what stays of it: the stars of `2*3 + 4*5` are no emphasis.
    fn emphasis_mark(&self, tag: &Tag, range: &Range<usize>) -> (usize, &'static str) {
        let before = &self.source[..range.start];
        match tag {
            Tag::Strong if before.ends_with(char::is_numeric) => (2, "**"),
            Tag::Strong => (2, ""),
            _ if before.ends_with(char::is_alphanumeric) => (1, "*"),
            _ => (1, ""),
        }
    }

    /// Copies the source up to `range`, and writes `with` in its place.
    fn replace(&mut self, range: Range<usize>, with: &str) {
        if range.start > self.done && !self.in_table {
            self.plain.push_str(&self.source[self.done..range.start]);
        }
        self.plain.push_str(with);
        self.done = self.done.max(range.start).max(range.end);
    }
}

/// A link by reference has none here: it stays as written, and so does the line that defines it.
fn link_target<'a>(tag: &'a Tag) -> Option<&'a str> {
    let (Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) = tag
    else {
        return None;
    };
    matches!(link_type, LinkType::Inline | LinkType::Autolink | LinkType::Email).then_some(dest_url)
}

/// Closes the gaps that removed marks leave.
fn tidy(text: &str) -> String {
    let mut lines: Vec<&str> = text.trim().lines().map(str::trim_end).collect();
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    lines.join("\n")
}
