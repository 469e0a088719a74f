//! One case: showing what was saved, editing it and removing it.

use actix_web::web::{Form, Query};
use askama::Template;
use serde::Deserialize;

use super::CASES;
use crate::{
    cases::{Flaw, Scrubber, find_flaw, id_of},
    console::{Flash, Frame, PageResult, Staff, Viewer, redirect, render, render_refused},
    domain::{CaseId, SavedCase, text::shorten},
    shop::Shop,
    store::CaseWrite,
    web::CurrentShop,
};

#[derive(Template)]
#[template(path = "console/review/cases/edit.html")]
struct EditPage {
    page: Frame,
    /// `None` until it is saved.
    edited: Option<Edited>,
    case: SavedCase,
    refusal: Option<String>,
    /// The tap that failed to save this case did save its lesson.
    has_taught: bool,
}

pub enum Saving {
    New { has_taught: bool },
    Edited(Edited),
}

/// A saved case, as it was stored when its form was shown.
pub struct Edited {
    id: CaseId,
    shown: String,
}

#[derive(Deserialize)]
pub struct CaseQuery {
    id: Option<CaseId>,
}

pub async fn show(
    shop: CurrentShop,
    page: Frame,
    Query(CaseQuery { id }): Query<CaseQuery>,
) -> PageResult {
    page.require_owner()?;
    let mut cases = shop.store.cases().await?.cases.into_iter();
    let (edited, case) = match cases.find(|listed| Some(&listed.id) == id.as_ref()) {
        Some(listed) => (Some(Edited { id: listed.id, shown: listed.stored }), listed.case),
        None if id.is_some() => return Ok(redirect(CASES)),
        None => (None, SavedCase::default()),
    };
    render(&EditPage { page, edited, case, refusal: None, has_taught: false })
}

/// Each text but the name has an item on each line.
#[derive(Deserialize)]
pub struct CaseForm {
    id: Option<CaseId>,
    #[serde(default)]
    shown: String,
    name: String,
    say: String,
    has: String,
    lacks: String,
    #[serde(default)]
    answers_alone: bool,
}

pub async fn save(shop: CurrentShop, page: Frame, Form(form): Form<CaseForm>) -> PageResult {
    page.require_owner()?;
    let scrubber = Scrubber::load(&page.profile).await;
    let lines = |text: &str| -> Vec<String> {
        let lines = text.lines().map(|line| scrubber.scrub_certain(line));
        lines.filter(|line| !line.trim_matches(['|', ' ']).is_empty()).collect()
    };
    let say = lines(&form.say);
    let name = lines(&form.name).first().or(say.first()).cloned().unwrap_or_default();
    let (has, lacks) = (lines(&form.has), lines(&form.lacks));
    let case = SavedCase { name, say, has, lacks, answers_alone: form.answers_alone };
    let saving = match form.id {
        Some(id) => Saving::Edited(Edited { id, shown: form.shown }),
        None => Saving::New { has_taught: false },
    };
    store_case(&shop, page, case, saving).await
}

/// Saves the case, or gives it back in its form with the reason why not.
pub async fn store_case(shop: &Shop, page: Frame, case: SavedCase, saving: Saving) -> PageResult {
    let (mut edited, has_taught) = match saving {
        Saving::New { has_taught } => (None, has_taught),
        Saving::Edited(edited) => (Some(edited), false),
    };
    let id = edited.as_ref().map_or_else(|| id_of(&case), |it| it.id.clone());
    let (form, shown) =
        (format!("{CASES}/edit?id={}", id.0), edited.as_ref().map(|it| it.shown.as_str()));
    let refusal = match find_flaw(&case, &page.profile) {
        Some(flaw) => flaw_words(&flaw, &page),
        None => match shop.store.save_case(&page.name, &id, &case, shown).await? {
            CaseWrite::Full => no_room_words(&page),
            CaseWrite::Stale => {
                // What she typed is given back, to be saved over the test as it is now.
                let now = shop.store.cases().await?.cases.into_iter().find(|it| it.id == id);
                edited = now.map(|listed| Edited { id: listed.id, shown: listed.stored });
                let words = page.t(
                    "Chưa lưu: câu này vừa được sửa hoặc xóa ở nơi khác. Bấm Lưu lần nữa để dùng bản của bạn.",
                    "Not saved: this test was edited or removed meanwhile. Save again to use yours.",
                );
                words.to_owned()
            }
            CaseWrite::Changed | CaseWrite::Unchanged => {
                let words = match has_taught {
                    true => page.t("Đã dạy bot và lưu câu kiểm tra.", "Lesson and test saved."),
                    false => page.t("Đã lưu câu kiểm tra.", "Test saved."),
                };
                // She is shown a new case, to see that nothing personal is left in it.
                return Ok(Flash::done(words).then(if edited.is_some() { CASES } else { &form }));
            }
        },
    };
    render_refused(&EditPage { page, edited, case, refusal: Some(refusal), has_taught })
}

pub async fn remove(shop: CurrentShop, staff: Staff, form: Form<CaseQuery>) -> PageResult {
    staff.require_owner()?;
    if let Some(id) = &form.id {
        shop.store.remove_case(&staff.name, id).await?;
    }
    Ok(Flash::done(staff.t("Đã xóa câu kiểm tra.", "Test removed.")).then(CASES))
}

fn no_room_words(page: &Viewer) -> String {
    let most = SavedCase::MAX_COUNT;
    page.t(
        format!("Đã đủ {most} câu kiểm tra. Hãy xóa bớt trước khi thêm."),
        format!("There is room for {most} tests. Remove one before adding another."),
    )
}

fn flaw_words(flaw: &Flaw, page: &Viewer) -> String {
    let (turns, checks, chars) =
        (SavedCase::MAX_TURNS, SavedCase::MAX_CHECKS, SavedCase::MAX_LINE_CHARS);
    let (vi, en) = match flaw {
        Flaw::SaysNothing => ("Hãy viết điều khách nhắn.".into(), "Write what the customer says.".into()),
        Flaw::TooLong => (
            format!("Tối đa {turns} tin nhắn và {checks} dòng mỗi ô, mỗi dòng {chars} ký tự."),
            format!("There may be {turns} messages and {checks} lines to a box, of {chars} characters each."),
        ),
        Flaw::ChecksNothing => (
            "Chưa có gì để phân biệt đúng với sai, nên bot nói gì cũng đạt. Hãy viết một từ, số tiền hoặc giờ mà câu trả lời phải có hoặc không được có.".into(),
            "Nothing tells a right reply from a wrong one yet, so this could never fail. Write a word, an amount or a time that the reply must have or must not have.".into(),
        ),
        Flaw::AlwaysMet(text) => (
            format!("Câu trả lời nào cũng có “{text}”. Hãy viết từ cụ thể hơn."),
            format!("Every reply has “{text}”, so this could never fail. Write something more exact."),
        ),
        Flaw::NeverMet(text) => {
            let text = shorten(text, 60);
            (
                format!("“{text}” vừa phải có, vừa không được có. Hãy bỏ ở một trong hai ô."),
                format!("“{text}” is both needed and forbidden. Take it out of one box."),
            )
        }
    };
    page.t(vi, en)
}
