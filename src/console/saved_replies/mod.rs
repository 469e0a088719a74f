//! The replies that staff keep ready. All staff share one list, and any of them may change it.

use actix_web::web::{self, Form, Query, ServiceConfig};
use askama::Template;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Flash, Frame, PageResult, Problem, Viewer, paths, render, render_refused, review::Fingerprint,
    typed_text, with_query,
};
use crate::{
    domain::{ConversationNo, SavedReplies, SavedReply, StaffSettings, StaffSettingsChange},
    shop::Shop,
    web::CurrentShop,
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(web::resource("/saved-replies").get(show).post(save))
        .route("/saved-replies/remove", web::post().to(remove));
}

#[derive(Template)]
#[template(path = "console/saved_replies/page.html")]
struct SavedRepliesPage {
    page: Frame,
    replies: SavedReplies,
    origin: Origin,
    /// The id that a new reply gets, so that a form sent twice makes one.
    new_id: i64,
    /// A reply that was refused, which the form for a new one then holds, and why.
    typed: SavedReply,
    refusal: Option<String>,
}

/// The conversation that staff came from, and can go back to.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Origin {
    chat: Option<ConversationNo>,
}

impl Origin {
    fn address(self, tail: &str) -> String {
        with_query(&format!("{}{tail}", paths::SAVED_REPLIES), &self)
    }
}

#[derive(Deserialize)]
struct Edit {
    id: i64,
    /// The fingerprint of the reply as the page showed it.
    #[serde(default)]
    shown: Fingerprint,
    title: String,
    text: String,
}

enum Unsaved {
    /// The list already says this, as after a form that was sent twice.
    Already,
    BadLength,
    Changed,
    Full,
}

impl SavedRepliesPage {
    async fn load(shop: &Shop, page: Frame, origin: Origin) -> Result<Self, Problem> {
        let replies = shop.store.staff_settings().await?.saved_replies;
        let new_id = Timestamp::now().as_microsecond();
        Ok(Self { page, replies, origin, new_id, typed: SavedReply::default(), refusal: None })
    }
}

async fn show(shop: CurrentShop, page: Frame, Query(origin): Query<Origin>) -> PageResult {
    render(&SavedRepliesPage::load(&shop, page, origin).await?)
}

async fn save(
    shop: CurrentShop,
    page: Frame,
    Query(origin): Query<Origin>,
    Form(edit): Form<Edit>,
) -> PageResult {
    let typed = SavedReply { title: typed_text(&edit.title), text: typed_text(&edit.text) };
    let decide = |settings: &StaffSettings| {
        let stored = settings.saved_replies.get(&edit.id);
        if !typed.fits() {
            Err(Unsaved::BadLength)
        } else if stored == Some(&typed) {
            Err(Unsaved::Already)
        } else if stored.map(fingerprint).unwrap_or_default() != edit.shown {
            Err(Unsaved::Changed)
        } else if stored.is_none() && settings.saved_replies.len() >= SavedReply::MAX_COUNT {
            Err(Unsaved::Full)
        } else {
            Ok(StaffSettingsChange::SaveReply { id: edit.id, reply: typed.clone() })
        }
    };
    let unsaved = shop.store.edit_staff_settings(&page.name, decide).await?.err();
    match unsaved.and_then(|unsaved| unsaved.words(&page)) {
        None => Ok(Flash::done(page.t("Đã lưu.", "Saved.")).then(&origin.address(""))),
        refusal => {
            let again = SavedRepliesPage::load(&shop, page, origin).await?;
            render_refused(&SavedRepliesPage { typed, refusal, ..again })
        }
    }
}

async fn remove(
    shop: CurrentShop,
    page: Frame,
    Query(origin): Query<Origin>,
    Form(Edit { id, shown, .. }): Form<Edit>,
) -> PageResult {
    let decide = |settings: &StaffSettings| match settings.saved_replies.get(&id) {
        None => Err(Unsaved::Already),
        Some(stored) if fingerprint(stored) != shown => Err(Unsaved::Changed),
        Some(stored) => Ok(StaffSettingsChange::RemoveReply { id, title: stored.title.clone() }),
    };
    let flash = match shop.store.edit_staff_settings(&page.name, decide).await? {
        Err(Unsaved::Changed) => Flash::refused(page.t(
            "Chưa xóa, vì có người vừa sửa câu này.",
            "Not removed, because someone has just changed it.",
        )),
        _ => Flash::done(page.t("Đã xóa.", "Removed.")),
    };
    Ok(flash.then(&origin.address("")))
}

fn fingerprint(reply: &SavedReply) -> Fingerprint {
    Fingerprint::of(&[reply.title.as_bytes(), b"\0", reply.text.as_bytes()])
}

impl Unsaved {
    /// Why the reply was not saved. `None` if it had been saved already, which is no error.
    fn words(self, page: &Viewer) -> Option<String> {
        let (title, text) = (SavedReply::MAX_TITLE_CHARS, SavedReply::MAX_TEXT_CHARS);
        let count = SavedReply::MAX_COUNT;
        Some(match self {
            Self::Already => return None,
            Self::BadLength => page.t(
                format!("Chưa lưu: tên cần 1 đến {title} ký tự, nội dung cần 1 đến {text} ký tự."),
                format!("Not saved: a name has 1 to {title} characters, and a reply 1 to {text}."),
            ),
            Self::Changed => page
                .t(
                    "Chưa lưu, vì có người vừa sửa hoặc xóa câu này. Bạn có thể lưu bản của mình thành câu mới.",
                    "Not saved, because someone has just changed or removed it. You can save yours as a new one.",
                )
                .to_owned(),
            Self::Full => page.t(
                format!("Chưa lưu: đã đủ {count} câu. Hãy xóa bớt trước."),
                format!("Not saved: there is room for {count} replies. Remove one first."),
            ),
        })
    }
}
