//! An order, an invoice or a customer, as KiotViet sends it.

use serde::Deserialize;
use serde_json::Value;

use crate::{
    config::OrderField,
    domain::{OrderNumber, Phone, Status},
    orders::{
        from_table::cells,
        live::hit::{Hit, json_text},
        status_words::UNKNOWN,
    },
};

/// KiotViet's words for a delivery's statuses, from 1 up. Its exports use the same.
const DELIVERY_STATUSES: [&str; 12] = [
    "Chờ xử lý",
    "Đang giao hàng",
    "Giao thành công",
    "Đang chuyển hoàn",
    "Đã chuyển hoàn",
    "Đã hủy",
    "Đang lấy hàng",
    "Chờ lấy lại",
    "Đã lấy hàng",
    "Chờ giao lại",
    "Chờ chuyển hàng",
    "Chờ chuyển hoàn lại",
];

/// Untyped, because a field of an odd type must not fail the lookup: that would show that the order exists.
#[derive(Deserialize)]
pub struct Record(Value);

impl Record {
    /// The text at a JSON pointer, unless it is empty.
    pub fn text(&self, pointer: &str) -> Option<String> {
        self.0.pointer(pointer).map(json_text).filter(|text| !text.is_empty())
    }

    /// The number at a JSON pointer, or 0.
    pub fn amount(&self, pointer: &str) -> f64 {
        self.0.pointer(pointer).and_then(Value::as_f64).unwrap_or_default()
    }

    pub fn id(&self) -> Option<String> {
        self.text("/id")
    }

    pub fn code(&self) -> Option<String> {
        self.text("/code")
    }

    /// `None` for a walk-in customer.
    pub fn buyer_id(&self) -> Option<String> {
        self.text("/customerId").filter(|id| id.parse().is_ok_and(|id: u64| id > 0))
    }

    pub fn has_number(&self, number: &OrderNumber) -> bool {
        self.code().is_some_and(|code| code.parse().is_ok_and(|own: OrderNumber| own == *number))
    }

    /// Whether this customer has this very phone.
    pub fn has_phone(&self, phone: &Phone) -> bool {
        let phones = self.text("/contactNumber").and_then(|cell| cells::phones(&cell).ok());
        phones.is_some_and(|phones| phones.contains(phone))
    }

    /// The status in KiotViet's words, since the numbers of an order's statuses are not documented.
    pub fn status(&self) -> Option<String> {
        self.text("/statusValue")
    }

    pub fn is_cancelled(&self) -> bool {
        self.status().is_some_and(|words| Status::may_have_ended(&words))
    }

    /// A field of an order's or an invoice's delivery.
    pub fn delivery(&self, field: &str) -> Option<String> {
        (self.text(&format!("/invoiceDelivery/{field}")))
            .or_else(|| self.text(&format!("/orderDelivery/{field}")))
    }

    /// `None` for an invoice without a delivery.
    pub fn delivery_status(&self) -> Option<&'static str> {
        let number = self.text("/invoiceDelivery/status")?.parse::<usize>().ok();
        Some(number.and_then(|it| DELIVERY_STATUSES.get(it.checked_sub(1)?)).unwrap_or(&UNKNOWN))
    }

    /// Whether this invoice was made from `order`. The list's filter is not relied on.
    pub fn is_invoice_of(&self, order: &Self) -> bool {
        is_same(self.text("/orderId"), order.id()) || is_same(self.text("/orderCode"), order.code())
    }

    /// Whether this invoice took the place of a cancelled one. Editing `HD0007` cancels it, and makes `HD0007.01`.
    pub fn replaces(&self, other: &Self) -> bool {
        let stem = |it: &Self| Some(it.code()?.split('.').next()?.to_owned());
        let is_related = is_same(stem(self), stem(other))
            || is_same(self.text("/orderCode"), other.text("/orderCode"));
        is_related && other.is_cancelled() && !self.is_cancelled() && self.is_of_buyer_of(other)
    }

    fn is_of_buyer_of(&self, other: &Self) -> bool {
        is_same(self.buyer_id(), other.buyer_id())
    }

    /// Each line, as in `2 × shirt - M`.
    pub fn items(&self) -> impl Iterator<Item = Option<String>> {
        self.lines().map(|line| {
            let (name, quantity) = (json_text(&line["productName"]), json_text(&line["quantity"]));
            Hit::new([(OrderField::Item, name), (OrderField::Quantity, quantity)]).item()
        })
    }

    pub fn units(&self) -> f64 {
        self.lines().filter_map(|line| line["quantity"].as_f64()).sum()
    }

    fn lines(&self) -> impl Iterator<Item = &Value> {
        ["orderDetails", "invoiceDetails"]
            .into_iter()
            .filter_map(|key| self.0[key].as_array())
            .flatten()
    }
}

/// Two values that are both missing are not the same.
pub fn is_same(first: Option<String>, second: Option<String>) -> bool {
    first.is_some() && first == second
}
