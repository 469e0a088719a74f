//! What works and what does not, and the switch that pauses the bot.

mod advice;
mod parts;
mod zalo;

use actix_web::{
    HttpRequest,
    web::{self, Form, ServiceConfig},
};
use askama::Template;
use serde::Deserialize;

use self::parts::Group;
use super::{Flash, Frame, PageResult, Staff, paths::STATUS, render};
use crate::{
    alerts::is_anyone_alerted,
    domain::{Fault, StaffSettingsChange},
    shop::Checked,
    store::Backlog,
    web::CurrentShop,
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/status", web::get().to(show))
        .route("/status/pause", web::post().to(pause))
        .route("/status/check", web::post().to(check_again))
        .route("/zalo/connect", web::post().to(zalo::connect))
        .route("/zalo/callback", web::get().to(zalo::callback));
}

#[derive(Template)]
#[template(path = "console/status/page.html")]
struct StatusPage {
    page: Frame,
    groups: [Group; 4],
    backlog: Backlog,
    has_model: bool,
    is_anyone_alerted: bool,
    /// `None` unless the viewer can connect an OA.
    zalo_callback: Option<String>,
}

async fn show(shop: CurrentShop, page: Frame, request: HttpRequest) -> PageResult {
    let (groups, backlog) = tokio::try_join!(parts::groups(&shop, &page), shop.store.backlog())?;
    let is_anyone_alerted =
        is_anyone_alerted(&shop.settings.alerts, &shop.channels, &shop.store).await?;
    let can_connect = page.is_owner() && zalo::oa(&shop).is_some();
    let zalo_callback = can_connect.then(|| zalo::callback_url(&shop, &request));
    let has_model = shop.agent.model().has_key();
    render(&StatusPage { page, groups, backlog, has_model, is_anyone_alerted, zalo_callback })
}

#[derive(Deserialize)]
struct Pause {
    paused: bool,
}

async fn pause(shop: CurrentShop, staff: Staff, form: Form<Pause>) -> PageResult {
    shop.store.change_staff_settings(&staff.name, StaffSettingsChange::Pause(form.paused)).await?;
    shop.wake_worker();
    let words = match form.paused {
        true => staff.t("Đã tạm dừng bot.", "The bot is paused."),
        false => staff.t("Bot đã trả lời trở lại.", "The bot is answering again."),
    };
    Ok(Flash::done(words).then(STATUS))
}

#[derive(Deserialize)]
struct Check {
    part: Fault,
}

async fn check_again(shop: CurrentShop, staff: Staff, form: Form<Check>) -> PageResult {
    let flash = match shop.check_again(form.part).await? {
        Checked::Working => Flash::done(staff.t("Đã hết sự cố.", "The fault is over.")),
        Checked::Failing => Flash::refused(staff.t(
            "Vẫn còn sự cố. Nguyên nhân mới nhất ở bên dưới.",
            "The fault is still there. Its newest cause is below.",
        )),
        Checked::Inconclusive => Flash::refused(staff.t(
            "Kết nối vẫn tốt, nhưng phải có một khách được trả lời mới biết sự cố đã hết. Hãy thử nhắn cho quán.",
            "The connection works, but only a real answer shows that this fault is over. Try writing to the shop.",
        )),
        Checked::RepliesWait => Flash::refused(staff.t(
            "Bot đang tự gửi lại các tin còn chờ. Sự cố hết khi có một tin gửi được.",
            "Waiting replies are being tried again. The fault ends when one goes out.",
        )),
    };
    Ok(flash.then(STATUS))
}
