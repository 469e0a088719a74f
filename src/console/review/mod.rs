//! Teaching the bot: what it got wrong or passed on, the owner's answers and test cases, and the note for today.

mod cases;
mod exchange;
mod form;
mod lessons;
mod note;

use actix_web::web::{self, Form, Query, ServiceConfig};
use askama::Template;
use serde::Deserialize;

use self::exchange::Exchange;
pub(super) use self::form::{Fingerprint, StatedCharges};
use super::{Flash, Frame, PageResult, Staff, frame::Offset, paths::REVIEW, redirect, render};
use crate::{
    domain::{ReviewId, StaffSettings, StaffSettingsChange, audit::Event},
    store::{REVIEW_PAGE, ReviewItem},
    web::CurrentShop,
};

const LESSONS: &str = "/console/review/lessons";

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/review", web::get().to(list))
        .route("/review/dismiss", web::post().to(dismiss))
        // A refused note is shown again at this address, so the language switch may GET it.
        .service(web::resource("/review/note").get(async || redirect(REVIEW)).post(note::set))
        .service(web::resource("/review/lessons").get(lessons::show).post(lessons::teach))
        .route("/review/lessons/remove", web::post().to(lessons::remove))
        .configure(cases::routes);
}

#[derive(Template)]
#[template(path = "console/review/list.html")]
struct ListPage {
    page: Frame,
    staff_settings: StaffSettings,
    items: Vec<ReviewItem>,
    total: usize,
    from: usize,
}

async fn list(shop: CurrentShop, page: Frame, offset: Query<Offset>) -> PageResult {
    let (store, from) = (&shop.store, offset.from as usize);
    let (staff_settings, (items, total)) =
        tokio::try_join!(store.staff_settings(), store.review_list(from))?;
    render(&ListPage { page, staff_settings, items, total, from })
}

#[derive(Deserialize)]
struct Dismissal {
    id: ReviewId,
}

async fn dismiss(shop: CurrentShop, staff: Staff, Form(form): Form<Dismissal>) -> PageResult {
    staff.require_owner()?;
    let words = match shop
        .store
        .change_staff_settings(&staff.name, StaffSettingsChange::Dismiss(form.id))
        .await?
    {
        true => staff.t("Đã bỏ qua.", "Dismissed."),
        false => staff.t("Mục đó đã được xử lý rồi.", "That item was already dealt with."),
    };
    Ok(Flash::done(words).then(REVIEW))
}
