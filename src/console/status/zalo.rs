//! The owner's trip to Zalo and back, which gives the bot an OA's tokens.

use std::sync::Arc;

use actix_web::{HttpRequest, web::Query};
use askama::Template;

use crate::{
    channel::zalo_oa::{Callback, ConnectError, ZaloOa},
    console::{Flash, PageResult, Problem, Staff, address::public_url, paths::STATUS, render},
    domain::{
        Channel, Fault,
        audit::{Event, StaffAction},
    },
    shop::Shop,
    web::CurrentShop,
};

/// The part of the Status page that has the Connect button.
pub const FAULT: Fault = Fault::Channel(Channel::ZaloOa);

/// The page that sends the owner on to Zalo.
///
/// It is not a redirect: browsers hold a form's whole chain of redirects to the content policy's
/// `form-action`, and Zalo may send the owner on to sign in at any of its hosts.
#[derive(Template)]
#[template(path = "console/status/leaving.html")]
struct LeavingPage {
    page: Staff,
    url: String,
}

/// The Zalo OA adapter. `None` if no OA is set up.
pub fn oa(shop: &Shop) -> Option<Arc<ZaloOa>> {
    shop.channels.find()
}

pub fn callback_url(shop: &Shop, request: &HttpRequest) -> String {
    format!("{}/console/zalo/callback", public_url(shop, request))
}

pub async fn connect(shop: CurrentShop, page: Staff, request: HttpRequest) -> PageResult {
    page.require_owner()?;
    let connector = &oa(&shop).ok_or(Problem::NotFound)?.connector;
    let url = connector.begin(&page.name, &callback_url(&shop, &request)).await?.into();
    render(&LeavingPage { page, url })
}

pub async fn callback(
    shop: CurrentShop,
    staff: Staff,
    Query(callback): Query<Callback>,
) -> PageResult {
    staff.require_owner()?;
    let connector = &oa(&shop).ok_or(Problem::NotFound)?.connector;
    let flash = match connector.finish(&staff.name, callback).await {
        Ok(()) => {
            shop.store.log(&Event::by_staff(&staff.name, StaffAction::ConnectZalo, None)).await?;
            shop.faults.load().await?;
            shop.faults.clear(FAULT).await;
            Flash::done(staff.t("Đã kết nối Zalo OA.", "Zalo OA is connected."))
        }
        Err(ConnectError::Stale) => Flash::refused(staff.t(
            "Lần kết nối này đã dùng rồi hoặc đã quá mười phút. Hãy bấm kết nối lại.",
            "That attempt was already used, or took over ten minutes. Press Connect again.",
        )),
        Err(ConnectError::Declined) => Flash::refused(staff.t(
            "Chưa được cấp quyền trên Zalo, nên không có gì thay đổi.",
            "Permission was not given on Zalo, so nothing has changed.",
        )),
        Err(ConnectError::OtherOa) => Flash::refused(staff.t(
            "Bạn đã chọn một OA khác với ZALO_OA_ID. Hãy kết nối lại và chọn OA của cửa hàng.",
            "That OA is not the one in ZALO_OA_ID. Connect again and choose the shop's OA.",
        )),
        Err(ConnectError::Zalo(error)) => Flash::refused(format!(
            "{} {}",
            staff.t("Không kết nối được.", "Connecting failed."),
            staff.cause(&error.cause)
        )),
        Err(ConnectError::Store(error)) => return Err(error.into()),
    };
    Ok(flash.then(STATUS))
}
