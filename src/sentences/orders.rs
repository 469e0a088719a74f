//! News of an order, for its customer.

use super::order_lines::{differences, order_lines, order_name, purpose, total};
use crate::domain::{BookedOrder, Change, Item, Language, OrderChange, OrderDetails, Stage};

/// That the order has reached the stage that it is at.
pub fn moved(order: &BookedOrder, language: Language) -> String {
    let (number, stage) = (&order.number, order.stage.words(order.details.is_pick_up(), language));
    language
        .pick(format!("Đơn {number} của bạn {stage}."), format!("Your order {number} is {stage}."))
}

pub fn accepted(order: &BookedOrder, language: Language) -> String {
    let (number, total) = (&order.number, order.total());
    language.pick(
        format!("Cửa hàng đã nhận đơn {number} của bạn, tổng {total}. Cảm ơn bạn!"),
        format!("The shop has accepted your order {number}, {total} in all. Thank you!"),
    )
}

/// An order that the customer did not confirm themselves, so they are shown all of it.
pub fn entered(order: &BookedOrder, language: Language) -> String {
    let number = &order.number;
    let heading = language.pick(
        format!("Cửa hàng đã lên đơn {number} cho bạn:"),
        format!("The shop has entered your order {number}:"),
    );
    [vec![heading], order_lines(&order.details.for_own_chat(), language)].concat().join("\n")
}

/// What has changed in an order, for its own chat. `None` if that is nothing they can see.
pub fn changed(before: &BookedOrder, after: &BookedOrder, language: Language) -> Option<String> {
    if after.stage == Stage::Cancelled && before.stage != Stage::Cancelled {
        return Some(moved(after, language));
    }
    let (was, is) = (before.details.for_own_chat(), after.details.for_own_chat());
    let text = revision(after.number.as_str(), &was, &is, language)?;
    Some(with_new_stage(text, before, after, language))
}

/// Adds the stage to the news of a change, if that has moved an order which is still open.
pub fn with_new_stage(
    text: String,
    before: &BookedOrder,
    after: &BookedOrder,
    language: Language,
) -> String {
    match after.stage != before.stage && after.stage.is_open() {
        true => format!("{text}\n{}", moved(after, language)),
        false => text,
    }
}

/// For the chat that asked. It says no more of the order than their summary did.
pub fn change_approved(asked: &OrderChange, language: Language) -> String {
    let revised =
        asked.revision().and_then(|(was, is)| revision(&asked.order_id, was, is, language));
    let (order, items) = (order_name(asked, language), Item::labels(asked.change.items()));
    revised.unwrap_or_else(|| match asked.change {
        Change::Add(_) => language.pick(
            format!("Cửa hàng đã thêm {items} vào {order}."),
            format!("The shop has added {items} to {order}."),
        ),
        Change::Cancel => language
            .pick(format!("Cửa hàng đã hủy {order}."), format!("The shop has cancelled {order}.")),
        Change::Other(_) => {
            let purpose = purpose(asked, language);
            language.pick(
                format!("Cửa hàng đã đồng ý {purpose}."),
                format!("The shop has agreed to {purpose}."),
            )
        }
    })
}

/// For a change that the order already has. Listing what it adds would read as adding that once more.
pub fn change_already_made(asked: &OrderChange, language: Language) -> String {
    let order = order_name(asked, language);
    language.pick(
        format!("Cửa hàng đã làm như bạn yêu cầu với {order}, nên không có gì thay đổi thêm."),
        format!(
            "The shop has already done as you asked with {order}, so nothing more has changed."
        ),
    )
}

pub fn order_declined(order: &BookedOrder, reason: Option<&str>, language: Language) -> String {
    let (number, items) = (&order.number, Item::labels(&order.details.items));
    let sorry = language.pick(
        format!("Xin lỗi bạn, cửa hàng không nhận được đơn {number} ({items})."),
        format!("Sorry, the shop has declined your order {number} ({items})."),
    );
    with_reason(sorry, reason)
}

pub fn change_declined(asked: &OrderChange, reason: Option<&str>, language: Language) -> String {
    let purpose = purpose(asked, language);
    let sorry = language.pick(
        format!("Xin lỗi bạn, cửa hàng không nhận được yêu cầu {purpose}."),
        format!("Sorry, the shop has declined your request to {purpose}."),
    );
    with_reason(sorry, reason)
}

fn with_reason(sorry: String, reason: Option<&str>) -> String {
    reason.map(|reason| format!("{sorry} {reason}")).unwrap_or(sorry)
}

fn revision(
    number: &str,
    was: &OrderDetails,
    is: &OrderDetails,
    language: Language,
) -> Option<String> {
    let differences = Some(differences(was, is, language)).filter(|lines| !lines.is_empty())?;
    let heading = language
        .pick(format!("Đơn {number} đã được đổi:"), format!("Order {number} has been changed:"));
    Some([vec![heading], differences, vec![total(is, language)]].concat().join("\n"))
}
