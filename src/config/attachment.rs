//! The profile's pictures and documents. It refers to each as `files/<digest>/<name>`.
//!
//! New content is thus a new value, which is audited and undone like any other. The reference is also a relative
//! path, so an exported shop file needs no rewriting.

use std::{collections::HashMap, sync::Arc};

use toml::{Table, Value};

use crate::{
    catalogue::{Passage, Picture},
    crypto::sha256,
};

pub const MAX_ATTACHMENT_BYTES: usize = 25 << 20;
/// The limit on all attachments together, since Redis holds them in memory.
pub const MAX_ATTACHMENTS_BYTES: u64 = 200 << 20;
const DIGEST_BYTES: usize = 16;

/// A picture or a document, with its content.
pub struct Attachment {
    /// What to write in the profile, where a shop file has a file's path.
    pub reference: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AttachmentKind {
    Picture,
    Document,
}

/// What a profile needs to know of an attachment.
#[derive(Clone, Debug)]
pub struct AttachmentSummary {
    pub bytes: u64,
    /// `None` unless it was read as a document.
    pub passages: Option<Arc<[Passage]>>,
}

/// Each attachment's summary, under its reference.
pub type AttachmentSummaries = HashMap<String, AttachmentSummary>;

impl Attachment {
    /// Hashes the bytes, so call it beside the main thread. The name's extension says what kind of file it is.
    pub fn new(file_name: &str, bytes: Vec<u8>) -> Self {
        let digest = hex::encode(&sha256(&[&bytes])[..DIGEST_BYTES]);
        let name = Self::name_in(file_name).replace(char::is_control, "");
        Self { reference: format!("files/{digest}/{name}"), bytes }
    }

    /// The digest in a reference. `None` if the text is not a reference.
    pub fn digest_in(reference: &str) -> Option<&str> {
        let (digest, name) = reference.strip_prefix("files/")?.split_once('/')?;
        let is_digest = hex::decode(digest).is_ok_and(|bytes| bytes.len() == DIGEST_BYTES);
        (is_digest && name == Self::name_in(name)).then_some(digest)
    }

    /// The file's own name, without any folder.
    pub fn name_in(reference: &str) -> &str {
        reference.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// Every file that a profile names. A picture that is an address is not one.
    pub fn references(written: &Table) -> Vec<(AttachmentKind, String)> {
        let mut written = written.clone();
        Self::references_mut(&mut written)
            .into_iter()
            .map(|(kind, it)| (kind, it.clone()))
            .collect()
    }

    pub(super) fn references_mut(written: &mut Table) -> Vec<(AttachmentKind, &mut String)> {
        let (mut pictures, mut documents) = (Vec::new(), Vec::new());
        for (key, value) in written {
            match (key.as_str(), value) {
                ("documents", Value::Array(files)) => documents.extend(files),
                ("pictures", Value::Table(named)) => {
                    pictures.extend(named.iter_mut().map(|(_, picture)| picture))
                }
                ("menu", Value::Table(items)) => add_pictures_of(items, &mut pictures),
                _ => {}
            }
        }
        let is_file =
            |text: &&mut String| !matches!(text.to_string().try_into(), Ok(Picture::Url(_)));
        let pictures = pictures.into_iter().filter_map(text_mut).filter(is_file);
        let documents = documents.into_iter().filter_map(text_mut);
        (pictures.map(|file| (AttachmentKind::Picture, file)))
            .chain(documents.map(|file| (AttachmentKind::Document, file)))
            .collect()
    }
}

/// `items` are the menu's, or one item's variants.
fn add_pictures_of<'a>(items: &'a mut Table, pictures: &mut Vec<&'a mut Value>) {
    for (key, value) in items.iter_mut().filter_map(|(_, item)| item.as_table_mut()).flatten() {
        match (key.as_str(), value) {
            ("picture", picture) => pictures.push(picture),
            ("variants", Value::Table(variants)) => add_pictures_of(variants, pictures),
            _ => {}
        }
    }
}

fn text_mut(value: &mut Value) -> Option<&mut String> {
    if let Value::String(text) = value { Some(text) } else { None }
}
