//! Uploading an orders file: a preview first, and then the owner's yes.

use actix_web::{
    http::StatusCode,
    web::{self, Data, Form, ReqData, ServiceConfig},
};
use askama::Template;
use jiff::Timestamp;
use serde::Deserialize;

use super::{
    Console, Flash, Frame, PageResult, Problem, Staff, Viewer,
    access::{LARGEST_MIB, SentFile},
    render,
};
use crate::{
    crypto::random_token,
    orders::{Candidate, Field, Flaw, Preview, Remarks},
    store::Upload,
};

pub const PATH: &str = "/console/upload";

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
    fn remarks(&self) -> impl Iterator<Item = (&str, &Remarks)> {
        let (page, report) = (&self.page, &self.preview.report);
        let skipped = (page.t("Dòng bị bỏ qua", "Rows skipped"), &report.skipped);
        let unread = (page.t("Ô không đọc được", "Cells not read"), &report.unread);
        [skipped, unread].into_iter().filter(|(_, remarks)| remarks.count > 0)
    }
}

async fn show(console: Data<Console>, page: Frame) -> PageResult {
    page.require_owner()?;
    form(&console, page, None).await
}

async fn form(console: &Console, page: Frame, refusal: Option<Flaw>) -> PageResult {
    console.orders.follow_upload(&console.store, &console.profile).await?;
    let (upload, is_in_use) = (console.store.upload().await?, console.orders.uses_upload());
    render(&UploadPage { page, upload, is_in_use, refusal })
}

async fn preview(console: Data<Console>, page: Frame, file: ReqData<SentFile>) -> PageResult {
    may_upload(&page)?;
    let (SentFile { name, bytes }, at) = (file.into_inner(), Timestamp::now());
    let candidate = match Candidate::read(bytes, at, &page.profile).await {
        Ok(candidate) => candidate,
        Err(flaw) => {
            let mut response = form(&console, page, Some(flaw)).await?;
            *response.status_mut() = StatusCode::BAD_REQUEST;
            return Ok(response);
        }
    };
    let upload = Upload { id: random_token(), file_name: name, count: candidate.preview.count, at };
    if upload.count > 0 {
        console.store.stage_upload(&upload, candidate.lines()).await?;
    }
    render(&PreviewPage { page, upload, preview: candidate.preview })
}

#[derive(Deserialize)]
struct Confirm {
    id: String,
}

async fn confirm(console: Data<Console>, staff: Staff, form: Form<Confirm>) -> PageResult {
    may_upload(&staff)?;
    let flash = match console.store.confirm_upload(&staff.name, &form.id).await? {
        true => Flash::done(staff.t("Đã lưu các đơn hàng.", "The orders are saved.")),
        false => Flash::refused(staff.t(
            "Bản xem trước đã hết hạn. Hãy tải tệp lên lại.",
            "That preview has expired. Upload the file again.",
        )),
    };
    Ok(flash.then(PATH))
}

async fn remove(console: Data<Console>, staff: Staff) -> PageResult {
    staff.require_owner()?;
    console.store.remove_upload(&staff.name).await?;
    Ok(Flash::done(staff.t("Đã gỡ tệp.", "The upload is removed.")).then(PATH))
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
        Field::Cancelled => ("Đã huỷ", "Cancelled"),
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
