//! The note for today.

use actix_web::web::{Data, Form};
use askama::Template;
use serde::Deserialize;

use super::{
    REVIEW,
    form::{Fingerprint, OtherPhones, Unsaved, ask_again, tidy},
};
use crate::{
    config::Shop,
    console::{Console, Flash, Frame, Outcome},
    domain::{DayNote, Desk},
    store::DeskChange,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NoteForm {
    /// Empty to remove the note.
    note: String,
    shown: Fingerprint,
    allowed_phones: String,
}

/// What staff must see before the note is changed.
struct Doubts {
    current: Option<DayNote>,
    is_stale: bool,
    phones: OtherPhones,
}

#[derive(Template)]
#[template(path = "console/review/confirm_note.html")]
struct ConfirmPage {
    page: Frame,
    form: NoteForm,
    doubts: Doubts,
}

impl NoteForm {
    fn decide(&self, desk: &Desk, shop: &Shop) -> Result<DeskChange, Unsaved<Doubts>> {
        let current = desk.current_note();
        if current.map_or("", |note| &note.text) == self.note {
            return Err(Unsaved::Already);
        }
        let is_stale = Fingerprint::of_note(current) != self.shown;
        let phones = OtherPhones::find(&[&self.note], shop, &self.allowed_phones);
        if is_stale || !phones.are_allowed {
            return Err(Unsaved::Doubtful(Doubts { current: current.cloned(), is_stale, phones }));
        }
        let note = DayNote { text: self.note.clone(), until: shop.next_midnight() };
        Ok(DeskChange::Note(Some(note).filter(|note| !note.text.is_empty())))
    }
}

pub async fn set(console: Data<Console>, page: Frame, Form(form): Form<NoteForm>) -> Outcome {
    let form = NoteForm { note: tidy(&form.note, &page)?, ..form };
    let saved = console.store.edit_desk(&page.name, |desk| form.decide(desk, &page.shop)).await?;
    if let Err(Unsaved::Doubtful(doubts)) = saved {
        return ask_again(&ConfirmPage { page, form, doubts });
    }
    let words = match form.note.is_empty() {
        false => page.t("Đã lưu ghi chú đến hết hôm nay.", "Note saved until midnight."),
        true => page.t("Đã xoá ghi chú.", "Note removed."),
    };
    Ok(Flash::done(words).then(REVIEW))
}
