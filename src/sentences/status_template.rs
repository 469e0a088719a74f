//! An order's status, as it is told after the reply window has closed.

use crate::domain::{BookedOrder, Language, Notification, Part, Template};

/// Meta keeps the wording that it approved under this name, so new wording needs a new name.
const NAME: &str = "shopbot_order_status";

pub fn status_by_template(order: &BookedOrder, language: Language) -> Notification {
    let values = vec![order.number.to_string(), order.stage_words(language).to_owned()];
    let (text, permit) = status_template(language).fill(values);
    let part = Part { text: text.clone(), late_permit: Some(permit), ..Part::default() };
    Notification { text, parts: vec![part] }
}

pub fn status_template(language: Language) -> Template {
    let (text, examples): (_, &[_]) = match language {
        Language::Vi => (
            "Cập nhật đơn hàng: đơn {{1}} của bạn {{2}}. Nếu cần hỏi thêm, bạn cứ nhắn tại đây.",
            &["SB1001", "đang giao"],
        ),
        Language::En => (
            "Order update: your order {{1}} is {{2}}. Reply here if you have a question.",
            &["SB1001", "out for delivery"],
        ),
    };
    Template { name: NAME, language, text, examples }
}
