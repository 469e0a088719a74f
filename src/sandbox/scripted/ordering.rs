//! Taking an order, adding to one, and cancelling one.

use serde_json::{Value, json};

use super::{
    language::detect,
    menu::Dish,
    orders,
    request::{Exchange, Turn},
    script::{Phrase, Step, hand_over},
    slip::{Slip, as_address},
};
use crate::domain::{
    Language, Mentions,
    text::{fold_words, has_any_phrase},
};

const REQUEST_ORDER: &str = "request_order";
const REQUEST_CHANGE: &str = "request_order_change";

#[rustfmt::skip]
const WANTS_TO_ORDER: &[&str] = &["to order", "can i order", "place an order", "muon dat", "dat mon", "cho minh dat", "cho em dat"];
#[rustfmt::skip]
const WANTS: &[&str] = &["i want", "d like", "would like", "can i get", "can i have", "cho minh", "cho em", "cho toi", "cho anh", "cho chi", "lay", "dat"];
const ONLY_ASKS: &[&str] = &["how much", "price", "cost", "bao nhieu", "gia", "hoi", "ask"];
const CANCELS: &[&str] = &["cancel", "huy don", "muon huy", "huy giup"];

const ASK_ITEMS: Phrase = Phrase("Bạn muốn dùng món nào ạ?", "What would you like to order?");
const ASK_PHONE: Phrase =
    Phrase("Bạn cho mình xin số điện thoại nhé.", "What is your phone number?");
const ASK_ADDRESS: Phrase = Phrase(
    "Quán giao tới địa chỉ nào, hay bạn tới lấy ạ?",
    "Where should we deliver, or will you pick it up?",
);
const ASK_PROOF: Phrase = Phrase(
    "Để đổi hoặc hủy đơn, bạn cho mình xin mã đơn và số điện thoại đặt hàng nhé.",
    "To change or cancel it, I need the order number and the phone it was placed with.",
);
const CHECK_ORDER: Phrase =
    Phrase("Dạ, bạn xem lại đơn giúp mình nhé.", "Please check your order below.");
const CHECK_CHANGE: Phrase = Phrase(
    "Dạ, đơn chưa rời quán. Bạn xem lại yêu cầu giúp mình nhé.",
    "The order has not left yet. Please check the request below.",
);
const FOR_STAFF: Phrase = Phrase(
    "Khách muốn đặt, đổi hoặc hủy đơn.",
    "The customer wants to place, change or cancel an order.",
);

/// Words of a tool's error, and what the customer is told of it.
#[rustfmt::skip]
const REFUSALS: [(&str, Phrase); 6] = [
    ("is not on the menu", Phrase("Xin lỗi bạn, quán không có món {}.", "Sorry, {} is not on the menu.")),
    ("is sold out", Phrase("Xin lỗi bạn, món {} đã hết.", "Sorry, {} is sold out.")),
    ("A quantity is", Phrase("Xin lỗi bạn, quán không nhận số lượng này qua tin nhắn.", "Sorry, I can't take that quantity in the chat.")),
    ("has left the shop", Phrase("Xin lỗi bạn, đơn đã rời quán hoặc đã đóng nên không đổi được nữa.", "Sorry, that order has left the shop or is closed, so it can't be changed.")),
    ("have yet to decide", Phrase("Bạn chờ quán duyệt các yêu cầu trước đã nhé.", "Please wait until staff have decided your earlier requests.")),
    ("With only a phone", ASK_PROOF),
];

/// `None` if the message is not about placing or changing an order.
pub fn next_step(turn: &Turn, menu: &[Dish], language: Language) -> Option<Step> {
    let (words, slip) = (fold_words(&turn.question), Slip::read(&turn.question, menu));
    let names_an_order = !Mentions::in_text(&turn.question).marked.is_empty();
    let under_way = turn.answered_with(&[ASK_ITEMS, ASK_PHONE, ASK_ADDRESS, CHECK_ORDER]);
    if let Some(first) =
        under_way.first().filter(|_| !names_an_order && !orders::is_asked_about(&words))
        && let Some(slip) = continued(under_way, &turn.question, menu)
    {
        return Some(place(turn, slip, detect(&first.question).unwrap_or(language)));
    }
    let awaits_proof = turn.answered_with(&[ASK_PROOF]).iter().rev();
    let earlier = awaits_proof
        .filter(|_| orders::is_named_in(&turn.question))
        .map(|exchange| &exchange.question);
    if let Some(asked) =
        [&turn.question].into_iter().chain(earlier).find_map(|text| change_in(text, menu))
    {
        return Some(change(turn, asked, language));
    }
    let says = |phrases| has_any_phrase(&words, phrases);
    let is_complete = slip.phone.is_some() && (slip.address.is_some() || slip.pick_up);
    let is_wanted = says(WANTS)
        && slip.items.iter().any(|item| menu.iter().any(|dish| dish.name == item.name))
        || slip.counted && !turn.question.contains('?');
    let is_order = is_complete && !slip.items.is_empty()
        || !says(ONLY_ASKS) && (is_wanted || says(WANTS_TO_ORDER));
    (is_order && !names_an_order).then(|| place(turn, slip, language))
}

