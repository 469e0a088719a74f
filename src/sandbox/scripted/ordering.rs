//! Placing, repeating, changing and cancelling an order, in the words of the demo's suggestions.

use serde::Serialize;
use serde_json::json;

use super::{
    menu::Dish,
    orders,
    request::Turn,
    script::{Phrase, REQUEST_CHANGE, REQUEST_ORDER, Step, hand_over},
    slip::{self, Slip, Wanted},
};
use crate::{
    access::LATEST,
    domain::{
        Language,
        text::{fold_words, has_any_phrase},
    },
    tools::{GetOrder, Tool},
};

const ADDS: &[&str] = &["add", "them"];
const MOVES: &[&str] = &["address to", "dia chi thanh", "dia chi sang"];
const CANCELS: &[&str] = &["cancel", "huy don"];
const THE_USUAL: &[&str] = &["the usual", "my usual", "nhu cu"];
/// Each is a whole message.
const YES: &[&str] = &["ok", "yes", "da", "chot"];
#[rustfmt::skip]
const ABOUT_ORDERING: &[&str] = &["to order", "can i order", "place an order", "can i get", "add", "change", "remove", "muon dat", "dat mon", "minh dat", "em dat", "them mon", "doi mon", "doi don", "doi dia chi"];
const ASKS_A_PRICE: &[&str] = &["how much", "price", "cost", "bao nhieu", "gia"];

/// `{}` stands for an item of the menu.
const ONLY_A_SCRIPT: Phrase = Phrase(
    "Mình là mô hình kịch bản nên chỉ hiểu vài mẫu câu đặt món. Bạn thử \"2 {}, 45 Lê Lợi, 0901000003\", \
     rồi \"thêm 1 {}\", \"đổi địa chỉ thành 12 Nguyễn Huệ\", \"hủy đơn\" hoặc \"như cũ\" nhé.",
    "I am a scripted model, and know only a few ways to order. Try \"2 {}, 45 Le Loi, 0901000003\", \
     then \"add 1 {}\", \"change the address to 12 Nguyen Hue\", \"cancel my order\" or \"the usual\".",
);
const NO_USUAL: Phrase = Phrase(
    "Bạn chưa đặt đơn nào qua mình nên chưa có đơn để đặt lại. Bạn đặt một đơn trước nhé.",
    "You have not ordered through me yet, so there is nothing to repeat. Place an order first.",
);
const NOT_PLACED: Phrase = Phrase(
    "Bạn chưa xác nhận nên đơn đó chưa được đặt, không cần hủy ạ.",
    "You have not confirmed that order, so it is not placed and there is nothing to cancel.",
);
const ASK_PROOF: Phrase = Phrase(
    "Để đổi hoặc hủy đơn, bạn nhắn lại kèm mã đơn và số điện thoại đặt hàng nhé.",
    "To change or cancel an order, ask again with its number and the phone it was placed with.",
);
const FOR_STAFF: Phrase = Phrase(
    "Khách muốn đặt, đổi hoặc hủy đơn.",
    "The customer wants to place, change or cancel an order.",
);

/// Words of a tool's error, and what the customer is told of it. `{}` stands for what precedes those words.
#[rustfmt::skip]
const REFUSALS: [(&str, Phrase); 7] = [
    ("is sold out", Phrase("Xin lỗi bạn, món {} đã hết.", "Sorry, {} is sold out.")),
    ("A quantity is", Phrase("Xin lỗi bạn, quán không nhận số lượng này qua tin nhắn.", "Sorry, I can't take that quantity in the chat.")),
    ("The shop is closed", Phrase("Xin lỗi bạn, quán đang đóng cửa.", "Sorry, the shop is closed just now.")),
    ("has left the shop", Phrase("Xin lỗi bạn, đơn đã rời quán hoặc đã đóng nên không đổi được nữa.", "Sorry, that order has left the shop or is closed, so it can't be changed.")),
    ("already like that", Phrase("Dạ, đơn của bạn đã như vậy rồi ạ.", "Your order is already like that.")),
    ("have yet to decide", Phrase("Bạn chờ quán duyệt các yêu cầu trước đã nhé.", "Please wait until staff have decided your earlier requests.")),
    ("With only a phone", ASK_PROOF),
];

enum Wish {
    Order(Slip),
    TheUsual,
    Change(Change),
    /// It is about ordering, in words that the script does not know.
    Unclear,
}

/// The input of `request_order_change`, but for the order's id.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Change {
    AddItems(Vec<Wanted>),
    Address(String),
    Cancel(bool),
}

