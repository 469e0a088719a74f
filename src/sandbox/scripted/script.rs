//! What the scripted model does next.

use serde_json::{Value, json};

use super::{knowledge::Knowledge, language::detect, ordering, orders, request::Turn, search};
use crate::{
    domain::{
        Language,
        text::{fold_words, has_any_phrase},
    },
    tools::{CallStaff, GetOrder, RequestOrder, RequestOrderChange, SendPicture, Tool},
};

pub enum Step {
    Call(Vec<ToolUse>),
    Say(String),
}

/// A tool's name and its input.
pub type ToolUse = (&'static str, Value);

pub const REQUEST_ORDER: &str = RequestOrder::NAME;
pub const REQUEST_CHANGE: &str = RequestOrderChange::NAME;
const SEND_PICTURE: &str = SendPicture::NAME;

/// A sentence in Vietnamese and in English.
#[derive(Clone, Copy)]
pub struct Phrase(pub &'static str, pub &'static str);

impl Phrase {
    pub fn of(self, language: Language) -> &'static str {
        language.pick(self.0, self.1)
    }

    pub fn say(self, language: Language) -> Step {
        Step::Say(self.of(language).to_owned())
    }
}

/// The reason that staff are given, and the phrases that call for it.
#[rustfmt::skip]
const FOR_STAFF: [(Phrase, &[&str]); 3] = [
    (Phrase("Khách phàn nàn.", "The customer has a complaint."), &["complain", "complaint", "refund", "wrong", "spilled", "missing", "terrible", "awful", "khieu nai", "phan nan", "hoan tien", "giao sai", "giao nham", "sai mon", "nham mon", "thieu mon", "giao thieu", "bi do", "bi hong", "te qua"]),
    (Phrase("Khách muốn gặp nhân viên.", "The customer asks for a person."), &["human", "person", "staff", "manager", "owner", "someone", "nhan vien", "nguoi that", "chu quan", "chu shop", "quan ly"]),
    (Phrase("Khách báo đã thanh toán.", "The customer says that they have paid."), &["i paid", "have paid", "ve paid", "transferred", "da chuyen khoan", "chuyen khoan roi", "da ck", "ck roi", "da thanh toan", "thanh toan roi"]),
];

const NOT_CHECKED: Phrase =
    Phrase("Không kiểm tra được đơn của khách.", "The customer's order could not be checked.");
const NOT_KNOWN: Phrase = Phrase(
    "Thông tin của quán chưa trả lời được câu hỏi này.",
    "The shop's information does not answer the question.",
);

const PASSED_ON: Phrase = Phrase(
    "Dạ, việc này mình đã chuyển cho nhân viên. Nhân viên sẽ trả lời bạn ngay tại đây ạ.",
    "I've passed this on to our staff. Someone will reply to you here.",
);
const CANNOT_HELP: Phrase = Phrase(
    "Xin lỗi bạn, việc này mình chưa giúp được ạ.",
    "Sorry, I can't help with that right now.",
);

/// A script cannot see, so it takes any photo for the one that the demo's page sends. Folded.
const DISH_IN_PHOTO: &str = "tra sua";
const SEES_DISH: Phrase =
    Phrase("Món trong ảnh là trà sữa trân châu ạ.", "That looks like our milk tea with pearls.");

const THANKS: &[&str] = &["thanks", "thank you", "ok", "okay", "oke", "bye", "cam on", "vang"];
const GREETINGS: &[&str] = &["hello", "hi", "hey", "good morning", "chao", "alo", "oi"];
/// A longer message than this is more than a greeting or thanks.
const SMALL_TALK_WORDS: usize = 4;

pub fn next_step(turn: &Turn) -> Step {
    let knowledge = Knowledge::of(turn);
    let language =
        turn.newest_first().find_map(detect).or(knowledge.language()).unwrap_or_default();
    let words = fold_words(&turn.question);

    // Clause by clause, since "ít đá, chuyển khoản" would fold to "đã chuyển khoản".
    let says =
        |phrases| turn.question.split(',').any(|it| has_any_phrase(&fold_words(it), phrases));
    if let Some((reason, _)) = FOR_STAFF.iter().find(|(_, phrases)| says(phrases)) {
        return hand_over(turn, language, *reason);
    }
    if let Some(prices) = knowledge.on_menu(DISH_IN_PHOTO, language).filter(|_| turn.has_photo) {
        return Step::Say(format!("{}\n\n{prices}", SEES_DISH.of(language)));
    }
    if let Some(prices) =
        turn.post.as_deref().and_then(|post| knowledge.on_menu(&fold_words(post), language))
    {
        return Step::Say(prices);
    }
    if let Some(step) = ordering::next_step(turn, &knowledge.menu, language) {
        return step;
    }
    let names_an_order =
        orders::is_named_in(&turn.question) && !search::has_product_code(turn, &words);
    if let Some(taught) = knowledge.taught_by_owner(&words).filter(|_| !names_an_order) {
        return Step::Say(taught.to_owned());
    }
    let picture =
        knowledge.picture(&words).filter(|_| !names_an_order && turn.can_call(SEND_PICTURE));
    let mut answer = knowledge.on_topics(&words, language);
    if names_an_order || answer.is_empty() && orders::is_asked_about(&words) {
        let lookups = orders::lookups(turn);
        let can_look = turn.can_call(GetOrder::NAME);
        if orders::cannot_check(turn) || !can_look && turn.calls.is_empty() {
            return hand_over(turn, language, NOT_CHECKED);
        }
        if can_look && !lookups.is_empty() {
            return Step::Call(lookups);
        }
        answer.extend(orders::report(turn, language));
    } else {
        answer.extend(knowledge.on_menu(&words, language));
    }
    // A picture that is sent ends the turn, so one that the script gets to see has failed.
    if let Some(name) = picture.filter(|_| turn.calls_of(SEND_PICTURE).next().is_none()) {
        if answer.is_empty() {
            answer.push(language.pick("Dạ, mình gửi bạn ạ.", "Here it is.").to_owned());
        }
        return Step::Call(vec![(
            SEND_PICTURE,
            json!({"name": name, "reply": answer.join("\n\n")}),
        )]);
    }
    if answer.is_empty() {
        let closest = knowledge.closest(&words, language);
        let found = closest.or_else(|| search::read_out(turn, &words, language));
        answer.extend(found.or_else(|| small_talk(&words, language)));
    }
    if answer.is_empty() {
        return hand_over(turn, language, NOT_KNOWN);
    }
    Step::Say(answer.join("\n\n"))
}

/// Calls staff, with a reply that is sent only if that works.
pub fn hand_over(turn: &Turn, language: Language, reason: Phrase) -> Step {
    if turn.calls_of(CallStaff::NAME).next().is_some() || !turn.can_call(CallStaff::NAME) {
        return CANNOT_HELP.say(language);
    }
    let reason = reason.of(Knowledge::of(turn).language().unwrap_or(language));
    Step::Call(vec![(CallStaff::NAME, json!({"reason": reason, "reply": PASSED_ON.of(language)}))])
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
