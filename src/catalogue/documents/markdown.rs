//! The headings, paragraphs and tables of a Markdown file.

use std::mem::take;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::Block;

/// Links keep their addresses. Struck-out text, pictures, comments and front matter are left out.
pub fn blocks(markdown: &str) -> Vec<Block> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut reader = Reader::default();
    for event in Parser::new_ext(markdown, options) {
        match event {
            Event::Start(tag) => reader.start(tag),
            Event::End(tag) => reader.end(tag),
            _ if reader.left_out > 0 => {}
            Event::Text(text) | Event::Code(text) | Event::Html(text) => reader.text += &text,
            Event::SoftBreak | Event::HardBreak => reader.text.push('\n'),
            Event::InlineHtml(tag) if tag.starts_with("<br") => reader.text.push('\n'),
            _ => {}
        }
    }
    reader.blocks
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    text: String,
    row: Vec<String>,
    rows: Vec<Vec<String>>,
    /// For each open list, the number of its next item, if it is numbered.
    lists: Vec<Option<u64>>,
    link: String,
    /// How many open elements are left out.
    left_out: usize,
}

impl Reader {
    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Strikethrough | Tag::Image { .. } | Tag::MetadataBlock(_) => self.left_out += 1,
            Tag::Link { dest_url, .. } => self.link = dest_url.into_string(),
            Tag::Heading { .. } | Tag::Table(_) | Tag::HtmlBlock => self.end_paragraph(),
            Tag::List(first_number) => self.lists.push(first_number),
            Tag::Item => {
                self.end_paragraph();
                self.text = match self.lists.last_mut() {
                    Some(Some(next)) => format!("{}. ", std::mem::replace(next, *next + 1)),
                    _ => "- ".to_owned(),
                };
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strikethrough | TagEnd::Image | TagEnd::MetadataBlock(_) => self.left_out -= 1,
            TagEnd::Link if self.left_out == 0 && self.is_link_worth_showing() => {
                self.text += &format!(" ({})", self.link);
            }
            TagEnd::Heading(level) => {
                self.blocks.push(Block::Heading { level: level as u8, text: take(&mut self.text) });
            }
            TagEnd::HtmlBlock => {
                self.text = without_tags(&self.text);
                self.end_paragraph();
            }
            TagEnd::Paragraph | TagEnd::CodeBlock | TagEnd::Item => self.end_paragraph(),
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::TableCell => self.row.push(take(&mut self.text)),
            TagEnd::TableHead | TagEnd::TableRow => self.rows.push(take(&mut self.row)),
            TagEnd::Table => self.blocks.push(Block::Table(take(&mut self.rows))),
            _ => {}
        }
    }

    fn is_link_worth_showing(&self) -> bool {
        self.link.starts_with("http") && !self.text.ends_with(&self.link)
    }

    fn end_paragraph(&mut self) {
        self.blocks.push(Block::Paragraph(take(&mut self.text)));
    }
}

fn without_tags(html: &str) -> String {
    let (mut text, mut rest) = (String::new(), html);
    while let Some((before, tag)) = rest.split_once('<') {
        text.extend([before, " "]);
        rest =
            tag.split_once(if tag.starts_with("!--") { "-->" } else { ">" }).unwrap_or_default().1;
    }
    html_escape::decode_html_entities(&(text + rest)).into_owned()
}
