//! Placing, repeating, changing and cancelling an order, in the words of the demo's suggestions.

use serde::Serialize;
use serde_json::json;

use super::{
    items::{self, ItemInput},
    menu::Dish,
    order_input::{self, OrderInput},
    orders,
    refusals::{self, ASK_PROOF},
    request::Turn,
    script::{Phrase, REQUEST_CHANGE, REQUEST_ORDER, Step, hand_over},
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
const ABOUT_ORDERING: &[&str] = &["to order", "can i order", "place an order", "can i get", "ll take", "add", "change", "remove", "muon dat", "dat mon", "minh dat", "em dat", "them mon", "doi mon", "doi don", "doi dia chi"];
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
const FOR_STAFF: Phrase = Phrase(
    "Khách muốn đặt, đổi hoặc hủy đơn.",
    "The customer wants to place, change or cancel an order.",
);

enum Intent {
    Order(OrderInput),
    TheUsual,
    Change(Change),
    /// It is about ordering, in words that the script does not know.
    Unclear,
}

/// The input of `request_order_change`, but for the order's id.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Change {
    AddItems(Vec<ItemInput>),
    Address(String),
    Cancel(bool),
}

/// `None` if the message is not about placing or changing an order.
pub fn next_step(turn: &Turn, menu: &[Dish], language: Language) -> Option<Step> {
    let draft = turn.draft().and_then(|lines| OrderInput::from_lines(lines, menu));
    // A yes that comes too late to confirm a summary gets that summary again.
    let is_late_yes = turn.has_summary() && YES.contains(&&*fold_words(&turn.question));
    let messages: Vec<_> = turn.newest_first().collect();
    let intent_at = |age: usize| intent_of_newest(&messages[age..], menu);
    let (intent, draft) = match draft {
        Some(draft) if is_late_yes => (Intent::Order(draft), None),
        None if is_late_yes => ((1..messages.len()).find_map(intent_at)?, None),
        draft => (intent_at(0)?, draft),
    };
    // A request that succeeds ends the turn, so one that the script gets to see has failed.
    let mut requests = turn.calls_of(REQUEST_ORDER).chain(turn.calls_of(REQUEST_CHANGE));
    if let Some(error) = requests.find_map(|call| call.result.as_ref().err()) {
        let explained = refusals::explain(error, language).map(Step::Say);
        return explained.or_else(|| Some(hand_over(turn, language, FOR_STAFF)));
    }
    if !turn.can_call(REQUEST_ORDER) {
        return Some(hand_over(turn, language, FOR_STAFF));
    }
    Some(match intent {
        Intent::Order(order) => place(&order),
        Intent::TheUsual => repeat(turn, menu, language),
        Intent::Change(asked) => change(turn, asked, draft, language),
        Intent::Unclear => Step::Say(ONLY_A_SCRIPT.of(language).replace("{}", menu.first()?.name)),
    })
}

/// The intent of the first of `messages`, which are newest first. One that is only a size answers our asking for it,
/// so it completes the intent of the message before.
fn intent_of_newest(messages: &[&str], menu: &[Dish]) -> Option<Intent> {
    let sizes: Vec<_> =
        messages.iter().map_while(|text| items::only_a_variant(text, menu)).collect();
    let mut intent = intent_in(messages.get(sizes.len())?, menu)?;
    for size in sizes.iter().rev() {
        let (Intent::Order(OrderInput { items, .. }) | Intent::Change(Change::AddItems(items))) =
            &mut intent
        else {
            return None;
        };
        items::give_variant(items, size, menu)?;
    }
    Some(intent)
}

fn intent_in(message: &str, menu: &[Dish]) -> Option<Intent> {
    let words = fold_words(message);
    let says = |phrases| has_any_phrase(&words, phrases);
    let added = order_input::text_after(message, ADDS).and_then(|rest| items::all_in(&rest, menu));
    if let Some(mut items) = added {
        // What follows an added item, such as "to my order", is no note.
        items.iter_mut().for_each(|item| item.note = None);
        Some(Intent::Change(Change::AddItems(items)))
    } else if let Some(address) = order_input::text_after(message, MOVES) {
        Some(Intent::Change(Change::Address(address)))
    } else if says(CANCELS) {
        Some(Intent::Change(Change::Cancel(true)))
    } else if says(THE_USUAL) {
        Some(Intent::TheUsual)
    } else if let Some(order) = OrderInput::from_message(message, menu) {
        Some(Intent::Order(order))
    } else {
        let is_a_quantity = |word: &str| matches!(word.parse(), Ok(1..=9));
        let has_a_quantity = items::one_in(message, menu).is_some()
            || words.split_once(' ').is_some_and(|(first, _)| is_a_quantity(first))
            || words
                .split_once(" ly")
                .is_some_and(|(before, _)| before.rsplit(' ').next().is_some_and(is_a_quantity));
        let is_about_ordering = says(ABOUT_ORDERING) || has_a_quantity;
        (is_about_ordering && !says(ASKS_A_PRICE)).then_some(Intent::Unclear)
    }
}

fn place(order: &OrderInput) -> Step {
    Step::Call(vec![(REQUEST_ORDER, json!(order))])
}

fn repeat(turn: &Turn, menu: &[Dish], language: Language) -> Step {
    let Some(latest) = turn.calls_of(GetOrder::NAME).find(|call| call.input["order_id"] == LATEST)
    else {
        return Step::Call(vec![orders::get(LATEST)]);
    };
    let details = latest.result.as_ref().ok().and_then(|order| order["details"].as_str());
    match details.and_then(|lines| OrderInput::from_lines(lines, menu)) {
        Some(order) => place(&order),
        None => NO_USUAL.say(language),
    }
}

/// Changes the order that the message names, or else the draft, the chat's newest open order or its latest.
fn change(turn: &Turn, asked: Change, draft: Option<OrderInput>, language: Language) -> Step {
    let names_none = !orders::is_named_in(&turn.question);
    let open = turn.newest_open_order().filter(|_| names_none);
    match (draft.filter(|_| names_none), &asked) {
        (Some(draft), Change::AddItems(added)) => {
            return place(&OrderInput { items: [&draft.items[..], added].concat(), ..draft });
        }
        (Some(draft), Change::Address(address)) => {
            return place(&OrderInput { address: Some(address.clone()), ..draft });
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
