//! An order and a request in words. Code writes all of it, so that no price is the model's.

use jiff::civil::{DateTime, Weekday};

use crate::domain::{
    Change, Dong, Item, Language, OrderChange, OrderDetails, Promotion, When, audit::ProofKind,
};

/// The whole order, a line for each item and each detail that is known.
pub fn order_lines(order: &OrderDetails, language: Language) -> Vec<String> {
    let mut lines: Vec<_> = order.items.iter().map(|line| format!("• {}", item(line))).collect();
    lines.extend(amounts(order, language).into_iter().flatten());
    lines.push(total(order, language));
    lines.extend(particulars(order, language).into_iter().flatten());
    lines.extend(order.remarks.iter().map(|it| labelled("Đã đổi", "Changed", &it.text, language)));
    lines
}

/// A line for each difference between `before` and `after`, without the total.
pub fn differences(before: &OrderDetails, after: &OrderDetails, language: Language) -> Vec<String> {
    let items = |vi, en, of: &OrderDetails, other: &OrderDetails| {
        let missing = Item::missing_from(&of.items, &other.items);
        missing.into_iter().map(move |line| labelled(vi, en, item(&line), language))
    };
    let mut lines: Vec<_> = items("Bỏ", "Removed", before, after)
        .chain(items("Thêm", "Added", after, before))
        .collect();
    let details = |order| amounts(order, language).into_iter().chain(particulars(order, language));
    let changed = details(before).zip(details(after)).filter(|(old, new)| old != new);
    lines.extend(changed.filter_map(|(_, new)| new));
    if before.discount != after.discount && after.discount == Dong(0) {
        lines.push(language.pick("Không còn giảm giá", "No discount").to_owned());
    }
    if before.promotion.is_some() && after.promotion.is_none() {
        lines.push(language.pick("Không còn mã khuyến mãi", "No promotion code").to_owned());
    }
    if before.when.is_some() && after.when.is_none() {
        let soon = language.pick("sớm nhất có thể", "as soon as possible");
        lines.push(labelled("Thời gian", "Time", soon, language));
    }
    lines
}

/// The items that an order should have instead of all its present ones.
pub fn new_list(items: &[Item], language: Language) -> String {
    let items: Vec<_> = items.iter().map(Item::label_with_note).collect();
    labelled("Cả đơn đổi thành", "The whole order becomes", items.join(", "), language)
}

pub fn total(order: &OrderDetails, language: Language) -> String {
    labelled("Tổng", "Total", order.total(), language)
}

/// `15:00 thứ Ba 05/01/2027`, or `15:00, Tuesday 5 Jan 2027`.
pub fn time_words(time: DateTime, language: Language) -> String {
    let weekday = match time.weekday() {
        Weekday::Monday => "thứ Hai",
        Weekday::Tuesday => "thứ Ba",
        Weekday::Wednesday => "thứ Tư",
        Weekday::Thursday => "thứ Năm",
        Weekday::Friday => "thứ Sáu",
        Weekday::Saturday => "thứ Bảy",
        Weekday::Sunday => "Chủ nhật",
    };
    let vi = format!("%R {weekday} %d/%m/%Y");
    time.strftime(language.pick(vi.as_str(), "%R, %A %-d %b %Y")).to_string()
}

/// When the order is wanted. `None` for as soon as possible, and if that is hidden.
pub fn wanted_words(order: &OrderDetails, language: Language) -> Option<String> {
    match order.wanted() {
        When::At(time) => Some(time_words(time, language)),
        _ => order.when.clone().filter(|words| !words.is_empty()),
    }
}

/// What a change asks for, to follow "your request to" or "yêu cầu".
pub fn purpose(asked: &OrderChange, language: Language) -> String {
    let order = order_name(asked, language);
    match &asked.change {
        Change::Add(items) => {
            let items = Item::labels(items);
            language.pick(format!("thêm {items} vào {order}"), format!("add {items} to {order}"))
        }
        Change::Cancel => format!("{} {order}", language.pick("hủy", "cancel")),
        Change::Other(words) => {
            let revision = asked
                .revision()
                .map(|(was, revised)| differences(was, revised, language).join("; "));
            format!(
                "{} {order} ({})",
                language.pick("đổi", "change"),
                revision.as_ref().unwrap_or(words)
            )
        }
    }
}

/// Names the order by its number, except to someone who gave only a phone: number and phone together would open
/// the whole order.
pub(super) fn order_name(asked: &OrderChange, language: Language) -> String {
    match asked.proof {
        ProofKind::PhoneOnly => {
            language.pick("đơn gần nhất của bạn", "your latest order").to_owned()
        }
        _ => format!("{} {}", language.pick("đơn", "order"), asked.order_id),
    }
}

pub(super) fn item(item: &Item) -> String {
    format!("{}: {}", item.label_with_note(), item.total())
}

pub(super) fn labelled(vi: &str, en: &str, value: impl ToString, language: Language) -> String {
    format!("{}: {}", language.pick(vi, en), value.to_string())
}

/// The promotion, the discount and the delivery fee.
fn amounts(order: &OrderDetails, language: Language) -> [Option<String>; 3] {
    let promotion = order.promotion.as_ref().map(|Promotion { code, from_total, .. }| {
        let off = match order.promotion_given() {
            Dong(0) => language.pick(
                format!("chỉ giảm cho đơn từ {from_total}"),
                format!("only from {from_total}"),
            ),
            off => format!("−{off}"),
        };
        labelled(&format!("Mã {code}"), &format!("Code {code}"), off, language)
    });
    let zone = order.zone.as_ref().map(|zone| format!(" ({zone})")).unwrap_or_default();
    let discount = order.discount_given();
    let fee = match order.delivery_fee {
        Some(Dong(0)) => language.pick("miễn phí", "free").to_owned(),
        Some(fee) => fee.to_string(),
        None => language.pick("chưa tính, nếu có", "not included, if any").to_owned(),
    };
    [
        promotion,
        (discount > Dong(0)).then(|| labelled("Giảm giá", "Discount", discount, language)),
        (!order.is_pick_up()).then(|| labelled("Phí giao", "Delivery", fee + &zone, language)),
    ]
}

/// Where, when, for whom and how it is paid.
fn particulars(order: &OrderDetails, language: Language) -> [Option<String>; 6] {
    let line = |vi, en, value: Option<String>| {
        value.filter(|text| !text.is_empty()).map(|text| labelled(vi, en, text, language))
    };
    let pick_up = language.pick("Bạn tới lấy tại cửa hàng", "Pick-up at the shop");
    [
        line("Giao tới", "Deliver to", order.address.clone())
            .or(order.is_pick_up().then(|| pick_up.to_owned())),
        line("Thời gian", "Time", wanted_words(order, language)),
        line("Người nhận", "Recipient", order.name.clone()),
        line("Điện thoại", "Phone", order.phone.as_ref().map(ToString::to_string)),
        line("Thanh toán", "Payment", order.pay_by.map(|way| way.words(language).to_owned())),
        line("Mã vận đơn", "Tracking code", order.tracking_code.clone()),
    ]
}
