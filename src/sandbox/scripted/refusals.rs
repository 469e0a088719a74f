//! Telling the customer why an ordering tool refused.

use super::script::Phrase;
use crate::domain::Language;

pub const ASK_PROOF: Phrase = Phrase(
    "Để đổi hoặc hủy đơn, bạn nhắn lại kèm mã đơn và số điện thoại đặt hàng nhé.",
    "To change or cancel an order, ask again with its number and the phone it was placed with.",
);

/// Words of a tool's error, and what the customer is told of it. `{item}` is what precedes those words.
#[rustfmt::skip]
const REFUSALS: [(&str, Phrase); 10] = [
    ("needs one of these as its variant: {detail}. Ask", Phrase("Dạ, bạn lấy {item} size nào ạ: {detail}?", "Which size of {item} would you like: {detail}?")),
    ("has no sizes", Phrase("Dạ, món {item} chỉ có một size. Bạn nhắn lại đơn không kèm size nhé.", "Sorry, {item} comes in one size. Please order it again without a size.")),
    ("has only {detail} left", Phrase("Xin lỗi bạn, món {item} chỉ còn {detail}.", "Sorry, {item} has only {detail} left.")),
    ("is sold out", Phrase("Xin lỗi bạn, món {item} đã hết.", "Sorry, {item} is sold out.")),
    ("A quantity is", Phrase("Xin lỗi bạn, quán không nhận số lượng này qua tin nhắn.", "Sorry, I can't take that quantity in the chat.")),
    ("The shop is closed", Phrase("Xin lỗi bạn, quán đang đóng cửa.", "Sorry, the shop is closed just now.")),
    ("has left the shop", Phrase("Xin lỗi bạn, đơn đã rời quán hoặc đã đóng nên không đổi được nữa.", "Sorry, that order has left the shop or is closed, so it can't be changed.")),
    ("already like that", Phrase("Dạ, đơn của bạn đã như vậy rồi ạ.", "Your order is already like that.")),
    ("have yet to decide", Phrase("Bạn chờ quán duyệt các yêu cầu trước đã nhé.", "Please wait until staff have decided your earlier requests.")),
    ("With only a phone", ASK_PROOF),
];

/// `None` for an error that the script has no words for.
pub fn explain(error: &str, language: Language) -> Option<String> {
    REFUSALS.iter().find_map(|(sign, told)| {
        let (opening, closing) = sign.split_once("{detail}").unwrap_or((sign, ""));
        let (item, rest) = error.split_once(opening)?;
        let detail = rest.split_once(closing)?.0.replace("; ", ", ");
        Some(told.of(language).replace("{item}", item.trim()).replace("{detail}", &detail))
    })
}
