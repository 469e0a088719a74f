//! The form for one document, which is uploaded or typed, above the passages that the bot finds in it.

use actix_web::web::{Form, Query, ReqData};
use askama::Template;
use serde::Deserialize;
use tokio::task::spawn_blocking;
use toml::Value;

use super::{
    DOCUMENTS,
    documents::{passages, references, title_and_kind},
    edit_address,
    entry::done,
    reading::Draft,
};
use crate::{
    catalogue::{
        Passage,
        documents::{DocumentError, MAX_DOCUMENT_BYTES, read_document},
    },
    config::{Attachment, Edit, Profile},
    console::{
        Frame, PageResult, Problem,
        access::SentFile,
        frame::{Pager, render_with_status},
        render,
        shop::form::ShopForm,
    },
    domain::Language,
    model::DocumentTranscript,
    shop::{Shop, attachment},
    table,
    web::CurrentShop,
};

/// What fits in a form, where a Vietnamese letter can take nine bytes. A longer document is uploaded.
const MAX_TYPED_CHARS: usize = 12_000;

/// The form's `shown` is the document's reference, and empty for a new one.
#[derive(Template)]
#[template(path = "console/shop/catalogue/document.html")]
struct DocumentPage<'a> {
    page: &'a Frame,
    form: ShopForm,
    is_draft: bool,
    passages: &'a [Passage],
    pager: Pager,
}

impl<'a> DocumentPage<'a> {
    fn new(page: &'a Frame, form: ShopForm, from: usize) -> Self {
        let all = passages(&page.profile, &form.shown);
        let address =
            |from| format!("{}&from={from}#passages", edit_address(DOCUMENTS, &form.shown));
        let pager = Pager::new(all.len(), from, address);
        Self { page, is_draft: false, passages: pager.of(all), pager, form }
    }

    fn has_text_field(&self) -> bool {
        self.form.shown.is_empty() || !self.form.all("text").is_empty()
    }

    /// The text field's `maxlength`. It grows for a draft that is already longer than the usual limit.
    fn max_chars(&self) -> usize {
        MAX_TYPED_CHARS.max(self.form.get("text").chars().count() + 1000)
    }
}

impl Draft for DocumentTranscript {
    const LIST: &str = DOCUMENTS;

