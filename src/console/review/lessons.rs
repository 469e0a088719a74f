//! Adding, editing and removing lessons.

use actix_web::web::Form;
use askama::Template;
use serde::Deserialize;

use super::{
    LESSONS, REVIEW, cases,
    form::{Fingerprint, OtherPhones, StatedCharges, Unsaved, checked_text, render_confirmation},
};
use crate::{
    config::Profile,
    console::{Flash, Frame, PageResult, Problem, Staff, render},
    domain::{Lesson, LessonId, ReviewId, StaffSettings, StaffSettingsChange},
    web::CurrentShop,
};

#[derive(Template)]
#[template(path = "console/review/lessons.html")]
struct LessonsPage {
    page: Frame,
    staff_settings: StaffSettings,
    total: usize,
}

pub async fn show(shop: CurrentShop, page: Frame) -> PageResult {
    let (staff_settings, total) =
        tokio::try_join!(shop.store.staff_settings(), shop.store.review_count())?;
    render(&LessonsPage { page, staff_settings, total })
}

#[derive(Deserialize)]
pub struct LessonForm {
    question: String,
    answer: String,
    /// The lesson that is being edited, and how the page showed it.
    id: Option<LessonId>,
    #[serde(default)]
    shown: Fingerprint,
    /// The lesson with the same question that the owner has chosen to replace.
    #[serde(default)]
    replaces: Fingerprint,
    #[serde(default)]
    allowed_phones: String,
    #[serde(default)]
    allows_charges: bool,
    reviewed: Option<ReviewId>,
    /// The owner has been told that someone else has dealt with `reviewed`.
    #[serde(default)]
    allows_second_lesson: bool,
    /// The same tap also saves a test case.
    #[serde(default)]
    with_case: bool,
}

/// What the owner must see before a lesson is saved.
struct Warnings {
    /// The lesson that is being edited, as it is now. `None` if it has been removed.
    edited: Option<(LessonId, Lesson)>,
    is_stale: bool,
    /// Someone else has dealt with the review item, perhaps with a lesson that says otherwise.
    was_reviewed: bool,
    same_question: Option<(LessonId, Lesson)>,
    phones: OtherPhones,
    charges: StatedCharges,
    has_no_room: bool,
}

#[derive(Template)]
#[template(path = "console/review/confirm_lesson.html")]
struct ConfirmPage {
    page: Frame,
    form: LessonForm,
    warnings: Box<Warnings>,
}

impl LessonForm {
    fn decide(
        &self,
        staff_settings: &StaffSettings,
        profile: &Profile,
        was_reviewed: bool,
    ) -> Result<StaffSettingsChange, Unsaved<Box<Warnings>>> {
        let lesson = Lesson { question: self.question.clone(), answer: self.answer.clone() };
        let edited = self.id.and_then(|id| Some((id, staff_settings.lessons.get(&id)?)));
        let same_question =
            staff_settings.lessons_on(&self.question).find(|(id, _)| Some(*id) != self.id);
        let target = edited.or(same_question);
        if target.is_some_and(|(_, stored)| *stored == lesson) {
            return Err(Unsaved::Already);
        }

        let is = |shown: &Fingerprint, (_, stored)| *shown == Fingerprint::of_lesson(stored);
        let is_stale = self.id.is_some() && !edited.is_some_and(|edited| is(&self.shown, edited));
        let may_replace = same_question.is_none_or(|other| is(&self.replaces, other));
        let phones =
            OtherPhones::find(&[&self.question, &self.answer], profile, &self.allowed_phones);
        let charges = StatedCharges::find(&self.answer, &self.question, self.allows_charges);
        let has_no_room = target.is_none() && staff_settings.is_full();
        let is_allowed = phones.are_allowed
            && charges.are_allowed
            && (!was_reviewed || self.allows_second_lesson);
        if is_stale || !may_replace || !is_allowed || has_no_room {
            let [edited, same_question] =
                [edited, same_question].map(|found| found.map(|(id, stored)| (id, stored.clone())));
            let warnings = Warnings {
                edited,
                is_stale,
                was_reviewed,
                same_question,
                phones,
                charges,
                has_no_room,
            };
            return Err(Unsaved::NeedsConfirmation(warnings.into()));
        }
        let replaces = same_question.map(|(id, _)| id);
        Ok(StaffSettingsChange::Teach {
            id: self.id,
            lesson,
            replaces,
            reviewed: self.reviewed.clone(),
        })
    }

    fn came_from(&self) -> &'static str {
        if self.reviewed.is_some() { REVIEW } else { LESSONS }
    }
}

pub async fn teach(shop: CurrentShop, page: Frame, Form(form): Form<LessonForm>) -> PageResult {
    page.require_owner()?;
    let (question, answer) =
        (checked_text(&form.question, &page)?, checked_text(&form.answer, &page)?);
    if question.is_empty() || answer.is_empty() {
        let words =
            page.t("Cần có cả câu hỏi và câu trả lời.", "Write both a question and an answer.");
        return Err(Problem::BadInput(words.to_owned()));
    }
    let (store, form) = (&shop.store, LessonForm { question, answer, ..form });
    let was_reviewed = match &form.reviewed {
        Some(item) => !store.awaits_review(item).await?,
        None => false,
    };
    match store
        .edit_staff_settings(&page.name, |staff_settings| {
            form.decide(staff_settings, &page.profile, was_reviewed)
        })
        .await?
    {
        Ok(()) => {}
        Err(Unsaved::Already) => {
            if let Some(item) = form.reviewed.clone() {
                store.change_staff_settings(&page.name, StaffSettingsChange::Dismiss(item)).await?;
            }
        }
        Err(Unsaved::NeedsConfirmation(warnings)) => {
            return render_confirmation(&ConfirmPage { page, form, warnings });
        }
    }
    if form.with_case {
        let LessonForm { question, answer, reviewed, .. } = form;
        let correction = cases::CorrectionForm { question, answer, reviewed };
        return cases::save_correction(&shop, page, correction, true).await;
    }
    Ok(Flash::saved(&page).then(form.came_from()))
}

#[derive(Deserialize)]
pub struct Removal {
    id: LessonId,
    #[serde(default)]
    shown: Fingerprint,
}

pub async fn remove(shop: CurrentShop, staff: Staff, form: Form<Removal>) -> PageResult {
    staff.require_owner()?;
    let decide = |staff_settings: &StaffSettings| match staff_settings
        .lessons
        .get(&form.id)
        .map(Fingerprint::of_lesson)
    {
        Some(stored) if stored == form.shown => Ok(StaffSettingsChange::Unteach(form.id)),
        Some(_) => Err(Flash::refused(staff.t(
            "Bài học đó vừa được sửa nên chưa bị xóa. Hãy đọc lại trước.",
            "That lesson has just been edited, so it was not removed. Read it again first.",
        ))),
        None => Err(Flash::done(
            staff.t("Bài học đó đã được xóa rồi.", "That lesson was already removed."),
        )),
    };
    let unchanged = shop.store.edit_staff_settings(&staff.name, decide).await?.err();
    let removed = Flash::done(staff.t("Đã xóa bài học.", "Lesson removed."));
    Ok(unchanged.unwrap_or(removed).then(LESSONS))
}
