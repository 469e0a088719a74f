//! The note for today.

use actix_web::web::Form;
use askama::Template;
use serde::Deserialize;

use super::{
    REVIEW,
    form::{Fingerprint, OtherPhones, StatedCharges, Unsaved, checked_text, render_confirmation},
};
use crate::{
    config::Profile,
    console::{Flash, Frame, PageResult},
    domain::{DayNote, StaffSettings, StaffSettingsChange},
    web::CurrentShop,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NoteForm {
    /// Empty to remove the note.
    note: String,
    shown: Fingerprint,
    allowed_phones: String,
    allows_charges: bool,
}

/// What staff must see before the note is changed.
struct Warnings {
    current: Option<DayNote>,
    is_stale: bool,
    phones: OtherPhones,
    charges: StatedCharges,
}

#[derive(Template)]
#[template(path = "console/review/confirm_note.html")]
struct ConfirmPage {
    page: Frame,
    form: NoteForm,
    warnings: Warnings,
}

impl NoteForm {
    fn decide(
        &self,
        staff_settings: &StaffSettings,
        profile: &Profile,
    ) -> Result<StaffSettingsChange, Unsaved<Warnings>> {
        let current = staff_settings.current_note();
        if current.map_or("", |note| &note.text) == self.note {
            return Err(Unsaved::Already);
        }
        let is_stale = Fingerprint::of_note(current) != self.shown;
        let phones = OtherPhones::find(&[&self.note], profile, &self.allowed_phones);
        let charges = StatedCharges::find(&self.note, "", self.allows_charges);
        if is_stale || !phones.are_allowed || !charges.are_allowed {
            let warnings = Warnings { current: current.cloned(), is_stale, phones, charges };
            return Err(Unsaved::NeedsConfirmation(warnings));
        }
        let note = DayNote { text: self.note.clone(), until: profile.next_midnight() };
        Ok(StaffSettingsChange::Note(Some(note).filter(|note| !note.text.is_empty())))
    }
}

pub async fn set(shop: CurrentShop, page: Frame, Form(form): Form<NoteForm>) -> PageResult {
    let form = NoteForm { note: checked_text(&form.note, &page)?, ..form };
    let saved = shop
        .store
        .edit_staff_settings(&page.name, |staff_settings| {
            form.decide(staff_settings, &page.profile)
        })
        .await?;
    if let Err(Unsaved::NeedsConfirmation(warnings)) = saved {
        return render_confirmation(&ConfirmPage { page, form, warnings });
    }
    let words = match form.note.is_empty() {
        false => page.t("Đã lưu ghi chú đến hết hôm nay.", "Note saved until midnight."),
        true => page.t("Đã xóa ghi chú.", "Note removed."),
    };
    Ok(Flash::done(words).then(REVIEW))
}
