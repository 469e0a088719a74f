//! The owner's test cases: the list with its results, running them, and their file.

mod correction;
mod edit;

use actix_web::{
    HttpResponse,
    http::header::ContentDisposition,
    web::{self, Form, ServiceConfig},
};
use askama::Template;
use serde::Deserialize;

pub use self::correction::{CorrectionForm, save_correction};
use crate::{
    cases::eval_file,
    console::{Flash, Frame, PageResult, Staff, redirect, render},
    domain::{
        RunEnd, SavedCase, ShopDigest, StaffSettings,
        audit::{Event, StaffAction},
    },
    store::CaseBook,
    web::CurrentShop,
};

const CASES: &str = "/console/review/cases";

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(web::resource("/review/cases").get(list).post(correction::save))
        .service(web::resource("/review/cases/edit").get(edit::show).post(edit::save))
        .route("/review/cases/remove", web::post().to(edit::remove))
        .route("/review/cases/run", web::post().to(run))
        .route("/review/cases/stop", web::post().to(stop))
        .route("/review/cases/download", web::get().to(download));
}

#[derive(Template)]
#[template(path = "console/review/cases/list.html")]
struct ListPage {
    page: Frame,
    staff_settings: StaffSettings,
    total: usize,
    book: CaseBook,
    passed: usize,
    failed: usize,
    /// The shop or its lessons have changed since some result was recorded.
    has_shop_changed: bool,
}

impl ListPage {
    fn not_run(&self) -> usize {
        self.book.cases.len() - self.passed - self.failed
    }

    /// Why the last run left cases out.
    fn early_end(&self) -> Option<String> {
        let page = &self.page;
        let end = self.book.run.as_ref()?.end.as_ref().filter(|_| self.not_run() > 0)?;
        let words = match end {
            RunEnd::Finished => return None,
            RunEnd::Stopped => page.t("Lần chạy này đã được dừng.", "This run was stopped."),
            RunEnd::Interrupted => page.t(
                "Lần chạy này bị gián đoạn, có thể vì bot vừa khởi động lại.",
                "This run was interrupted, perhaps by a restart.",
            ),
            RunEnd::BudgetSpent => page.t(
                "Đã dừng vì hết ngân sách hôm nay. Hãy tăng ngân sách hoặc chạy tiếp vào ngày mai.",
                "It stopped because today's budget is spent. Raise the budget, or go on tomorrow.",
            ),
            RunEnd::ModelDown(why) => &format!(
                "{}: {}",
                page.t(
                    "Đã dừng vì AI không trả lời",
                    "It stopped because the model gave no answer"
                ),
                page.cause(why)
            ),
        };
        Some(words.to_owned())
    }
}

async fn list(shop: CurrentShop, page: Frame) -> PageResult {
    page.require_owner()?;
    let store = &shop.store;
    let (staff_settings, total, mut book, digest): (_, _, _, ShopDigest) = tokio::try_join!(
        store.staff_settings(),
        store.review_count(),
        store.cases(),
        shop.worker.shop_digest()
    )?;
    let results = || book.cases.iter().filter_map(|listed| listed.result.as_ref());
    let passed = results().filter(|result| result.shortfalls.is_empty()).count();
    let failed = results().count() - passed;
    let has_shop_changed = results().any(|result| result.shop != digest);
    if !book.is_running() {
        // Failures come first. During a run the order stays, so that no button moves under a finger.
        book.cases.sort_by_key(|it| it.result.as_ref().is_none_or(|it| it.shortfalls.is_empty()));
    }
    render(&ListPage { page, staff_settings, total, book, passed, failed, has_shop_changed })
}

#[derive(Deserialize)]
struct Run {
    #[serde(default)]
    only_the_rest: bool,
}

async fn run(shop: CurrentShop, staff: Staff, form: Form<Run>) -> PageResult {
    staff.require_owner()?;
    Ok(match shop.worker.run_cases(&staff.name, form.only_the_rest).await? {
        true => redirect(CASES),
        false => Flash::done(staff.t("Đang chạy rồi.", "A run is already under way.")).then(CASES),
    })
}

async fn stop(shop: CurrentShop, staff: Staff) -> PageResult {
    staff.require_owner()?;
    shop.store.stop_case_run(&staff.name).await?;
    Ok(redirect(CASES))
}

async fn download(shop: CurrentShop, staff: Staff) -> PageResult {
    staff.require_owner()?;
    let book = shop.store.cases().await?;
    shop.store.log(&Event::by_staff(&staff.name, StaffAction::ExportCases, None)).await?;
    let name = format!("cases-{}.toml", staff.profile.today());
    Ok(HttpResponse::Ok()
        .content_type("application/toml; charset=utf-8")
        .insert_header(ContentDisposition::attachment(name))
        .body(eval_file(book.cases.iter().map(|listed| &listed.case))))
}