    fn render(self, page: Frame) -> PageResult {
        let mut form = ShopForm::default();
        form.set("name", self.title);
        form.set("text", self.text);
        render(&DocumentPage { is_draft: true, ..DocumentPage::new(&page, form, 0) })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct View {
    /// The document's reference.
    name: String,
    /// How many passages come before the page.
    from: usize,
}

pub async fn show(shop: CurrentShop, page: Frame, Query(view): Query<View>) -> PageResult {
    page.require_owner()?;
    let mut form = ShopForm::default();
    if !view.name.is_empty() {
        let summary = page.profile.attachments().get(&view.name).ok_or(Problem::NotFound)?;
        form.set("name", title_and_kind(&view.name).0);
        if is_plain_text(&view.name) && summary.bytes <= 3 * MAX_TYPED_CHARS as u64 {
            let bytes = attachment(&shop.store, &view.name).await?.unwrap_or_default();
            table::decode(&bytes).iter().for_each(|text| form.set("text", text));
        }
    }
    form.shown = view.name;
    render(&DocumentPage::new(&page, form, view.from))
}

pub async fn save(
    shop: CurrentShop,
    page: Frame,
    file: ReqData<SentFile>,
    Form(fields): Form<Vec<(String, String)>>,
) -> PageResult {
    page.require_owner()?;
    let mut form = ShopForm::typed(fields);
    form.shown = form.get("shown").to_owned();
    let is_removal = form.get("do") == "remove";
    let mut new = None;
    if !is_removal {
        note_if_stale(&mut form, &page);
        new = store(&shop, &mut form, &file, &page.profile).await?;
    }
    if form.refusal.is_none() && !form.has_mistakes() {
        let edit = edit(&page.profile, &form.shown, new.as_deref());
        match shop.edit_profile(&page.name, &[edit]).await? {
            Ok(()) => {
                let next = new.map_or(DOCUMENTS.to_owned(), |new| edit_address(DOCUMENTS, &new));
                return Ok(done(&page, is_removal, &next));
            }
            Err(reason) => form.refusal = Some(reason.words(page.language)),
        }
    }
    let status = form.status();
    render_with_status(&DocumentPage::new(&page, form, 0), status)
}

/// Refuses the form if someone else has changed or removed its document, which then has another reference.
/// Saving again adds the form's version as a new document.
fn note_if_stale(form: &mut ShopForm, page: &Frame) {
    if !form.shown.is_empty() && !references(&page.profile).contains(&&*form.shown) {
        let words = page.t(
            "Có người vừa sửa hoặc xóa tài liệu này. Lưu lần nữa để thêm bản của bạn thành tài liệu mới.",
            "Someone has changed or removed this document. Save again to add yours as a new one.",
        );
        (form.refusal, form.shown) = (Some(words.to_owned()), String::new());
    }
}

/// Stores the form's file, or else its text, or else the old content, and gives the reference.
/// `None` after a mistake, which is noted in the form.
async fn store(
    shop: &Shop,
    form: &mut ShopForm,
    file: &SentFile,
    profile: &Profile,
) -> Result<Option<String>, Problem> {
    let old = form.shown.clone();
    let stored = match old.is_empty() || file.is_chosen() {
        true => None,
        false => Some(attachment(&shop.store, &old).await?.unwrap_or_default()),
    };
    let (field, kind, bytes) = if file.is_chosen() {
        if form.text("name").is_none() {
            form.replace("name", title_and_kind(&file.name).0);
        }
        ("file", title_and_kind(&file.name).1, file.bytes.to_vec())
    } else if let Some(stored) = stored.filter(|stored| !has_new_text(form, stored)) {
        ("file", title_and_kind(&old).1, stored)
    } else {
        form.require("text");
        let kind = if is_plain_text(&old) { title_and_kind(&old).1 } else { "txt" };
        ("text", kind, form.text("text").unwrap_or_default().into_bytes())
    };
    let others = references(profile).into_iter().filter(|other| *other != old);
    let others = Vec::from_iter(others.map(|other| title_and_kind(other).0.to_owned()));
    // The title becomes a file's name.
    let title = form.get("name").replace(['/', '\\'], "-");
    form.replace("name", title);
    let name = format!("{}.{kind}", form.name("name", &others));

    let is_too_large = file.is_too_large;
    let read = spawn_blocking(move || match is_too_large {
        true => Err(DocumentError::TooLarge),
        false => read_document(&name, &bytes).map(|_| Attachment::new(&name, bytes)),
    });
    let words = match read.await.expect("reading does not panic") {
        Ok(_) if form.has_mistakes() => return Ok(None),
        Ok(document) => {
            let reference = document.reference.clone();
            let Err(why) = shop.add_attachment(document).await? else { return Ok(Some(reference)) };
            [Language::Vi, Language::En].map(|language| why.words(language))
        }
        Err(DocumentError::Pdf) => [
            "Với tệp PDF, hãy dùng “Đọc từ ảnh hoặc PDF” ở trang Tài liệu.".to_owned(),
            "For a PDF, use “Read a photo or PDF” on the Documents page.".to_owned(),
        ],
        Err(error) => [
            format!("Không dùng được: {}.", error.words(Language::Vi)),
            format!("This cannot be used: {error}."),
        ],
    };
    form.refuse(field, (&words[0], &words[1]));
    Ok(None)
}

/// Whether the form's text is more than the stored file as a form tidies it.
fn has_new_text(form: &ShopForm, stored: &[u8]) -> bool {
    let shown = table::decode(stored).into_iter().map(|text| ("text".to_owned(), text.to_string()));
    !form.all("text").is_empty()
        && form.text("text") != ShopForm::typed(shown.collect()).text("text")
}

/// Puts `new` in the place of `old`, either of which may be missing.
fn edit(profile: &Profile, old: &str, new: Option<&str>) -> Edit {
    let mut after = references(profile);
    let at = after.iter().position(|it| *it == old);
    after.splice(at.map_or(after.len()..after.len(), |at| at..at + 1), new);
    let after = Some(after).filter(|list| !list.is_empty()).map(Value::from);
    Edit::new(&["documents"], profile.written().get("documents").cloned(), after)
}

fn is_plain_text(reference: &str) -> bool {
    matches!(&*title_and_kind(reference).1.to_lowercase(), "txt" | "md")
}
