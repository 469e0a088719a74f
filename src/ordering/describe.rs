//! A request in a few words, for staff.

use crate::domain::{Change, Item, Language, OrderChange, Request};

/// What kind of request it is, for staff.
pub fn title(request: &Request, language: Language) -> String {
    let Request::Change(OrderChange { order_id, change, .. }) = request else {
        return language.pick("Đơn mới", "New order").to_owned();
    };
    let kind = match change {
        Change::Add(_) => language.pick("Thêm vào đơn", "Add to order"),
        Change::Cancel => language.pick("Hủy đơn", "Cancel order"),
        Change::Other(_) => language.pick("Thay đổi đơn", "Change order"),
    };
    format!("{kind} {order_id}")
}

/// One line for staff, without the customer's words.
pub fn describe(request: &Request, language: Language) -> String {
    let title = title(request, language);
    match request.items() {
        [] => title,
        items => format!("{title}: {} = {}", Item::labels(items), request.total()),
    }
}
