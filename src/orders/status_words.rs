//! The words that shopbot itself puts in an order's status or payment. An order holds them in English,
//! for the model, and staff read them in their own language.

use strum::VariantArray;

use crate::domain::{Language, Status};

pub const UNKNOWN: &str = "unknown";
pub const SHIPMENT_CALLED_OFF: &str = "its shipment was called off, but the order stands";
pub const PAID: &str = "paid";
pub const NOT_PAID: &str = "not paid";

/// An order's or a payment's status for staff. The shop's own words stay as they are.
pub fn status_words(status: &str, language: Language) -> &str {
    let vi = match status {
        UNKNOWN => "không rõ",
        SHIPMENT_CALLED_OFF => "đã hủy vận đơn, nhưng đơn vẫn còn",
        PAID => "đã thanh toán",
        NOT_PAID => "chưa thanh toán",
        _ => {
            Status::VARIANTS.iter().find(|own| own.words() == status).map_or(status, in_vietnamese)
        }
    };
    language.pick(vi, status)
}

fn in_vietnamese<'a>(status: &Status) -> &'a str {
    match status {
        Status::Unfinished => "chưa hoàn thành",
        Status::NotShipped => "chưa gửi hàng",
        Status::BeingMade => "đang chuẩn bị",
        Status::Ready => "đã sẵn sàng",
        Status::PackedOrShipped => "đã đóng gói hoặc đang giao, chưa rõ đã đến hay chưa",
        Status::PartlyShipped => "đã đóng gói hoặc đang giao một phần",
        Status::OutForDelivery => "đang giao",
        Status::DeliveryFailed => "giao không thành công",
        Status::AwaitingRedelivery => "giao không thành công, sẽ giao lại",
        Status::PartlyDelivered => "đã giao một phần",
        Status::Delivered => "đã giao",
        Status::PartlyReturned => "đã hoàn hàng một phần",
        Status::BeingReturned => "đang hoàn hàng",
        Status::Returned => "đã hoàn hàng",
        Status::Refunded => "đã hoàn tiền",
        Status::Cancelled => "đã hủy",
    }
}
