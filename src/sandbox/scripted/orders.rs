//! Looking orders up, and putting what was found into words.

use serde_json::{Value, json};
use strum::VariantArray;

use super::{
    request::{Call, Turn},
    script::ToolUse,
};
use crate::{
    access::LATEST,
    domain::{Language, Mentions, OrderNumber, Phone, Stage, text::has_any_phrase},
    orders::status_words,
    tools::{FindOrderByPhone, GetOrder, Tool},
};

const GET_ORDER: &str = GetOrder::NAME;
const FIND_BY_PHONE: &str = FindOrderByPhone::NAME;
/// A longer message than this is more than a phone.
const PHONE_ANSWER_WORDS: usize = 6;

#[rustfmt::skip]
const ABOUT_AN_ORDER: &[&str] = &["my order", "the order", "order status", "track", "delivered", "arrived", "is it ready", "don cua", "don minh", "don em", "don toi", "don hang", "kiem tra don", "tra don", "giao chua", "xong chua", "toi dau", "den dau", "chua toi", "chua nhan"];

pub fn is_asked_about(words: &str) -> bool {
    has_any_phrase(words, ABOUT_AN_ORDER)
}

pub fn is_named_in(text: &str) -> bool {
    !numbers(text).is_empty() || phone(text).is_some()
}

pub fn get(id: &str) -> ToolUse {
    (GET_ORDER, json!({"order_id": id}))
}

/// The lookups that the question still needs.
pub fn lookups(turn: &Turn) -> Vec<ToolUse> {
    let mut ids = numbers_meant(turn);
    if ids.is_empty() && found(turn).is_empty() {
        let Some(search) = turn.calls_of(FIND_BY_PHONE).next() else {
            let phone = turn.newest_first().find_map(phone);
            return Vec::from_iter(phone.map(|phone| (FIND_BY_PHONE, json!({"phone": phone}))));
        };
        let id = search.result.as_ref().ok().and_then(|found| found["order_id"].as_str());
        ids.extend(id.map(str::to_owned));
    }
    ids.retain(|id| !turn.calls_of(GET_ORDER).any(|call| is_for(call, id)));
    ids.iter().map(|id| get(id)).collect()
}

/// The orders that the question is about.
pub fn found(turn: &Turn) -> Vec<&Value> {
    // Look-ahead may have brought the customer's latest order as well as the one that they asked for.
    let meant = numbers_meant(turn);
    let is_wanted = |call: &&Call| meant.is_empty() || meant.iter().any(|id| is_for(call, id));
    let wanted = turn.calls_of(GET_ORDER).filter(is_wanted);
    wanted.filter_map(|call| call.result.as_ref().ok()).collect()
}

/// A paragraph for each order that was found, then one for what was not.
pub fn report(turn: &Turn, language: Language) -> Vec<String> {
    let mut paragraphs: Vec<_> =
        found(turn).into_iter().map(|order| describe(order, language)).collect();
    paragraphs.dedup();
    let mut missed = numbers_meant(turn);
    missed
        .retain(|id| turn.calls_of(GET_ORDER).any(|call| is_for(call, id) && call.result.is_err()));
    let missed = missed.join(", ");
    if !missed.is_empty() {
        paragraphs.push(language.pick(
            format!("Dạ, mình chưa tìm thấy đơn {missed}. Bạn kiểm tra lại mã đơn và cho mình xin số điện thoại đặt hàng nhé."),
            format!("Sorry, I couldn't find order {missed}. Could you check the number, and tell me the phone it was placed with?"),
        ));
    }
    if paragraphs.is_empty() {
        paragraphs.push(ask_for_details(turn, language).to_owned());
    }
    paragraphs
}

/// Whether a lookup failed in a way that the tool says is for staff.
pub fn cannot_check(turn: &Turn) -> bool {
    let lookups = turn.calls_of(GET_ORDER).chain(turn.calls_of(FIND_BY_PHONE));
    let mut errors = lookups.filter_map(|call| call.result.as_ref().err());
    errors.any(|error| error.to_lowercase().contains("staff"))
}

fn ask_for_details(turn: &Turn, language: Language) -> &'static str {
    if turn.calls_of(FIND_BY_PHONE).any(|call| call.result.is_err()) {
        return language.pick(
            "Dạ, mình chưa tìm thấy đơn nào gần đây với số điện thoại này. Bạn kiểm tra lại số và cho mình xin mã đơn nhé.",
            "Sorry, I couldn't find a recent order for that phone. Could you check it, and tell me the order number?",
        );
    }
    language.pick(
        "Dạ, bạn cho mình xin mã đơn và số điện thoại đặt hàng để mình kiểm tra nhé.",
        "Happy to check. What is the order number, and the phone it was placed with?",
    )
}

fn describe(order: &Value, language: Language) -> String {
    let text = |field: &str| order[field].as_str();
    let status = status_in(language, text("status").unwrap_or_default());
    let id = text("order_id").unwrap_or_default();
    let mut paragraph = if id.starts_with(LATEST) {
        language.pick(
            format!("Dạ, đơn gần nhất của số điện thoại này {status} ạ. Bạn gửi thêm mã đơn nếu muốn xem chi tiết nhé."),
            format!("The latest order for that phone is {status}. Send me its number too if you'd like the details."),
        )
    } else {
        language.pick(format!("Dạ, đơn {id} {status} ạ."), format!("Order {id} is {status}."))
    };
    let items =
        text("items").filter(|items| !items.is_empty()).map(|items| items.replace("; ", ", "));
    let details = [
        (language.pick("Món", "Items"), items.as_deref()),
        (language.pick("Tổng", "Total"), text("total")),
        (language.pick("Người giao", "Courier"), text("courier")),
        (language.pick("Dự kiến", "Expected"), text("eta")),
        (language.pick("Cập nhật lúc", "Last updated"), text("status_as_of")),
    ];
    paragraph.extend(
        details.iter().filter_map(|(name, value)| Some(format!("\n{name}: {}", (*value)?))),
    );
    paragraph
}

fn status_in(language: Language, status: &str) -> &str {
    let stage = Stage::VARIANTS.iter().find(|stage| stage.status() == status);
    stage.map_or(status_words(status, language), |stage| stage.words(false, language))
}

fn is_for(call: &Call, id: &str) -> bool {
    let asked = call.input["order_id"].as_str().unwrap_or_default();
    asked.parse::<OrderNumber>().ok() == id.parse().ok()
}

/// The question's order numbers. A phone by itself answers our asking for it, so it means the last ones given.
fn numbers_meant(turn: &Turn) -> Vec<String> {
    let is_only_a_phone = phone(&turn.question).is_some()
        && turn.question.split_whitespace().count() <= PHONE_ANSWER_WORDS;
    let messages = turn.newest_first().take(if is_only_a_phone { usize::MAX } else { 1 });
    messages.map(numbers).find(|ids| !ids.is_empty()).unwrap_or_default()
}

/// Those called an order, or else bare ones that are too long for a quantity and not round like a price.
fn numbers(text: &str) -> Vec<String> {
    let Mentions { marked, numbers, .. } = Mentions::in_text(text);
    let is_likely = |number: &&str| {
        number
            .parse::<u32>()
            .is_ok_and(|value| (1000..100_000_000).contains(&value) && value % 1000 > 0)
    };
    let bare = numbers.iter().map(OrderNumber::as_str).filter(is_likely).map(str::to_owned);
    if marked.is_empty() { bare.collect() } else { marked }
}

fn phone(text: &str) -> Option<Phone> {
    Mentions::in_text(text).phones.pop()
}
