//! The lookups that the model would obviously ask for, made before it is called.

use jiff::{SignedDuration, Timestamp};

use super::{Line, Speaker, round::Round};
use crate::{
    access::{Denied, LATEST},
    config::Profile,
    domain::{
        Activity, Mentions, Phone,
        audit::Event,
        text::{fold_words, has_any_phrase, shorten},
    },
    tools::{Context, FindOrderByPhone, GetOrder, PlannedCall, SearchShop, Tool},
};

const MAX_NUMBERS: usize = 3;
const MAX_WORDS_AROUND_A_PHONE: usize = 5;
const RECENT: SignedDuration = SignedDuration::from_hours(24);
/// A message with one of these and none of `ABOUT_AN_ORDER` is not worth an order's tokens. If that is
/// wrong, the model asks, and it costs one more call.
const ABOUT_THE_SHOP: [&str; 10] = [
    "mo cua", "dong cua", "mo den", "mo toi", "menu", "open", "opening", "close", "closing", "wifi",
];
const ABOUT_AN_ORDER: [&str; 12] = [
    "don",
    "dat",
    "giao",
    "ship",
    "shipper",
    "hang",
    "order",
    "ordered",
    "deliver",
    "delivered",
    "delivery",
    "my",
];

#[rustfmt::skip]
const ASKS_FOR_THE_USUAL: [&str; 11] = [
    "nhu cu", "nhu hom qua", "nhu hom truoc", "nhu lan truoc", "nhu moi khi", "giong lan truoc", "dia chi cu",
    "the usual", "my usual", "same as last", "same as yesterday",
];

/// A code such as V105, in a message with one of these and none of `ABOUT_A_DELIVERY` is taken for a product's.
#[rustfmt::skip]
const ABOUT_A_PRODUCT: [&str; 21] = [
    "size", "sz", "mau", "gia", "bao nhieu", "bn", "con hang", "het hang", "con ko", "con khong", "con k", "san pham",
    "sp", "mua", "lay", "in stock", "price", "colour", "color", "how much", "buy",
];
const ABOUT_A_DELIVERY: [&str; 8] =
    ["don", "giao chua", "toi dau", "den dau", "where", "status", "my order", "tracking"];

/// How many of the customer's earlier messages are searched when the newest name nothing.
const MAX_EARLIER_SEARCHES: usize = 6;
const MAX_SUBJECT_CHARS: usize = 200;
const SAME_TOPIC_WITHIN: SignedDuration = SignedDuration::from_hours(1);

pub async fn run(
    history: &[Line],
    waiting: &[Line],
    mentions: Mentions,
    context: &Context<'_>,
) -> Round {
    let text = joined(waiting.iter().map(|line| line.words.as_str()));
    let mut round = context.access.looking_ahead(look_up(&text, mentions, context)).await;
    if SearchShop::is_offered(context.capabilities) {
        round.run_planned(search(&text, history, waiting, context), context).await;
    }
    round
}

/// A follow-up such as "size M còn không?" is searched together with the quote, ad or post that it is about, or else
/// with the last message that named a product.
fn search(
    text: &str,
    history: &[Line],
    waiting: &[Line],
    context: &Context<'_>,
) -> Option<PlannedCall> {
    let catalogue = &context.profile.catalogue;
    let finds_a_product =
        |text: &str| !catalogue.search(&SearchShop::query(text)).products.is_empty();
    let names_a_product =
        |text: &str| !refers_back(&SearchShop::query(text)) && finds_a_product(text);
    let subject = |line: &Line| {
        // Leaves room in the query for the customer's own words.
        let about = shorten(&line.about, MAX_SUBJECT_CHARS);
        (!about.is_empty() && finds_a_product(&about)).then_some(about)
    };
    let with_text = |topic: String| SearchShop::call(&joined([topic.as_str(), text]));
    if let Some(subject) = waiting.iter().rev().find_map(subject) {
        return Some(with_text(subject));
    }
    if names_a_product(text) {
        return Some(SearchShop::call(text));
    }
    let since = Timestamp::now() - SAME_TOPIC_WITHIN;
    let earlier =
        history.iter().rev().filter(|line| line.speaker == Speaker::Customer && line.time > since);
    let topic = |line: &Line| {
        subject(line).or_else(|| names_a_product(&line.words).then(|| line.words.clone()))
    };
    // A new photo is a new topic, which only the model can name.
    let has_photo = waiting.iter().any(|line| !line.photos.is_empty());
    match earlier.take(if has_photo { 0 } else { MAX_EARLIER_SEARCHES }).find_map(topic) {
        Some(topic) => Some(with_text(topic)),
        None => {
            (!catalogue.search(&SearchShop::query(text)).is_empty()).then(|| SearchShop::call(text))
        }
    }
}

