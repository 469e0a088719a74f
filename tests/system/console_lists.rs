//! The console's lists, Review and audit log in a real browser.

use fantoccini::key::Key;
use serde_json::json;

use crate::{
    browser::{Chromium, PHONE},
    console::signed_in,
    support::{Reply, World, assert_has, assert_lacks, platforms::zalo_bot, until},
};

const LESSONS: &str = "/console/review/lessons";

/// Whether "Nhung" is on the page, and no box clips it wherever it is.
const LAST_WORD_IS_IN_VIEW: &str = "(() => {
    const texts = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
    const seen = [];
    while (texts.nextNode()) {
        const text = texts.currentNode, at = text.data.indexOf('Nhung'), word = new Range();
        if (at < 0) continue;
        word.setStart(text, at);
        word.setEnd(text, at + 5);
        const box = word.getBoundingClientRect();
        word.startContainer.parentElement.scrollIntoView({block: 'center'});
        const middle = word.getBoundingClientRect().top + box.height / 2;
        seen.push([box.left + 1, box.right - 1].every((x) => document.elementFromPoint(x, middle) === text.parentElement));
    }
    return seen.length > 0 && seen.every(Boolean);
})()";

fn add_lesson(browser: &Chromium, question: &str, answer: &str) {
    browser.press("Add a lesson");
    browser.fill("question", question);
    browser.fill("answer", answer);
    browser.press("Teach the bot");
}

#[test]
fn a_long_name_keeps_its_last_word_on_a_phone() {
    let world = World::running();
    world.model.queue([Reply::call("call_staff", json!({"reason": "asks for a person"}))]);
    let mut event = zalo_bot::text("7001", "Cho mình gặp chủ quán");
    event["message"]["from"]["display_name"] = "Nguyễn Thị Hoàng Phương Hồng Nhung 🌸".into();
    world.zalo_bot("7001").post(&event);
    world.zalo_bot("7001").reply(0);
    let browser = signed_in(&world, PHONE);

    for language in ["vi", "en"] {
        browser.open(&world.url(&format!("/console/language?to={language}")));
        for page in ["", "conversations", "conversations?q=nguyen", "conversations?q=gap", "audit"]
        {
            browser.open(&world.url(&format!("/console/{page}")));
            until(&format!("the last word in {language} on {page:?}"), || {
                browser.evaluate(LAST_WORD_IS_IN_VIEW) == true
            });
        }
    }
}

#[test]
fn export_follows_a_filter_that_is_set_and_not_applied() {
    let world = World::running();
    world.messenger("7001").ask("Cà phê sữa bao nhiêu?");
    let browser = signed_in(&world, PHONE);
    browser.open(&world.url("/console/audit"));

    browser.choose("event", "message_in");
    browser.press("Export CSV");

    let csv = browser.downloaded("csv");
    assert_has(&csv, "Cà phê sữa bao nhiêu?");
    assert_lacks(&csv, "model_call");

    browser.click("[name=errors]");
    browser.key(Key::Enter);
    browser.sees("No events match");
    assert_lacks(browser.evaluate("location.href").as_str().unwrap(), "csrf");
}

#[test]
fn the_owner_chooses_between_two_answers_and_allows_a_phone_without_typing_again() {
    let world = World::running();
    let browser = signed_in(&world, PHONE);
    browser.open(&world.url(LESSONS));
    add_lesson(&browser, "Parking?", "Behind the shop");
    browser.sees("Lessons · 1");

    add_lesson(&browser, "parking", "Call the guard on 0901000007");
    browser.sees("already a lesson");
    browser.sees("Behind the shop");
    assert_eq!(browser.evaluate("document.body.scrollWidth > document.body.clientWidth"), false);
    browser.click("[name=allowed_phones]");
    browser.press("Use mine");

    browser.sees("Lessons · 1");
    assert_has(&browser.text(), "Call the guard");
    assert_lacks(&browser.text(), "Behind the shop");
}

#[test]
fn an_edit_from_an_old_page_keeps_what_was_typed_and_shows_the_colleagues() {
    let world = World::running();
    let browser = signed_in(&world, PHONE);
    browser.open(&world.url(LESSONS));
    add_lesson(&browser, "Parking?", "Behind the shop");
    let edit = |answer| {
        browser.press("Edit");
        browser.fill("answer", answer);
        browser.press("Save");
    };
    browser.sees("Lessons · 1");
    browser.in_another_tab(|| {
        browser.open(&world.url(LESSONS));
        edit("Across the road");
        browser.sees("Saved");
    });

    edit("In front");

    browser.sees("Across the road");
    browser.press("Use mine");
    browser.sees("Lessons · 1");
    assert_has(&browser.text(), "In front");
}
