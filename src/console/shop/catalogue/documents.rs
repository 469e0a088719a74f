//! The list of documents.

use askama::Template;
use toml::Value;

use super::{DOCUMENTS, edit_address};
use crate::{
    catalogue::Passage,
    config::{Attachment, Profile},
    console::{Frame, PageResult, render},
};

#[derive(Template)]
#[template(path = "console/shop/catalogue/documents.html")]
struct DocumentsPage<'a> {
    page: &'a Frame,
    references: Vec<&'a str>,
}

pub async fn list(page: Frame) -> PageResult {
    page.require_owner()?;
    render(&DocumentsPage { page: &page, references: references(&page.profile) })
}

pub fn references(profile: &Profile) -> Vec<&str> {
    let listed = profile.written().get("documents").and_then(Value::as_array);
    listed.into_iter().flatten().filter_map(Value::as_str).collect()
}

pub fn passages<'a>(profile: &'a Profile, reference: &str) -> &'a [Passage] {
    let summary = profile.attachments().get(reference);
    summary.and_then(|summary| summary.passages.as_deref()).unwrap_or_default()
}

/// A file's name before its extension, and the extension.
pub fn title_and_kind(reference: &str) -> (&str, &str) {
    let name = Attachment::name_in(reference);
    name.rsplit_once('.').unwrap_or((name, ""))
}
