//! The staff console in a real browser.

use fantoccini::key::Key;
use serde_json::json;

use crate::{
    browser::{Chromium, DESKTOP, PHONE},
    support::{PASSWORD, Reply, World, assert_has, assert_lacks, until},
};

pub fn signed_in(world: &World, width: u32) -> Chromium {
    world.add_account("Lan", &[]);
    let browser = Chromium::start(width);
    browser.open(&world.url("/console/more"));
    browser.fill("name", "Lan");
    browser.fill("password", PASSWORD);
    browser.press("Sign in");
    browser.sees("Sign out");
    browser
}

fn asks_for_a_person(world: &World, question: &str) {
    world.model.queue([Reply::call("call_staff", json!({"reason": "not in the shop file"}))]);
    world.messenger("7001").ask(question);
}

#[test]
fn signing_in_works_by_keyboard_and_leads_back_to_the_page_that_was_asked_for() {
    let world = World::running();
    world.add_account("Lan", &[]);
    let browser = Chromium::start(DESKTOP);
    browser.open(&world.url("/console/status"));

    browser.fill("name", "Lan");
    browser.fill("password", "not the password");
    browser.key(Key::Enter);
    until("a refusal", || browser.evaluate("!!document.querySelector('[role=alert]')") == true);
    browser.fill("password", PASSWORD);
    browser.key(Key::Enter);

    browser.sees("The bot is on");
    browser.press("Sign out");
    browser.sees("Password");
}

#[test]
fn the_owner_answers_a_question_on_a_phone_and_the_bot_uses_it() {
    let world = World::running();
    asks_for_a_person(&world, "Có chỗ đậu xe không?");
    let browser = signed_in(&world, PHONE);

    browser.press("Review");
    browser.sees("Có chỗ đậu xe không?");
    browser.press("Write the answer");
    browser.fill("question", "Quán có chỗ đậu xe không?");
    browser.fill("answer", "Có, ở sau quán.");
    browser.press("Teach the bot");

    browser.sees("Nothing to review");
    world.messenger("7002").ask("hello");
    assert_has(&world.model.last().request["system"].to_string(), "Có, ở sau quán.");
}

#[test]
fn staff_see_a_flag_arrive_then_take_over_reply_and_hand_back() {
    let world = World::running();
    world.platforms.name("7001", "Hoa Trần");
    let (browser, customer) = (signed_in(&world, PHONE), world.messenger("7001"));
    browser.press("Needs attention");
    asks_for_a_person(&world, "Cho mình gặp chủ quán");

    browser.press("Hoa Trần");
    browser.press("Take over");
    browser.sees("Hand back");
    browser.fill("text", "Chủ quán đây ạ");
    browser.key(Key::Tab);
    browser.key(Key::Enter);
    assert_has(&customer.reply(1), "Chủ quán đây ạ");
    let waiting = customer.say("Mấy giờ đóng cửa?");
    browser.sees("Mấy giờ đóng cửa?");
    assert_eq!(customer.replies().len(), 2);

    browser.press("Hand back");
    customer.answer_to(&waiting);
}

#[test]
fn a_reply_that_is_marked_wrong_comes_up_for_review_with_its_question() {
    let world = World::running();
    world.model.queue([Reply::text("We never close.")]);
    world.messenger("7001").exchange("When do you close?");
    let browser = signed_in(&world, DESKTOP);
    browser.open(&world.url("/console/conversations/1"));

    browser.click(".why summary");
    browser.press("Mark as wrong");
    browser.sees("Marked");
    browser.open(&world.url("/console/review"));

    for words in ["Marked wrong", "When do you close?", "We never close."] {
        browser.sees(words);
    }
}

#[test]
fn the_filtered_log_downloads_as_csv() {
    let world = World::running();
    world.messenger("7001").ask("Cà phê sữa bao nhiêu?");
    let browser = signed_in(&world, DESKTOP);

    browser.press("Audit log");
    browser.choose("event", "message_in");
    browser.press("Filter");
    browser.sees("Clear");
    browser.press("Export CSV");

    let csv = browser.downloaded("csv");
    assert!(csv.starts_with("\u{feff}time,"));
    assert_has(&csv, "Cà phê sữa bao nhiêu?");
    assert_lacks(&csv, "model_call");
}

#[test]
fn the_content_policy_lets_the_owner_go_to_zalo_and_back() {
    let world = World::new().env("ZALO_OA_REFRESH_TOKEN", "").start();
    let browser = signed_in(&world, DESKTOP);
    browser.open(&world.url("/console/status"));

    browser.press("Connect Zalo OA");

    browser.sees("Zalo OA is connected");
    world.zalo_oa("7001").ask("hello");
}

#[test]
fn no_page_is_wider_than_a_phone_in_either_language() {
    let world = World::running();
    asks_for_a_person(&world, &format!("order 1041 {}", "a".repeat(300)));
    let browser = signed_in(&world, PHONE);

    for language in ["vi", "en"] {
        for page in [
            "",
            "conversations",
            "conversations/1",
            "saved-replies",
            "try",
            "review",
            "review/lessons",
            "audit",
            "overview",
            "shop/after-24-hours",
            "status",
        ] {
            browser
                .open(&world.url(&format!("/console/language?to={language}&next=/console/{page}")));
            assert_eq!(browser.overflowing(), [""; 0], "{language} {page}");
            assert_eq!(browser.evaluate("innerWidth"), PHONE);
        }
    }
}