/// `None` if the message is not about placing or changing an order.
pub fn next_step(turn: &Turn, menu: &[Dish], language: Language) -> Option<Step> {
    let draft = turn.draft().and_then(|lines| Slip::from_lines(lines, menu));
    // A yes that comes too late to confirm a summary gets that summary again.
    let is_late_yes = turn.has_summary() && YES.contains(&&*fold_words(&turn.question));
    let (wish, draft) = match draft {
        Some(draft) if is_late_yes => (Wish::Order(draft), None),
        None if is_late_yes => (turn.newest_first().find_map(|text| wish_in(text, menu))?, None),
        draft => (wish_in(&turn.question, menu)?, draft),
    };
    // A request that succeeds ends the turn, so one that the script gets to see has failed.
    let mut requests = turn.calls_of(REQUEST_ORDER).chain(turn.calls_of(REQUEST_CHANGE));
    if let Some(error) = requests.find_map(|call| call.result.as_ref().err()) {
        return Some(explain(error, turn, language));
    }
    if !turn.can_call(REQUEST_ORDER) {
        return Some(hand_over(turn, language, FOR_STAFF));
    }
    Some(match wish {
        Wish::Order(slip) => place(&slip),
        Wish::TheUsual => repeat(turn, menu, language),
        Wish::Change(asked) => change(turn, asked, draft, language),
        Wish::Unclear => Step::Say(ONLY_A_SCRIPT.of(language).replace("{}", menu.first()?.name)),
    })
}

fn wish_in(message: &str, menu: &[Dish]) -> Option<Wish> {
    let words = fold_words(message);
    let says = |phrases| has_any_phrase(&words, phrases);
    let added = slip::text_after(message, ADDS).and_then(|rest| slip::items_in(&rest, menu));
    if let Some(mut items) = added {
        // What follows an added item, such as "to my order", is no note.
        items.iter_mut().for_each(|item| item.note = None);
        Some(Wish::Change(Change::AddItems(items)))
    } else if let Some(address) = slip::text_after(message, MOVES) {
        Some(Wish::Change(Change::Address(address)))
    } else if says(CANCELS) {
        Some(Wish::Change(Change::Cancel(true)))
    } else if says(THE_USUAL) {
        Some(Wish::TheUsual)
    } else if let Some(slip) = Slip::from_message(message, menu) {
        Some(Wish::Order(slip))
    } else {
        let has_a_quantity = slip::item(message, menu).is_some()
            || words.split_once(' ').is_some_and(|(first, _)| matches!(first.parse(), Ok(1..=9)));
        let is_about_ordering = says(ABOUT_ORDERING) || has_a_quantity;
        (is_about_ordering && !says(ASKS_A_PRICE)).then_some(Wish::Unclear)
    }
}

fn place(slip: &Slip) -> Step {
    Step::Call(vec![(REQUEST_ORDER, json!(slip))])
}

fn repeat(turn: &Turn, menu: &[Dish], language: Language) -> Step {
    let Some(latest) = turn.calls_of(GetOrder::NAME).find(|call| call.input["order_id"] == LATEST)
    else {
        return Step::Call(vec![orders::get(LATEST)]);
    };
    let details = latest.result.as_ref().ok().and_then(|order| order["details"].as_str());
    match details.and_then(|lines| Slip::from_lines(lines, menu)) {
        Some(slip) => place(&slip),
        None => NO_USUAL.say(language),
    }
}

/// Changes the order that the message names, or else the draft, the chat's newest open order or its latest.
fn change(turn: &Turn, asked: Change, draft: Option<Slip>, language: Language) -> Step {
    let names_none = !orders::is_named_in(&turn.question);
    let open = turn.newest_open_order().filter(|_| names_none);
    match (draft.filter(|_| names_none), &asked) {
        (Some(draft), Change::AddItems(added)) => {
            return place(&Slip { items: [&draft.items[..], added].concat(), ..draft });
        }
        (Some(draft), Change::Address(address)) => {
            return place(&Slip { address: Some(address.clone()), ..draft });
        }
        (Some(_), Change::Cancel(_)) if open.is_none() => return NOT_PLACED.say(language),
        _ => {}
    }
    if open.is_none() {
        if orders::cannot_check(turn) {
            return hand_over(turn, language, FOR_STAFF);
        }
        let lookups = orders::lookups(turn);
        if !lookups.is_empty() {
            return Step::Call(lookups);
        }
    }
    let Some(id) = open.or_else(|| orders::found(turn).pop()?["order_id"].as_str()) else {
        return ASK_PROOF.say(language);
    };
    let mut input = json!(asked);
    input["order_id"] = id.into();
    Step::Call(vec![(REQUEST_CHANGE, input)])
}

/// Tells the customer why a request failed, or leaves that to staff.
fn explain(error: &str, turn: &Turn, language: Language) -> Step {
    let known = REFUSALS.iter().find_map(|(sign, told)| {
        let (item, _) = error.split_once(sign)?;
        Some(told.of(language).replace("{}", item.trim()))
    });
    known.map_or_else(|| hand_over(turn, language, FOR_STAFF), Step::Say)
}
