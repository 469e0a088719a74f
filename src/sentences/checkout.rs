//! What a customer is told when they answer a summary. Each reply names the outcome.

use super::order_lines::{order_name, purpose, time_words};
use crate::domain::{BookedOrder, ChatOrders, Item, Language, OrderChange, Refusal, Request};

pub fn placed(order: &BookedOrder, language: Language) -> String {
    let (number, total) = (&order.number, order.total());
    language.pick(
        format!("Cảm ơn bạn! Đơn {number}, tổng {total}, đã được đặt. Mình sẽ báo ngay khi cửa hàng nhận đơn."),
        format!("Thank you! Your order {number}, {total} in all, is placed. I'll tell you as soon as our staff accept it."),
    )
}

pub fn request_sent(asked: &OrderChange, language: Language) -> String {
    let purpose = purpose(asked, language);
    language.pick(
        format!("Mình đã gửi yêu cầu {purpose} cho nhân viên duyệt, và sẽ báo bạn ngay khi có kết quả."),
        format!("I've sent your request to {purpose} to our staff, and will tell you as soon as they decide."),
    )
}

pub fn request_withdrawn(asked: &OrderChange, language: Language) -> String {
    let purpose = purpose(asked, language);
    language.pick(
        format!("Dạ, mình đã rút lại yêu cầu {purpose}."),
        format!("All right, I've withdrawn your request to {purpose}."),
    )
}

pub fn already_decided(language: Language) -> String {
    let text = language.pick(
        "Nhân viên đã xử lý yêu cầu đó rồi ạ.",
        "Our staff have already decided that request.",
    );
    text.to_owned()
}

pub fn draft_dropped(request: &Request, chat: &ChatOrders, language: Language) -> String {
    match request {
        Request::Order(_) => {
            let text = language.pick(
                "Dạ, mình không đặt đơn này nữa.",
                "All right, I've dropped that summary, and it is not ordered.",
            );
            text.to_owned()
        }
        Request::Change(asked) => {
            let order = order_name(asked, language);
            language.pick(
                format!("Dạ, {order} vẫn giữ nguyên."),
                format!("All right, {order} stays as it is."),
            )
        }
        Request::Withdrawal { request, .. } if !chat.is_waiting(*request) => {
            already_decided(language)
        }
        Request::Withdrawal { .. } => language
            .pick("Dạ, yêu cầu vẫn giữ nguyên.", "All right, your request stands.")
            .to_owned(),
    }
}

pub fn old_button(language: Language) -> String {
    let text = language.pick(
        "Nút đó đã được dùng hoặc không còn hiệu lực, nên lần bấm này không thay đổi gì. Bạn cần gì cứ nhắn mình nhé.",
        "That button has been used or is out of date, so this tap changed nothing. Write to me if you need anything.",
    );
    text.to_owned()
}

pub fn summary_expired(language: Language) -> String {
    let text = language.pick(
        "Bản tóm tắt đó đã quá 30 phút, nên bạn xem lại và xác nhận lần nữa giúp mình nhé.",
        "That summary is over 30 minutes old, so please check it and confirm once more.",
    );
    text.to_owned()
}

pub fn price_changed(language: Language) -> String {
    let text = language.pick(
        "Xin lỗi bạn, giá vừa thay đổi nên mình chưa gửi đi. Bạn xem lại tổng mới giúp mình nhé.",
        "Sorry, the price has just changed, so nothing has been sent. Please check the new total.",
    );
    text.to_owned()
}

pub fn promotion_lapsed(code: &str, language: Language) -> String {
    language.pick(
        format!("Xin lỗi bạn, mã {code} đã được dùng hoặc không còn áp dụng, nên mình chưa đặt hay đổi gì."),
        format!("Sorry, the code {code} has been used or no longer applies, so nothing was ordered or changed."),
    )
}

/// Why a summary that was right when it was written cannot be confirmed now.
pub fn refused(refusal: &Refusal, language: Language) -> String {
    let fixed = |vi: &str, en: &str| language.pick(vi, en).to_owned();
    let why = match refusal {
        Refusal::OutOfStock { name, left: 0 }
        | Refusal::NotOnMenu { asked: name, .. }
        | Refusal::UnknownOption { asked: name, .. } => {
            language.pick(format!("món {name} vừa hết"), format!("{name} has just sold out"))
        }
        Refusal::OutOfStock { name, left } => language.pick(
            format!("món {name} chỉ còn {left}"),
            format!("we have only {left} of {name} left"),
        ),
        Refusal::VariantNeeded { product, .. } | Refusal::OptionCount { product, .. } => language
            .pick(
                format!("món {product} vừa thay đổi"),
                format!("the choices for {product} have just changed"),
            ),
        Refusal::Closed { opens_at } => {
            let opens = opens_at.map(|time| time_words(time, language)).map(|time| {
                language.pick(format!(" (mở lại lúc {time})"), format!(" (it opens at {time})"))
            });
            fixed("giờ đó cửa hàng đóng cửa", "the shop is closed at that time")
                + &opens.unwrap_or_default()
        }
        Refusal::TimeHasPassed => {
            fixed("giờ bạn chọn đã qua", "the time that you chose has passed")
        }
        Refusal::LeftTheShop => fixed(
            "đơn đã rời cửa hàng hoặc đã kết thúc",
            "the order has left the shop or is finished",
        ),
        Refusal::OrderChanged | Refusal::NothingToChange => {
            fixed("đơn vừa được cập nhật", "the order has just been updated")
        }
        _ => {
            fixed("hiện cửa hàng không thể nhận yêu cầu này", "the shop cannot take this just now")
        }
    };
    language.pick(
        format!(
            "Xin lỗi bạn, {why}, nên mình chưa đặt hay đổi gì. Bạn muốn thế nào cứ nhắn mình nhé."
        ),
        format!(
            "Sorry, {why}, so nothing was ordered or changed. Tell me what you would like instead."
        ),
    )
}

/// What still stands in this chat: a line for each open order and each waiting request.
pub fn standing(chat: &ChatOrders, language: Language) -> Vec<String> {
    let order = |order: &BookedOrder| {
        let (number, total, items) =
            (&order.number, order.total(), Item::labels(&order.details.items));
        let stage = order.stage_words(language);
        language.pick(
            format!("Đơn {number} của bạn ({items}, tổng {total}) vẫn {stage}."),
            format!("Your order {number} ({items}, {total} in all) stands, and is {stage}."),
        )
    };
    let request = |(_, asked)| {
        let purpose = purpose(asked, language);
        language.pick(
            format!("Yêu cầu {purpose} vẫn đang chờ nhân viên duyệt."),
            format!("Your request to {purpose} still waits for our staff."),
        )
    };
    chat.open.iter().map(order).chain(chat.waiting_changes().map(request)).collect()
}