/// The order so far, if `message` adds anything to it.
fn continued(under_way: &[Exchange], message: &str, menu: &[Dish]) -> Option<Slip> {
    let read = |message: &str, after: Option<&Exchange>| {
        let slip = Slip::read(message, menu);
        let was_asked = after.is_some_and(|exchange| ASK_ADDRESS.is_in(&exchange.answer));
        match as_address(message)
            .filter(|_| was_asked && !slip.counted && !slip.pick_up && slip.address.is_none())
        {
            Some(address) => Slip { address: Some(address), items: Vec::new(), ..slip },
            None => slip,
        }
    };
    let latest = read(message, under_way.last());
    if latest.is_blank()
        || latest.address.is_none() && has_any_phrase(&fold_words(message), ONLY_ASKS)
    {
        return None;
    }
    let before = [None].into_iter().chain(under_way.iter().map(Some));
    let earlier =
        under_way.iter().zip(before).map(|(exchange, before)| read(&exchange.question, before));
    earlier.chain([latest]).reduce(Slip::amend)
}

fn place(turn: &Turn, slip: Slip, language: Language) -> Step {
    if let Some(call) = turn.calls_of(REQUEST_ORDER).next() {
        return match &call.result {
            Ok(_) => Step::Say(CHECK_ORDER.of(language).to_owned()),
            Err(error) if error.contains("not a phone") => {
                Step::Say(ASK_PHONE.of(language).to_owned())
            }
            Err(error) => match refusal(error, language) {
                Some(sorry) if error.contains("decide") => Step::Say(sorry),
                Some(sorry) => Step::Say(format!("{sorry} {}", ASK_ITEMS.of(language))),
                None => hand_over(turn, language, FOR_STAFF),
            },
        };
    }
    if !turn.can_call(REQUEST_ORDER) {
        return hand_over(turn, language, FOR_STAFF);
    }
    if slip.items.is_empty() {
        return Step::Say(ASK_ITEMS.of(language).to_owned());
    }
    let missing =
        [(ASK_ADDRESS, slip.address.is_none() && !slip.pick_up), (ASK_PHONE, slip.phone.is_none())];
    let questions: Vec<_> =
        missing.iter().filter(|(_, missing)| *missing).map(|(ask, _)| ask.of(language)).collect();
    if !questions.is_empty() {
        return Step::Say(questions.join(" "));
    }
    let mut input = json!({"items": slip.items, "phone": slip.phone});
    if let Some(address) = slip.address.filter(|_| !slip.pick_up) {
        input["address"] = address.into();
    }
    if let Some(when) = slip.when {
        input["when"] = when.into();
    }
    Step::Call(vec![(REQUEST_ORDER, input)])
}

/// The tool's input, but for the order's id.
fn change_in(message: &str, menu: &[Dish]) -> Option<Value> {
    let slip = Slip::read(message, menu);
    if slip.adds && !slip.items.is_empty() {
        return Some(json!({"add_items": slip.items}));
    }
    has_any_phrase(&fold_words(message), CANCELS).then(|| json!({"cancel": true}))
}

fn change(turn: &Turn, mut input: Value, language: Language) -> Step {
    if let Some(call) = turn.calls_of(REQUEST_CHANGE).next() {
        return match &call.result {
            Ok(_) => Step::Say(CHECK_CHANGE.of(language).to_owned()),
            Err(error) => refusal(error, language)
                .map_or_else(|| hand_over(turn, language, FOR_STAFF), Step::Say),
        };
    }
    if !turn.can_call(REQUEST_CHANGE) || orders::cannot_check(turn) {
        return hand_over(turn, language, FOR_STAFF);
    }
    let lookups = orders::lookups(turn);
    if !lookups.is_empty() {
        return Step::Call(lookups);
    }
    let Some(order) = orders::found(turn).pop() else {
        return Step::Say(ASK_PROOF.of(language).to_owned());
    };
    input["order_id"] = order["order_id"].clone();
    Step::Call(vec![(REQUEST_CHANGE, input)])
}

/// An error about an item starts with its name.
fn refusal(error: &str, language: Language) -> Option<String> {
    REFUSALS.iter().find_map(|(sign, told)| {
        let (item, _) = error.split_once(sign)?;
        Some(told.of(language).replace("{}", item.trim()))
    })
}
