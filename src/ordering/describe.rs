//! A request in a few words, for staff.

use crate::domain::{Change, Item, Language, OrderChange, Request};

/// What kind of request it is.
pub fn title(request: &Request, language: Language) -> String {
    match request {
        Request::Order(_) => language.pick("Đơn mới", "New order").to_owned(),
        Request::Change(asked) => change_title(asked, language),
        Request::Withdrawal { of, .. } => {
            format!("{}: {}", language.pick("Rút yêu cầu", "Withdraw"), change_title(of, language))
        }
    }
}

/// One line, without the customer's words.
pub fn describe(request: &Request, language: Language) -> String {
    let title = title(request, language);
    match request.items() {
        [] => title,
        items => format!("{title}: {} = {}", Item::labels(items), request.total()),
    }
}

pub(super) fn change_title(
    OrderChange { order_id, change, .. }: &OrderChange,
    language: Language,
) -> String {
    let kind = match change {
        Change::Add(_) => language.pick("Thêm vào đơn", "Add to order"),
        Change::Cancel => language.pick("Hủy đơn", "Cancel order"),
        Change::Other(_) => language.pick("Thay đổi đơn", "Change order"),
    };
    format!("{kind} {order_id}")
}
