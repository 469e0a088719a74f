//! Cells on an order's payment, which often hold something else than their header suggests.

use super::cells::{self, Expected};
use crate::domain::{Money, text::fold_words};

#[rustfmt::skip]
const METHODS: [&str; 19] = ["cod", "ship cod", "ck", "chuyen khoan", "tm", "tien mat", "the", "momo", "zalopay",
    "vnpay", "qr", "thanh toan khi nhan hang", "cash", "card", "credit card", "bank transfer", "cash on delivery",
    "paypal", "stripe"];

/// The payment's status in the shop's words. A method or a figure does not say whether it was paid.
pub fn status(cell: &str) -> Option<String> {
    let words = fold_words(cell);
    let says_nothing =
        METHODS.contains(&words.as_str()) || words.starts_with(|c: char| c.is_ascii_digit());
    status_of_tick(cell).or_else(|| (!says_nothing).then(|| cells::text(cell)))
}

/// The status that a tick or a "no" stands for, under a header such as `Đã thanh toán`.
pub fn status_of_tick(cell: &str) -> Option<String> {
    tick(cell).map(|is_paid| if is_paid { "paid" } else { "not paid" }.to_owned())
}

/// `None` where the column holds a yes or a no in place of an amount.
pub fn amount(cell: &str, currency: Option<&str>) -> Result<Option<Money>, Expected> {
    tick(cell).is_none().then(|| cells::money(cell, currency)).transpose()
}

fn tick(cell: &str) -> Option<bool> {
    match fold_words(cell).as_str() {
        "yes" | "true" | "x" | "co" | "roi" => Some(true),
        "no" | "false" | "khong" | "chua" => Some(false),
        _ => None,
    }
}