fn joined<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(texts.into_iter().filter(|text| !text.is_empty())).join(";\n")
}

/// Whether a message speaks of "that one". Without its diacritics "đó" may be "đỏ", red.
fn refers_back(text: &str) -> bool {
    let lower_case = text.to_lowercase();
    lower_case.split(|c: char| !c.is_alphanumeric()).any(|word| ["đó", "này", "ấy"].contains(&word))
        || has_any_phrase(&fold_words(text), &["cai do", "cai nay", "that one", "this one"])
}

async fn look_up(text: &str, mentions: Mentions, context: &Context<'_>) -> Round {
    let mut round = Round::looking_ahead();
    if !GetOrder::is_offered(context.capabilities) {
        return round;
    }
    let words = fold_words(text).replace("thuc don", "menu");
    let Mentions { phones, mut marked, .. } = mentions;
    marked.retain(|typed| !is_product(typed, &words, context.profile));
    if !marked.is_empty() {
        round
            .run_planned(marked.iter().take(MAX_NUMBERS).map(|id| GetOrder::call(id)), context)
            .await;
        context.access.proof().awaiting_phone =
            round.first_error().and_then(|call| GetOrder::order_id_in(&call.input));
    } else if context.capabilities.takes_orders && has_any_phrase(&words, &ASKS_FOR_THE_USUAL) {
        round.run_planned([GetOrder::call(LATEST)], context).await;
    } else if let Some(phone) = phones.last() {
        after_a_phone(
            phone,
            words.split(' ').count() <= MAX_WORDS_AROUND_A_PHONE,
            &mut round,
            context,
        )
        .await;
    } else if !is_only_about_the_shop(&words) {
        from_earlier_proof(has_any_phrase(&words, &ABOUT_AN_ORDER), &mut round, context).await;
    }
    round
}

/// Tries the phone on the order number that was waiting for one, then looks for the phone's latest order.
/// If the message is little more than the phone, it may be mistyped, so the number keeps waiting.
async fn after_a_phone(
    phone: &Phone,
    is_only_a_phone: bool,
    round: &mut Round,
    context: &Context<'_>,
) {
    let asked_before = context.access.proof().awaiting_phone.take();
    if let Some(id) = asked_before {
        round.run_planned([GetOrder::call(&id)], context).await;
        if round.first_error().is_none() {
            return;
        }
        context.access.proof().awaiting_phone = is_only_a_phone.then_some(id);
    }
    follow_phone(phone, round, context).await;
}

/// Looks up the order that this chat or an earlier phone leads to.
/// Fetching a late order calls staff, so that is left to the model unless the message `mentions_an_order`.
async fn from_earlier_proof(mentions_an_order: bool, round: &mut Round, context: &Context<'_>) {
    let own = context.access.own_latest().await.ok().filter(|view| view.is_younger_than(RECENT));
    let phone = context.access.proof().phones().first().cloned();
    match (own, phone) {
        (Some(view), _) if view.is_late() && !mentions_an_order => {}
        (Some(view), _) => round.run_planned([GetOrder::call(&view.order_id)], context).await,
        (None, Some(phone)) => {
            let is_late =
                context.access.latest_by_phone(&phone).await.is_ok_and(|view| view.is_late());
            if mentions_an_order || !is_late {
                follow_phone(&phone, round, context).await;
            }
        }
        (None, None) => {}
    }
}

async fn follow_phone(phone: &Phone, round: &mut Round, context: &Context<'_>) {
    match context.access.latest_by_phone(phone).await {
        Ok(view) if view.is_younger_than(RECENT) => {
            round
                .run_planned(
                    [FindOrderByPhone::call(phone), GetOrder::call(&view.order_id)],
                    context,
                )
                .await
        }
        Err(Denied::TooManyGuesses) => {
            round.run_planned([FindOrderByPhone::call(phone)], context).await
        }
        Err(
            Denied::GroupChat | Denied::PhoneLookupOff | Denied::ShopsOwnPhone | Denied::Deferred,
        ) => {}
        // The miss is logged, since it counts as a guess. The model is not shown it: the phone may be for something else.
        _ => round
            .events
            .push(Event::Activity { what: Activity::NoRecentOrder { phone: phone.to_string() } }),
    }
}

fn is_product(code: &str, words: &str, profile: &Profile) -> bool {
    code.parse().is_ok_and(|code| profile.catalogue.has_code(&code))
        || code.starts_with(char::is_alphabetic)
            && has_any_phrase(words, &ABOUT_A_PRODUCT)
            && !has_any_phrase(words, &ABOUT_A_DELIVERY)
}

fn is_only_about_the_shop(words: &str) -> bool {
    has_any_phrase(words, &ABOUT_THE_SHOP) && !has_any_phrase(words, &ABOUT_AN_ORDER)
}
