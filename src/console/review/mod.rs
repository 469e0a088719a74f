//! Teaching the bot: what it got wrong or passed on, the owner's answers, and the note for today.

use actix_web::web::{self, Data, Form, Query, ServiceConfig};
use askama::Template;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::{Console, Flash, Frame, Outcome, Problem, Staff, render};
use crate::{
    domain::{DayNote, Desk, Lesson, LessonId, audit::Event, text::shorten},
    store::{DeskChange, REVIEW_PAGE, ReviewId, ReviewItem},
};

const REVIEW: &str = "/console/review";
const LESSONS: &str = "/console/review/lessons";

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/review", web::get().to(list))
        .route("/review/dismiss", web::post().to(dismiss))
        .route("/review/note", web::post().to(set_note))
        .route("/review/lessons", web::get().to(lessons))
        .route("/review/lessons", web::post().to(teach))
        .route("/review/lessons/remove", web::post().to(unteach));
}

#[derive(Template)]
#[template(path = "console/review/list.html")]
struct ListPage {
    page: Frame,
    desk: Desk,
    items: Vec<ReviewItem>,
    total: usize,
    from: usize,
}

#[derive(Template)]
#[template(path = "console/review/lessons.html")]
struct LessonsPage {
    page: Frame,
    desk: Desk,
    total: usize,
}

#[derive(Deserialize)]
struct Paging {
    #[serde(default)]
    from: u32,
}

async fn list(console: Data<Console>, page: Frame, paging: Query<Paging>) -> Outcome {
    let (store, from) = (&console.store, paging.from as usize);
    let (desk, (items, total)) = tokio::try_join!(store.desk(), store.review_list(from))?;
    render(&ListPage { page, desk, items, total, from })
}

async fn lessons(console: Data<Console>, page: Frame) -> Outcome {
    let (desk, total) = tokio::try_join!(console.store.desk(), console.store.review_count())?;
    render(&LessonsPage { page, desk, total })
}

#[derive(Deserialize)]
struct Teaching {
    question: String,
    answer: String,
    /// The lesson that is being edited.
    id: Option<LessonId>,
    reviewed: Option<ReviewId>,
}

async fn teach(console: Data<Console>, staff: Staff, Form(form): Form<Teaching>) -> Outcome {
    staff.require_owner()?;
    let (question, answer) = (tidy(&form.question, &staff)?, tidy(&form.answer, &staff)?);
    if question.is_empty() || answer.is_empty() {
        let words =
            staff.t("Cần có cả câu hỏi và câu trả lời.", "Write both a question and an answer.");
        return Err(Problem::BadInput(words.to_owned()));
    }
    // A question has one answer, which also makes a form that is sent twice harmless.
    let id = form.id.or(console.store.desk().await?.lesson_on(&question));
    let back = if form.reviewed.is_some() { REVIEW } else { LESSONS };
    let change =
        DeskChange::Teach { id, lesson: Lesson { question, answer }, reviewed: form.reviewed };
    let flash = match console.store.change_desk(&staff.name, change).await? {
        true => Flash::done(staff.t(
            "Đã lưu. Bot dùng từ tin nhắn tới.",
            "Saved. The bot uses it from the next message.",
        )),
        false => Flash::refused(no_room(&staff)),
    };
    Ok(flash.then(back))
}

#[derive(Deserialize)]
struct Chosen<Id> {
    id: Id,
}

async fn unteach(console: Data<Console>, staff: Staff, form: Form<Chosen<LessonId>>) -> Outcome {
    staff.require_owner()?;
    console.store.change_desk(&staff.name, DeskChange::Unteach(form.id)).await?;
    Ok(Flash::done(staff.t("Đã xoá bài học.", "Lesson removed.")).then(LESSONS))
}

async fn dismiss(
    console: Data<Console>,
    staff: Staff,
    Form(form): Form<Chosen<ReviewId>>,
) -> Outcome {
    staff.require_owner()?;
    console.store.change_desk(&staff.name, DeskChange::Dismiss(form.id)).await?;
    Ok(Flash::done(staff.t("Đã bỏ qua.", "Dismissed.")).then(REVIEW))
}

#[derive(Deserialize)]
struct NoteForm {
    #[serde(default)]
    note: String,
}

async fn set_note(console: Data<Console>, staff: Staff, form: Form<NoteForm>) -> Outcome {
    let text = tidy(&form.note, &staff)?;
    let note = (!text.is_empty()).then(|| DayNote { text, until: staff.shop.next_midnight() });
    let words = match note {
        Some(_) => staff.t("Đã lưu ghi chú đến hết hôm nay.", "Note saved until midnight."),
        None => staff.t("Đã xoá ghi chú.", "Note removed."),
    };
    console.store.change_desk(&staff.name, DeskChange::Note(note)).await?;
    Ok(Flash::done(words).then(REVIEW))
}

fn tidy(typed: &str, staff: &Staff) -> Result<String, Problem> {
    let (text, most) =
        (String::from_iter(typed.trim().replace("\r\n", "\n").nfc()), Desk::LONGEST_TEXT);
    if text.chars().count() > most {
        return Err(Problem::BadInput(staff.t(
            format!("Mỗi ô chỉ được dài tối đa {most} ký tự."),
            format!("A text may have at most {most} characters."),
        )));
    }
    Ok(text)
}

fn no_room(staff: &Staff) -> String {
    let most = Desk::MOST_LESSONS;
    staff.t(
        format!("Đã đủ {most} bài học. Hãy xoá bớt trước khi thêm."),
        format!("There is room for {most} lessons. Remove one before adding another."),
    )
}
