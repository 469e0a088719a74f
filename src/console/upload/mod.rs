//! Uploading an orders file: a preview first, and then the owner's yes.

use actix_web::{
    http::StatusCode,
    web::{self, Form, ReqData, ServiceConfig},
};
use askama::Template;
use jiff::Timestamp;
use serde::Deserialize;

use super::{
    Flash, Frame, PageResult, Problem, Staff, Viewer,
    access::{LARGEST_MIB, SentFile},
    paths, render,
};
use crate::{
    crypto::random_token,
    orders::{Candidate, Cause, Column, Field, Flaw, Preview},
    shop::Shop,
    store::Upload,
    table::Remarks,
    web::CurrentShop,
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(web::resource("/upload").get(show).post(preview))
        .route("/upload/confirm", web::post().to(confirm))
        .route("/upload/remove", web::post().to(remove));
}

#[derive(Template)]
#[template(path = "console/upload/page.html")]
struct UploadPage {
    page: Frame,
    upload: Option<Upload>,
    is_in_use: bool,
    refusal: Option<Flaw>,
}

#[derive(Template)]
#[template(path = "console/upload/preview.html")]
struct PreviewPage {
    page: Frame,
    upload: Upload,
    preview: Preview,
}

impl PreviewPage {
    fn remarks(&self) -> impl Iterator<Item = (&str, &Remarks<Cause>)> {
        let (page, report) = (&self.page, &self.preview.report);
        let skipped = (page.t("Dòng bị bỏ qua", "Rows skipped"), &report.skipped);
        let unread = (page.t("Ô không đọc được", "Cells not read"), &report.unread);
        [skipped, unread].into_iter().filter(|(_, remarks)| remarks.count > 0)
    }
}

async fn show(shop: CurrentShop, page: Frame) -> PageResult {
    page.require_owner()?;
    form(&shop, page, None).await
}

async fn form(shop: &Shop, page: Frame, refusal: Option<Flaw>) -> PageResult {
    shop.orders.follow_upload(&shop.store, &shop.profile.load_full()).await?;
    let (upload, is_in_use) = (shop.store.upload().await?, shop.orders.uses_upload());
    render(&UploadPage { page, upload, is_in_use, refusal })
}

async fn preview(shop: CurrentShop, page: Frame, file: ReqData<SentFile>) -> PageResult {
    may_upload(&page)?;
    let (SentFile { name, bytes }, at) = (file.into_inner(), Timestamp::now());
    let candidate = match Candidate::read(bytes, at, &page.profile).await {
        Ok(candidate) => candidate,
        Err(flaw) => {
            let mut response = form(&shop, page, Some(flaw)).await?;
            *response.status_mut() = StatusCode::BAD_REQUEST;
            return Ok(response);
        }
    };
    let upload = Upload { id: random_token(), file_name: name, count: candidate.preview.count, at };
    if upload.count > 0 {
        shop.store.stage_upload(&upload, candidate.lines()).await?;
    }
    render(&PreviewPage { page, upload, preview: candidate.preview })
}

#[derive(Deserialize)]
struct Confirm {
    id: String,
}

async fn confirm(shop: CurrentShop, staff: Staff, form: Form<Confirm>) -> PageResult {
    may_upload(&staff)?;
    let flash = match shop.store.confirm_upload(&staff.name, &form.id).await? {
        true => Flash::done(staff.t("Đã lưu các đơn hàng.", "The orders are saved.")),
        false => Flash::refused(staff.t(
            "Bản xem trước đã hết hạn. Hãy tải tệp lên lại.",
            "That preview has expired. Upload the file again.",
        )),
    };
    Ok(flash.then(paths::UPLOAD))
}

async fn remove(shop: CurrentShop, staff: Staff) -> PageResult {
    staff.require_owner()?;
    shop.store.remove_upload(&staff.name).await?;
    Ok(Flash::done(staff.t("Đã gỡ tệp.", "The upload is removed.")).then(paths::UPLOAD))
}

fn may_upload(staff: &Staff) -> Result<(), Problem> {
    staff.require_owner()?;
    let refusal = || Problem::BadInput(no_uploads(staff).to_owned());
    staff.profile.accepts_uploads().then_some(()).ok_or_else(refusal)
}

fn no_uploads(viewer: &Viewer) -> &'static str {
    viewer.t(
        "Bot đọc đơn thẳng từ hệ thống của cửa hàng, nên không nhận tệp tải lên.",
        "The bot reads orders straight from the shop's own system, so it takes no upload.",
    )
}

/// Calls a column by its header in the file, or else by the console's word for its field.
fn flaw_words(viewer: &Viewer, flaw: &Flaw) -> String {
    let name = |Column { field, header }: &Column| {
        header.as_deref().unwrap_or(field_words(viewer, field)).to_owned()
    };
    flaw.locate(viewer.language, flaw.cause.words(viewer.language, name))
}

fn field_words(viewer: &Viewer, field: &Field) -> &'static str {
    let (vi, en) = match field {
        Field::OrderId => ("Mã đơn", "Number"),
        Field::OtherId => ("Mã khác", "Other number"),
        Field::Phone => ("Điện thoại", "Phone"),
        Field::OtherPhone => ("Điện thoại khác", "Other phone"),
        Field::Items => ("Mặt hàng", "Items"),
        Field::Variant => ("Phân loại", "Variant"),
        Field::Quantity => ("Số lượng", "Quantity"),
        Field::Status => ("Trạng thái", "Status"),
        Field::DeliveryStatus => ("Giao hàng", "Delivery"),
        Field::Fulfillment => ("Xuất hàng", "Fulfillment"),
        Field::Cancelled => ("Đã hủy", "Cancelled"),
        Field::Payment => ("Thanh toán", "Payment"),
        Field::PlacedAt => ("Ngày đặt", "Placed"),
        Field::Time => ("Giờ đặt", "Time of day"),
        Field::Total => ("Tổng tiền", "Total"),
        Field::LineTotal => ("Thành tiền", "Row's amount"),
        Field::Paid => ("Đã trả", "Paid"),
        Field::Cod => ("Thu hộ", "To collect"),
        Field::Currency => ("Tiền tệ", "Currency"),
        Field::ChatId => ("Mã hội thoại", "Chat id"),
        Field::Courier => ("Bên giao", "Courier"),
        Field::TrackingCode => ("Mã vận đơn", "Tracking code"),
        Field::Eta => ("Dự kiến giao", "Expected"),
        Field::Customer => ("Khách", "Customer"),
    };
    viewer.t(vi, en)
}
