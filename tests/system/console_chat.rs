//! A conversation's page in a real browser: the list beside it, and what staff add to a reply.

use crate::{
    browser::{Chromium, DESKTOP},
    console::signed_in,
    support::{World, until},
};

fn first_in_list(browser: &Chromium) -> serde_json::Value {
    browser.evaluate("document.querySelector('#recent a').id")
}

#[test]
fn on_a_desktop_the_list_stays_beside_the_chat_and_a_row_that_moves_takes_no_tap() {
    let world = World::running();
    world.messenger("7001").ask("the first question");
    let browser = signed_in(&world, DESKTOP);
    browser.open(&world.url("/console/conversations/1"));
    let edge = |selector: &str, side: &str| {
        browser.evaluate(&format!(
            "document.querySelector('{selector}').getBoundingClientRect().{side}"
        ))
    };
    assert_eq!(edge(".beside", "right"), edge(".chat", "left"));
    assert_eq!(browser.overflowing(), [""; 0]);
    browser.fill("text", "Half a reply");
    browser.evaluate(
        "document.addEventListener('refreshed', () => {
            if (!document.getElementById('c3')) return;
            window.rowsAreHeld ??= [...document.querySelectorAll('#recent a')]
                .every((row) => getComputedStyle(row).pointerEvents === 'none');
        })",
    );

    // The shop's own log has taken number 2.
    world.messenger("7002").ask("the second question");

    until("the new conversation", || first_in_list(&browser) == "c3");
    assert_eq!(browser.evaluate("window.rowsAreHeld"), true);
    assert_eq!(browser.evaluate("document.querySelector('#recent [aria-current]').id"), "c1");
    assert_eq!(browser.evaluate("document.activeElement.value"), "Half a reply");
    browser.click("#c3");
    browser.sees_in("#thread", &["the second question"]);
    assert_eq!(browser.evaluate("document.querySelector('#recent [aria-current]').id"), "c3");
}

#[test]
fn a_saved_reply_is_added_to_what_was_typed_and_a_note_leaves_that_unsent() {
    let world = World::running();
    let customer = world.messenger("7001");
    customer.ask("hello");
    let saved = [("id", "1"), ("title", "Fee"), ("text", "Delivery is free.")];
    world.staff().submit("/console/saved-replies", &saved);
    let browser = signed_in(&world, DESKTOP);
    browser.open(&world.url("/console/conversations/1"));

    browser.fill("text", "Hi!");
    browser.press("Saved replies");
    browser.press("Delivery is free.");
    browser.press("Note");
    browser.fill_at("#new-note textarea", "A regular");
    browser.press("Save the note");
    browser.sees_in("#thread", &["A regular"]);
    assert!(customer.events("staff_reply").is_empty());
    browser.click(".composer .primary");

    assert_eq!(customer.reply(1), "Hi!\nDelivery is free.");
}
