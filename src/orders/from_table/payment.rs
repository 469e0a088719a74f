//! Cells on an order's payment, which often hold something else than their header suggests.

use super::cell_error::CellError;
use crate::{
    domain::{Money, Status, text::fold_words},
    orders::status_words::{NOT_PAID, PAID},
    table::{cells, money},
};

/// The payment statuses that web shops and owners write, in lower case and without diacritics.
const STATUSES: &str = "paid, unpaid, not paid, not yet paid, fully paid, partly paid, partially paid, partiallypaid, \
    pending, pending payment, payment pending, awaiting payment, authorized, due, overdue, expired, voided, failed, \
    payment failed, cancelled, canceled, deposit, deposit paid, partially refunded, partiallyrefunded, \
    da thanh toan, da thanh toan du, da thanh toan het, da thanh toan toan bo, da thanh toan mot phan, \
    da thanh toan 1 phan, thanh toan mot phan, thanh toan 1 phan, thanh toan toan bo, thanh toan thanh cong, \
    thanh toan that bai, chua thanh toan, cho thanh toan, cho xu ly, da tt, chua tt, da tra, da tra du, da tra tien, \
    chua tra, chua tra tien, da thu, da thu tien, chua thu, chua thu tien, da ck, chua ck, cho ck, da chuyen khoan, \
    chua chuyen khoan, cho chuyen khoan, da coc, da dat coc, chua coc, con no, da huy, cho hoan tien, \
    hoan tien mot phan, da hoan tien mot phan";

#[rustfmt::skip]
const METHODS: [&str; 19] = ["cod", "ship cod", "ck", "chuyen khoan", "tm", "tien mat", "the", "momo", "zalopay",
    "vnpay", "qr", "thanh toan khi nhan hang", "cash", "card", "credit card", "bank transfer", "cash on delivery",
    "paypal", "stripe"];

/// The payment's status in the shop's words, which a method may follow. Anything else, such as a bank, a name or a
/// figure, does not say whether it was paid.
pub fn status(cell: &str) -> Option<String> {
    let words = fold_words(cell);
    let is_method =
        |rest: &str| METHODS.contains(&rest.trim_start_matches("qua ").trim_start_matches("bang "));
    let mut rests = STATUSES.split(", ").filter_map(|status| words.strip_prefix(status));
    let is_known = rests.any(|rest| rest.is_empty() || is_method(rest.trim_start()))
        || Status::of(cell) == Some(Status::Refunded);
    if is_known { Some(cells::text(cell)) } else { status_of_tick(cell) }
}

/// The status that a tick or a "no" stands for, under a header such as `Đã thanh toán`.
pub fn status_of_tick(cell: &str) -> Option<String> {
    tick(cell).map(|is_paid| if is_paid { PAID } else { NOT_PAID }.to_owned())
}

/// `None` where the column holds a yes or a no in place of an amount.
pub fn amount(cell: &str, currency: Option<&str>) -> Result<Option<Money>, CellError> {
    Ok(tick(cell).is_none().then(|| money(cell, currency)).transpose()?)
}

/// Reads a yes, a no or a cross. `None` for anything else.
pub fn tick(cell: &str) -> Option<bool> {
    match cells::text(cell).to_lowercase().trim_end_matches('.') {
        "yes" | "true" | "x" | "có" | "co" | "rồi" | "roi" => Some(true),
        "no" | "false" | "không" | "khong" | "chưa" | "chua" => Some(false),
        _ => None,
    }
}
