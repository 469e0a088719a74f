//! What the forms for lessons and for the note have in common.

use std::collections::BTreeSet;

use actix_web::http::StatusCode;
use askama::Template;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use crate::{
    config::Profile,
    console::{PageResult, Problem, Viewer, frame::render_with_status, typed_text},
    crypto::sha256,
    domain::{Charge, DayNote, Lesson, StaffSettings, charges_in, phones_in},
};

/// A short hash of a text as a page showed it, by which a save detects that it has changed since.
/// It is empty if the page showed no text.
#[derive(Clone, Default, PartialEq, Deserialize)]
pub struct Fingerprint(pub String);

impl Fingerprint {
    pub fn of_lesson(lesson: &Lesson) -> Self {
        Self::of(&[lesson.question.as_bytes(), b"\0", lesson.answer.as_bytes()])
    }

    pub fn of_note(note: Option<&DayNote>) -> Self {
        note.map(|note| Self::of(&[note.text.as_bytes()])).unwrap_or_default()
    }

    pub fn of(pieces: &[&[u8]]) -> Self {
        Self(hex::encode(&sha256(pieces)[..8]))
    }
}

/// The phones in a text that the shop's information does not have. They may be a customer's.
pub struct OtherPhones {
    /// The phones, joined by commas.
    pub list: String,
    /// Staff have said that every customer may be told these.
    pub are_allowed: bool,
}

impl OtherPhones {
    /// Finds the phones in `texts`. `allowed` is the list that staff have already confirmed.
    pub fn find(texts: &[&str], profile: &Profile, allowed: &str) -> Self {
        let (own, typed) = (profile.phones(), texts.iter().flat_map(|text| phones_in(text)));
        let mut others: Vec<_> =
            typed.filter(|phone| !own.contains(phone)).map(|phone| phone.to_string()).collect();
        others.sort();
        others.dedup();
        let list = others.join(", ");
        Self { are_allowed: list.is_empty() || list == allowed, list }
    }
}

/// The prices, fees and discounts that a text states. The bot would say those, and charge what the shop's pages say.
pub struct StatedCharges {
    charges: BTreeSet<Charge>,
    /// Staff have said to save the text all the same.
    pub are_allowed: bool,
}

impl StatedCharges {
    pub fn find(text: &str, question: &str, allowed: bool) -> Self {
        let charges = charges_in(text, question);
        Self { are_allowed: charges.is_empty() || allowed, charges }
    }

    /// The address of each page that sets one of them, and the words for a link to it.
    pub fn pages(&self, viewer: &Viewer) -> Vec<(&'static str, &'static str)> {
        let page = |charge: &Charge| match charge {
            Charge::Price => ("/console/shop/products", viewer.t("Sửa giá", "Set prices")),
            Charge::Fee => ("/console/shop/fees", viewer.t("Sửa phí giao", "Set delivery fees")),
            Charge::Discount => {
                ("/console/shop/promotions", viewer.t("Sửa khuyến mãi", "Set promotions"))
            }
        };
        self.charges.iter().map(page).collect()
    }
}

/// Why a form changed nothing.
pub enum Unsaved<Warnings> {
    /// The settings already say this, as after a form that was sent twice.
    Already,
    /// Staff get the form back, with these warnings.
    NeedsConfirmation(Warnings),
}

/// The page that gives a form back, with what was typed in it.
pub fn render_confirmation(page: &impl Template) -> PageResult {
    render_with_status(page, StatusCode::CONFLICT)
}

/// Trims and normalises a field's text. Fails if it is too long.
pub fn checked_text(typed: &str, viewer: &Viewer) -> Result<String, Problem> {
    let (text, most) = (String::from_iter(typed_text(typed).nfc()), StaffSettings::MAX_TEXT_CHARS);
    if text.chars().count() > most {
        return Err(Problem::BadInput(viewer.t(
            format!("Mỗi ô chỉ được dài tối đa {most} ký tự."),
            format!("A text may have at most {most} characters."),
        )));
    }
    Ok(text)
}
