//! Reading a shop's documents, such as a returns policy or a size chart, into passages that can be searched.
//!
//! Each format is read into [`Block`]s, which `passages` then packs in the same way for all.

mod docx;
mod error;
mod markdown;
mod passages;
mod plain;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{
    domain::text::{clean, plain_spacing},
    table,
};

pub use self::error::DocumentError;

/// The largest file that is read. Most of a large .docx is pictures, which are never unpacked.
pub const MAX_DOCUMENT_BYTES: usize = 20 << 20;
/// The most text in one document: about 500 pages.
const MAX_TEXT_BYTES: usize = 2 << 20;

/// A piece of a document that can be understood on its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// The file's name, without its folder.
    pub document: String,
    /// The headings that it is under, outermost first, as in `Đổi trả > Thời hạn`.
    pub heading: Option<String>,
    /// At most [`Passage::MAX_TEXT_CHARS`] long. A table has a line for each row, with ` | ` between cells.
    pub text: String,
}

impl Passage {
    pub const MAX_TEXT_CHARS: usize = 700;
}

enum Block {
    /// A lower level is further out.
    Heading {
        level: u8,
        text: String,
    },
    Paragraph(String),
    /// Rows of cells. The first row is taken for the header.
    Table(Vec<Vec<String>>),
}

/// Reads a .txt, .md or .docx file. Fails if it is of another kind, too large, damaged or without text.
pub fn read_document(file_name: &str, bytes: &[u8]) -> Result<Vec<Passage>, DocumentError> {
    if bytes.len() > MAX_DOCUMENT_BYTES {
        return Err(DocumentError::TooLarge);
    }
    let name = clean(file_name.rsplit(['/', '\\']).next().unwrap_or_default());
    let extension = name.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase();
    // The first bytes are trusted before the name, since people rename a file to change its format.
    let blocks = match (bytes, extension.as_str()) {
        ([], _) => return Err(DocumentError::Empty),
        ([b'%', b'P', b'D', b'F', b'-', ..], _) => return Err(DocumentError::Pdf),
        ([0xd0, 0xcf, 0x11, 0xe0, ..], "doc" | "docx" | "txt" | "md")
        | ([b'{', b'\\', b'r', b't', b'f', ..], _) => return Err(DocumentError::OldWord),
        ([b'P', b'K', 3, 4, ..], "doc" | "docx" | "txt" | "md") => docx::blocks(bytes)?,
        (_, "docx") => return Err(DocumentError::BrokenDocx),
        (_, "doc") => return Err(DocumentError::OldWord),
        (_, "md" | "markdown") => markdown::blocks(&decode(bytes)?),
        (_, "txt") => plain::blocks(&decode(bytes)?),
        _ => return Err(DocumentError::UnknownFormat),
    };
    let passages = passages::pack(&name, blocks);
    if passages.is_empty() { Err(DocumentError::Empty) } else { Ok(passages) }
}

/// The text of a file, the same whatever its encoding and line endings.
fn decode(bytes: &[u8]) -> Result<String, DocumentError> {
    let text: Cow<str> = table::decode(bytes).map_err(|flaw| match flaw.line {
        Some(line) => DocumentError::DamagedCharacter { line },
        None => DocumentError::NotText,
    })?;
    if text.len() > MAX_TEXT_BYTES {
        return Err(DocumentError::TooMuchText);
    }
    Ok(plain_spacing(&clean(&text)))
}
