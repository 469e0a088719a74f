//! News of an order, for its customer.

use super::order_lines::{differences, order_lines, order_name, purpose, total, wanted_words};
use crate::domain::{BookedOrder, Change, Item, Language, OrderChange, OrderDetails};

/// Says which stage the order is at.
pub fn moved(order: &BookedOrder, language: Language) -> String {
    let (number, stage) = (&order.number, order.stage_words(language));
    language
        .pick(format!("Đơn {number} của bạn {stage}."), format!("Your order {number} is {stage}."))
}

pub fn accepted(order: &BookedOrder, language: Language) -> String {
    let (number, total) = (&order.number, order.total());
    let time = wanted_words(&order.details, language)
        .map(|time| format!(", {} {time}", language.pick("hẹn", "for")));
    let time = time.unwrap_or_default();
    language.pick(
        format!("Cửa hàng đã nhận đơn {number} của bạn, tổng {total}{time}. Cảm ơn bạn!"),
        format!("The shop has accepted your order {number}, {total} in all{time}. Thank you!"),
    )
}

/// Announces an order that staff entered. It is shown whole, since the customer did not confirm it.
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
    let (was, is) = (before.details.for_own_chat(), after.details.for_own_chat());
    let text = revision(after.number.as_str(), &was, &is, language);
    let text = text.map(|text| with_new_stage(text, before, after, language));
    text.or_else(|| (after.stage != before.stage).then(|| moved(after, language)))
}

/// Adds the order's stage to the news of a change that has moved it.
pub fn with_new_stage(
    text: String,
    before: &BookedOrder,
    after: &BookedOrder,
    language: Language,
) -> String {
    if after.stage == before.stage { text } else { format!("{text}\n{}", moved(after, language)) }
}

/// Tells the chat that asked that its revision is approved. `was` and `is` are the order as that chat may see
/// it, and are the same if staff had made the change already.
pub fn revision_approved(
    asked: &OrderChange,
    was: &OrderDetails,
    is: &OrderDetails,
    language: Language,
) -> String {
    revision(&asked.order_id, was, is, language).unwrap_or_else(|| {
        let (number, total) = (&asked.order_id, total(is, language));
        language.pick(
            format!("Đơn {number} đã đúng như bạn yêu cầu.\n{total}"),
            format!("Order {number} is now as you asked.\n{total}"),
        )
    })
}

/// Tells the chat that asked that its change is approved, with no more of the order than its summary showed.
pub fn change_approved(asked: &OrderChange, language: Language) -> String {
    let (order, items) = (order_name(asked, language), Item::labels(asked.change.items()));
    match asked.change {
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
    }
}

pub fn order_declined(order: &BookedOrder, reason: Option<&str>, language: Language) -> String {
    let (number, items) = (&order.number, Item::labels(&order.details.items));
    let sorry = language.pick(
        format!("Xin lỗi bạn, cửa hàng không thể nhận đơn {number} ({items})."),
        format!("Sorry, the shop has declined your order {number} ({items})."),
    );
    with_reason(sorry, reason, language)
}

/// Says that a change was declined. Adds the `order`'s stage, if the customer has been shown the order.
pub fn change_declined(
    asked: &OrderChange,
    order: Option<&BookedOrder>,
    reason: Option<&str>,
    language: Language,
) -> String {
    let purpose = purpose(asked, language);
    let sorry = language.pick(
        format!("Xin lỗi bạn, cửa hàng không thể thực hiện yêu cầu {purpose}."),
        format!("Sorry, the shop has declined your request to {purpose}."),
    );
    let standing =
        order.filter(|_| asked.was.is_some()).map(|order| format!("\n{}", moved(order, language)));
    with_reason(sorry, reason, language) + &standing.unwrap_or_default()
}

fn with_reason(sorry: String, reason: Option<&str>, language: Language) -> String {
    reason
        .map(|reason| format!("{sorry} {}{reason}", language.pick("Lý do: ", "")))
        .unwrap_or(sorry)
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
