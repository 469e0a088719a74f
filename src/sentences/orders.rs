//! What customers are told about requests and orders. Code writes all of it, so that no price is the model's.

use crate::domain::{
    Change, Dong, Item, Language, NewOrder, OrderChange, Request, Stage, audit::ProofKind,
};

/// What the customer is asked to confirm. It `replaces` an earlier order that staff have yet to approve.
pub fn summary(request: &Request, replaces: bool, language: Language) -> String {
    let mut lines = match request {
        Request::Order(order) => new_order(order, language),
        Request::Change(asked) => change(asked, language),
    };
    if replaces {
        lines.push(
            language
                .pick(
                    "Đơn này thay cho đơn trước của bạn đang chờ duyệt.",
                    "This replaces your earlier order that is waiting for approval.",
                )
                .to_owned(),
        );
    }
    lines.push(
        language
            .pick(
                "Bạn nhắn OK để xác nhận, hoặc HỦY để bỏ nhé.",
                "Reply OK to confirm, or CANCEL to drop it.",
            )
            .to_owned(),
    );
    lines.join("\n")
}

/// Follows any other reply while a request is open, so that a later "ok" is never a surprise order.
pub fn reminder(language: Language) -> &'static str {
    language.pick(
        "Yêu cầu ở trên chưa được gửi. Bạn nhắn OK để xác nhận, hoặc HỦY để bỏ nhé.",
        "Your request above has not been sent yet. Reply OK to confirm it, or CANCEL to drop it.",
    )
}

pub fn stage_words(stage: Stage, language: Language) -> &'static str {
    match stage {
        Stage::BeingMade => language.pick("đang chuẩn bị", "being made"),
        Stage::OutForDelivery => language.pick("đang giao", "out for delivery"),
        Stage::Delivered => language.pick("đã giao", "delivered"),
        Stage::Cancelled => language.pick("đã hủy", "cancelled"),
    }
}

pub fn moved(number: &str, stage: Stage, language: Language) -> String {
    let stage = stage_words(stage, language);
    language
        .pick(format!("Đơn {number} của bạn {stage}."), format!("Your order {number} is {stage}."))
}

pub fn order_approved(number: &str, total: Dong, language: Language) -> String {
    language.pick(
        format!("Cửa hàng đã nhận đơn {number} của bạn, tổng {total}. Cảm ơn bạn!"),
        format!("The shop has accepted your order {number}, {total} in all. Thank you!"),
    )
}

pub fn change_approved(asked: &OrderChange, language: Language) -> String {
    let (order, items) = (order_name(asked, language), Item::labels(asked.change.items()));
    match asked.change {
        Change::Add(_) => language.pick(
            format!("Cửa hàng đã thêm {items} vào {order}."),
            format!("The shop has added {items} to {order}."),
        ),
        Change::Cancel => language
            .pick(format!("Cửa hàng đã hủy {order}."), format!("The shop has cancelled {order}.")),
        Change::Other(_) => language.pick(
            format!("Cửa hàng đã đồng ý thay đổi {order}."),
            format!("The shop has agreed to the change to {order}."),
        ),
    }
}

pub fn declined(reason: Option<&str>, language: Language) -> String {
    let sorry = language.pick(
        "Xin lỗi bạn, cửa hàng không thể nhận yêu cầu này.",
        "Sorry, the shop has declined your request.",
    );
    reason.map_or(sorry.to_owned(), |reason| format!("{sorry} {reason}"))
}

fn new_order(order: &NewOrder, language: Language) -> Vec<String> {
    let labelled =
        |vi, en, value: &dyn ToString| format!("{}: {}", language.pick(vi, en), value.to_string());
    let mut lines = vec![language.pick("Đơn của bạn:", "Your order:").to_owned()];
    lines.extend(order.items.iter().map(item));
    let fee = match order.delivery_fee {
        Some(Dong(0)) => language.pick("miễn phí", "free").to_owned(),
        Some(fee) => fee.to_string(),
        None => language.pick("chưa tính, nếu có", "not included, if any").to_owned(),
    };
    lines.extend(order.address.is_some().then(|| labelled("Phí giao", "Delivery", &fee)));
    lines.push(labelled("Tổng", "Total", &order.total()));
    lines.push(match &order.address {
        Some(address) => labelled("Giao tới", "Deliver to", address),
        None => language.pick("Bạn tới lấy tại cửa hàng", "Pick-up at the shop").to_owned(),
    });
    lines.extend(order.when.iter().map(|when| labelled("Thời gian", "Time", when)));
    lines.extend(order.phone.iter().map(|phone| labelled("Điện thoại", "Phone", phone)));
    lines
}

fn change(asked: &OrderChange, language: Language) -> Vec<String> {
    let order = order_name(asked, language);
    match &asked.change {
        Change::Add(items) => {
            let head = format!("{} {order}:", language.pick("Thêm vào", "Add to"));
            let total =
                format!("{}: {}", language.pick("Tiền thêm", "Extra to pay"), Item::sum(items));
            [head].into_iter().chain(items.iter().map(item)).chain([total]).collect()
        }
        Change::Cancel => {
            vec![format!("{} {order}.", language.pick("Yêu cầu hủy", "A request to cancel"))]
        }
        Change::Other(words) => {
            vec![format!("{} {order}: {words}", language.pick("Thay đổi", "Change to"))]
        }
    }
}

fn item(item: &Item) -> String {
    let note = item.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
    format!("• {}{note}: {}", item.label(), item.total())
}

/// With the number, a phone would prove the whole order, so a phone alone never learns it.
fn order_name(asked: &OrderChange, language: Language) -> String {
    match asked.proof {
        ProofKind::PhoneOnly => {
            language.pick("đơn gần nhất của bạn", "your latest order").to_owned()
        }
        _ => format!("{} {}", language.pick("đơn", "order"), asked.order_id),
    }
}
