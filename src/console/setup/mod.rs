//! The owner's checklist for going live, and a page for each service that she can connect.

mod checklist;
mod service;

use actix_web::web::{self, ServiceConfig};
use askama::Template;

use self::checklist::{Checklist, State};
use super::{Flash, Frame, PageResult, Staff, paths, render};
use crate::{config::Service, web::CurrentShop};

pub use self::checklist::steps_left;

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/setup", web::get().to(show))
        .route("/setup/hide", web::post().to(hide))
        .route("/setup/{service}", web::get().to(service::show))
        .route("/setup/{service}", web::post().to(service::connect))
        .route("/setup/{service}/remove", web::post().to(service::remove));
}

#[derive(Template)]
#[template(path = "console/setup/checklist.html")]
struct ChecklistPage {
    page: Frame,
    list: Checklist,
}

async fn show(shop: CurrentShop, page: Frame) -> PageResult {
    page.require_owner()?;
    let list = Checklist::load(&shop, &page, &page.faults).await?;
    render(&ChecklistPage { page, list })
}

async fn hide(shop: CurrentShop, staff: Staff) -> PageResult {
    staff.require_owner()?;
    shop.store.hide_setup().await?;
    let words = staff.t("Đã ẩn lời nhắc.", "The reminder is hidden.");
    Ok(Flash::done(words).then(paths::SETUP))
}
