//! The preview of an orders file.

use actix_web::web::ReqData;
use askama::Template;
use jiff::Timestamp;

use super::{Frame, PageResult, SentFile, Viewer, may_upload, path, refuse, render};
use crate::{
    orders::{Candidate, Cause, Column, Field, Flaw, Preview},
    store::{Upload, UploadKind},
    table::Remarks,
    web::CurrentShop,
};

const KIND: UploadKind = UploadKind::Orders;

#[derive(Template)]
#[template(path = "console/upload/orders.html")]
struct PreviewPage {
    page: Frame,
    path: &'static str,
    upload: Upload,
    preview: Preview,
}

impl PreviewPage {
    fn remarks(&self) -> [(&str, &Remarks<Cause>); 2] {
        let report = &self.preview.report;
        super::remarks(&self.page, &report.skipped, &report.unread)
    }
}

pub async fn preview(shop: CurrentShop, page: Frame, file: ReqData<SentFile>) -> PageResult {
    may_upload(KIND, &page)?;
    let (SentFile { name, bytes, .. }, at) = (file.into_inner(), Timestamp::now());
    let candidate = match Candidate::read(bytes, at, &page.profile).await {
        Ok(candidate) => candidate,
        Err(flaw) => return refuse(KIND, &shop, flaw_words(&page, &flaw), page).await,
    };
    let upload = Upload::new(name, candidate.preview.count, at);
    if upload.count > 0 {
        shop.store.stage_upload(KIND, &upload, candidate.lines()).await?;
    }
    render(&PreviewPage { page, path: path(KIND), upload, preview: candidate.preview })
}

fn flaw_words(viewer: &Viewer, flaw: &Flaw) -> String {
    let name = |column: &Column| column.header_or(field_words(viewer, &column.field));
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
