//! Each person's notifications: their devices, the sound for a new order, and how to install the console.

mod label;

use actix_web::{
    HttpRequest,
    http::header,
    web::{self, Form, Path, ServiceConfig},
};
use askama::Template;
use jiff::Timestamp;

use super::{
    Flash, Frame, PageResult, Problem, Staff, frame::cookies, paths::NOTIFICATIONS, render,
};
use crate::{
    domain::{Device, DeviceId, Subscription},
    push,
    shop::Shop,
    store::MAX_DEVICES,
    web::CurrentShop,
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/notifications", web::get().to(show))
        .route("/notifications/on", web::post().to(turn_on))
        .route("/notifications/{device}/off", web::post().to(turn_off))
        .route("/notifications/{device}/test", web::post().to(test));
}

#[derive(Template)]
#[template(path = "console/notifications/page.html")]
struct NotificationsPage {
    page: Frame,
    devices: Vec<Device>,
    /// The one of `devices` that is asking.
    current: Option<DeviceId>,
    public_key: String,
}

impl NotificationsPage {
    fn is_current(&self, device: &Device) -> bool {
        self.current == Some(device.id())
    }
}

/// Ends the subscription of the browser that is asking, whoever turned it on.
pub async fn forget_browser(shop: &Shop, request: &HttpRequest) -> Result<(), Problem> {
    let Some(id) = asking_device(request) else { return Ok(()) };
    Ok(shop.store.remove_device(id, None).await?)
}

async fn show(shop: CurrentShop, page: Frame, request: HttpRequest) -> PageResult {
    let devices = devices_of(&shop, &page).await?;
    let current = asking_device(&request).filter(|&id| devices.iter().any(|own| own.id() == id));
    let public_key = shop.alerter.push.public_key().await?;
    render(&NotificationsPage { page, devices, current, public_key })
}

async fn turn_on(
    shop: CurrentShop,
    staff: Staff,
    request: HttpRequest,
    Form(subscription): Form<Subscription>,
) -> PageResult {
    if !push::is_usable(&subscription) {
        let words = staff.t(
            "Trình duyệt này không nhận được thông báo của shop. Hãy dùng Chrome, Safari, Firefox hoặc Edge.",
            "This browser cannot take the shop's notifications. Use Chrome, Safari, Firefox or Edge.",
        );
        return Ok(Flash::refused(words).then(NOTIFICATIONS));
    }
    // Through the session, so that a password which was changed just now ends this subscription too.
    let session = cookies::SESSION.read(&request).unwrap_or_default();
    let account = shop.store.signed_in(&session).await?.ok_or(Problem::StaleForm)?;
    let user_agent = request.headers().get(header::USER_AGENT).and_then(|it| it.to_str().ok());
    let device = Device {
        account: account.name.clone(),
        label: label::of(user_agent.unwrap_or_default()),
        language: staff.language,
        added_at: Timestamp::now(),
        subscription,
        failure: None,
    };
    let id = device.id();
    if asking_device(&request) != Some(id) {
        forget_browser(&shop, &request).await?;
    }
    if !shop.store.add_device(&account, device).await? {
        let words = staff.t(
            format!(
                "Mỗi người có tối đa {MAX_DEVICES} thiết bị. Hãy tắt một thiết bị bên dưới trước."
            ),
            format!("One person can have {MAX_DEVICES} devices. Turn one off below first."),
        );
        return Ok(Flash::refused(words).then(NOTIFICATIONS));
    }
    let words = staff.t("Đã bật thông báo.", "Notifications are on.");
    let mut response = Flash::done(words).then(NOTIFICATIONS);
    cookies::PUSH.set(&mut response, &id.to_string());
    Ok(response)
}

async fn turn_off(shop: CurrentShop, staff: Staff, id: Path<DeviceId>) -> PageResult {
    if own_device(&shop, &staff, *id).await?.is_some() {
        shop.store.remove_device(*id, Some(&staff.name)).await?;
    }
    Ok(Flash::done(staff.t("Đã tắt thông báo.", "Notifications are off.")).then(NOTIFICATIONS))
}

async fn test(shop: CurrentShop, staff: Staff, id: Path<DeviceId>) -> PageResult {
    let Some(device) = own_device(&shop, &staff, *id).await? else {
        let words = staff.t("Thiết bị đó đã tắt thông báo.", "That device has been turned off.");
        return Ok(Flash::refused(words).then(NOTIFICATIONS));
    };
    let flash = match shop.alerter.test_device(&device).await? {
        Ok(()) => Flash::done(
            staff.t("Đã gửi. Thông báo sẽ hiện sau vài giây.", "Sent. It should show in a moment."),
        ),
        Err(cause) => {
            let words = staff.t("Không gửi được", "The test was not sent");
            Flash::refused(format!("{words}: {}.", staff.cause(&cause)))
        }
    };
    Ok(flash.then(NOTIFICATIONS))
}

/// The device that sent the request, if it takes notifications for this account.
pub async fn this_device(
    shop: &Shop,
    staff: &Staff,
    request: &HttpRequest,
) -> Result<Option<Device>, Problem> {
    let Some(id) = asking_device(request) else { return Ok(None) };
    own_device(shop, staff, id).await
}

fn asking_device(request: &HttpRequest) -> Option<DeviceId> {
    cookies::PUSH.read(request)?.parse().ok()
}

async fn devices_of(shop: &Shop, staff: &Staff) -> Result<Vec<Device>, Problem> {
    let mut devices = shop.store.devices().await?;
    devices.retain(|device| device.belongs_to(&staff.name));
    Ok(devices)
}

async fn own_device(shop: &Shop, staff: &Staff, id: DeviceId) -> Result<Option<Device>, Problem> {
    Ok(devices_of(shop, staff).await?.into_iter().find(|device| device.id() == id))
}
