//! What the scripted model does next.

use serde_json::{Value, json};

use super::{knowledge::Knowledge, language::detect, orders, request::Turn};
use crate::{
    config::Language,
    domain::text::{fold_words, has_any_phrase},
    tools::{CallStaff, GetOrder, Tool},
};

pub enum Step {
    Call(Vec<ToolUse>),
    Say(String),
}

/// A tool's name and its input.
pub type ToolUse = (&'static str, Value);

/// The reason that staff are given, and the phrases that call for it.
#[rustfmt::skip]
const FOR_STAFF: [(&str, &[&str]); 4] = [
    ("The customer has a complaint.", &["complain", "complaint", "refund", "wrong", "spilled", "missing", "terrible", "awful", "khieu nai", "phan nan", "hoan tien", "giao sai", "giao nham", "sai mon", "nham mon", "thieu mon", "giao thieu", "bi do", "bi hong", "te qua"]),
    ("The customer asks for a person.", &["human", "person", "staff", "manager", "owner", "someone", "nhan vien", "nguoi that", "chu quan", "chu shop", "quan ly"]),
    ("The customer says that they have paid.", &["i paid", "have paid", "ve paid", "transferred", "da chuyen khoan", "chuyen khoan roi", "da ck", "ck roi", "da thanh toan", "thanh toan roi"]),
    ("The customer wants to place, change or cancel an order.", &["cancel", "change my", "to order", "can i order", "huy don", "muon huy", "doi mon", "doi dia chi", "muon dat", "dat them", "cho minh dat", "cho em dat"]),
];

#[rustfmt::skip]
const ABOUT_AN_ORDER: &[&str] = &["my order", "the order", "order status", "track", "delivered", "arrived", "is it ready", "don cua", "don minh", "don em", "don toi", "don hang", "kiem tra don", "tra don", "giao chua", "xong chua", "toi dau", "den dau", "chua toi", "chua nhan"];
const THANKS: &[&str] = &["thanks", "thank you", "ok", "okay", "oke", "bye", "cam on", "vang"];
const GREETINGS: &[&str] = &["hello", "hi", "hey", "good morning", "chao", "alo", "oi"];
/// A longer message than this is more than a greeting or thanks.
const SMALL_TALK_WORDS: usize = 4;

pub fn next_step(turn: &Turn) -> Step {
    let knowledge = Knowledge::of(&turn.system);
    let language =
        turn.newest_first().find_map(detect).or(knowledge.language()).unwrap_or_default();
    let words = fold_words(&turn.question);

    if let Some((reason, _)) = FOR_STAFF.iter().find(|(_, said)| has_any_phrase(&words, said)) {
        return hand_over(turn, language, reason);
    }
    let mut answer = knowledge.on_topics(&words, language);
    let names_an_order = orders::is_named_in(&turn.question);
    if names_an_order || answer.is_empty() && has_any_phrase(&words, ABOUT_AN_ORDER) {
        let lookups = orders::lookups(turn);
        let can_look = turn.can_call(GetOrder::NAME);
        if orders::cannot_check(turn) || !can_look && turn.calls.is_empty() {
            return hand_over(turn, language, "The customer's order could not be checked.");
        }
        if can_look && !lookups.is_empty() {
            return Step::Call(lookups);
        }
        answer.extend(orders::report(turn, language));
    } else {
        answer.extend(knowledge.on_menu(&words, language));
    }
    if answer.is_empty() {
        answer.extend(knowledge.closest(&words, language).or_else(|| small_talk(&words, language)));
    }
    if answer.is_empty() {
        return hand_over(turn, language, "The shop's information does not answer the question.");
    }
    Step::Say(answer.join("\n\n"))
}

/// Calls staff, and promises a person only once that has worked.
fn hand_over(turn: &Turn, language: Language, reason: &str) -> Step {
    let sentence = match turn.calls_of(CallStaff::NAME).next() {
        None if turn.can_call(CallStaff::NAME) => {
            return Step::Call(vec![(CallStaff::NAME, json!({"reason": reason}))]);
        }
        Some(call) if call.result.is_ok() => language.pick(
            "Dạ, việc này mình đã chuyển cho nhân viên. Nhân viên sẽ trả lời bạn ngay tại đây ạ.",
            "I've passed this on to our staff. Someone will reply to you here.",
        ),
        _ => language.pick(
            "Xin lỗi bạn, việc này mình chưa giúp được ạ.",
            "Sorry, I can't help with that right now.",
        ),
    };
    Step::Say(sentence.to_owned())
}

fn small_talk(words: &str, language: Language) -> Option<String> {
    let sentence = if words.split(' ').count() > SMALL_TALK_WORDS {
        return None;
    } else if has_any_phrase(words, THANKS) {
        language.pick("Dạ, cảm ơn bạn ạ!", "Thank you! Write any time.")
    } else if words.is_empty() || has_any_phrase(words, GREETINGS) {
        language.pick(
            "Chào bạn! Bạn cần hỏi giờ mở cửa, giao hàng, giá hay kiểm tra đơn ạ?",
            "Hello! Ask me about opening hours, delivery, prices or your order.",
        )
    } else {
        return None;
    };
    Some(sentence.to_owned())
}
