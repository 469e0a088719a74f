//! What each of staff's actions does to the bot.

use jiff::SignedDuration;
use serde_json::json;

use crate::support::{Browser, Customer, Reply, World, assert_has, assert_lacks, between, until};

const PAGE: &str = "/console/conversations/1";

#[track_caller]
fn act(browser: &Browser, action: &str, fields: &[(&str, &str)]) -> String {
    browser.submit(&format!("{PAGE}/{action}"), fields)
}

fn complaining(world: &World) -> Customer<'_> {
    world.model.queue([Reply::call("call_staff", json!({"reason": "A complaint"}))]);
    let customer = world.messenger("7001");
    customer.ask("my drink was cold");
    customer
}

fn is_flagged(browser: &Browser) -> bool {
    browser.page("/console/").contains(&format!("{PAGE}\""))
}

/// Whether the bot's own lookup of order 1042 shows it in full.
fn sees_order(world: &World, customer: &Customer) -> bool {
    customer.ask("order 1042");
    world.model.last().calls().iter().any(|call| call.result.contains("mango lassi"))
}

#[test]
fn a_reply_reaches_the_customer_once_clears_the_flag_and_pauses_the_bot() {
    let world = World::one_at_a_time();
    let customer = complaining(&world);
    let browser = world.staff();
    let page = browser.page(PAGE);
    assert_has(&page, "23 h left");
    let nonce = between(&page, r#"name="nonce" value=""#, "\"");

    for text in
        ["Sorry!\r\nA *new* one is coming", "Sorry!\r\nA *new* one is coming", "Five minutes"]
    {
        browser.submit(PAGE, &[("text", text), ("nonce", nonce)]);
    }

    customer.reply(2);
    assert!(!is_flagged(&browser));
    let marker = customer.say("thank you");
    world.drain();
    assert_eq!(customer.replies()[1..], ["Sorry!\nA *new* one is coming", "Five minutes"]);
    assert!(!world.model.saw(&marker.to_string()));
    customer.audited(json!({"event": "staff_reply", "staff": "Minh", "text": "Five minutes"}));
    assert_has(&browser.page(PAGE), "Bot paused until");
}

#[test]
fn a_reply_that_cannot_be_sent_is_refused_and_its_text_is_kept() {
    let world = World::new().movable_clock().start();
    let customer = complaining(&world);
    let browser = world.staff();
    let refusal = |text: &str| {
        let response = browser.post(PAGE, &[("text", text), ("nonce", "a")]);
        assert_eq!(response.status, 422);
        response.body
    };
    assert_has(&refusal(" "), "Write a reply first");
    assert_has(&refusal(&"ệ".repeat(4001)), "at most 4000 characters");
    until("the delivery", || world.is_idle());

    world.advance_clock(SignedDuration::from_hours(25));

    let page = refusal("Sorry for the wait");
    assert_has(&page, "reply window has closed");
    assert_has(&page, ">Sorry for the wait</textarea>");
    assert!(customer.events("staff_reply").is_empty());
}

#[test]
fn after_a_hand_back_the_bot_answers_what_waits_and_knows_the_rest_is_dealt_with() {
    let world = World::one_at_a_time();
    let customer = complaining(&world);
    let browser = world.staff();

    act(&browser, "take_over", &[]);
    let marker = customer.say("when do you close?");
    world.drain();
    assert!(!world.model.saw(&marker.to_string()) && is_flagged(&browser));

    act(&browser, "hand_back", &[]);

    customer.answer_to(&marker);
    let shown = json!(world.model.last().messages()).to_string();
    let (before, after) = shown.split_once("Staff have dealt with everything above").unwrap();
    assert_has(before, "my drink was cold");
    assert_has(after, "when do you close?");
    assert!(!is_flagged(&browser));
    assert_has(&browser.page(PAGE), "Minh handed back to the bot");
}

#[test]
fn resolving_clears_the_flag_and_leaves_the_bot_answering() {
    let world = World::running();
    let customer = complaining(&world);
    let browser = world.staff();

    let page = act(&browser, "resolve", &[]);

    assert_has(&page, "Nobody is waiting");
    assert_has(&page, "Resolved.");
    assert_lacks(&browser.page("/console/"), "Resolved.");
    customer.ask("one more thing");
}

#[test]
fn a_link_shows_the_order_until_it_is_undone() {
    let world = World::running();
    let customer = world.messenger("7001");
    assert!(!sees_order(&world, &customer));
    let browser = world.staff();

    for (typed, shown) in [("+84 901 000 002", "0901000002"), ("1042", "#1042")] {
        assert_has(&act(&browser, "link", &[("link", typed)]), &format!("Minh linked {shown}"));
        assert!(sees_order(&world, &customer), "{typed}");
        assert!(!sees_order(&world, &world.messenger("7002")));

        act(&browser, "unlink", &[("link", shown)]);
        assert!(!sees_order(&world, &customer), "{typed}");
    }
    for typed in ["9999", "", "?"] {
        assert_has(&act(&browser, "link", &[("link", typed)]), "Nothing was linked");
    }
}

#[test]
fn lifting_the_lock_lets_the_customer_look_up_orders_again() {
    let world = World::running();
    let customer = world.messenger("7001");
    for number in 3101..=3106 {
        customer.guess(number, "0901000002");
    }
    assert!(!sees_order(&world, &customer));
    let browser = world.staff();
    assert_has(&browser.page(PAGE), "Lift the lock");

    assert_lacks(&act(&browser, "unlock", &[]), "Lift the lock");

    assert!(!is_flagged(&browser));
    assert!(sees_order(&world, &customer));
}

#[test]
fn a_blocked_customer_gets_no_answer_until_unblocked() {
    let world = World::one_at_a_time();
    let customer = complaining(&world);
    let browser = world.staff();

    act(&browser, "block", &[]);
    let marker = customer.say("cheap loans");
    world.drain();
    assert!(!world.model.saw(&marker.to_string()) && !is_flagged(&browser));

    act(&browser, "unblock", &[]);
    customer.ask("hello");
    assert_eq!(customer.replies().len(), 2);
}

#[test]
fn only_a_reply_of_the_bots_can_be_marked_wrong() {
    let world = World::running();
    let customer = world.messenger("7001");
    customer.ask("do you sell tea?");
    let browser = world.staff();
    let reply = between(&browser.page(PAGE), r#"name="reply" value=""#, "\"").to_owned();

    browser.post(&format!("{PAGE}/mark_wrong"), &[("reply", &reply)]);

    assert_has(&browser.page(PAGE), "Marked wrong");
    for other in ["0", "999", &u64::MAX.to_string()] {
        assert_eq!(browser.post(&format!("{PAGE}/mark_wrong"), &[("reply", other)]).status, 404);
    }
    assert_eq!(browser.post(&format!("{PAGE}/pause_shop"), &[]).status, 404);
    assert_eq!(customer.events("staff_action").len(), 1);
}

#[test]
fn only_the_owner_erases_a_customer_and_is_asked_first() {
    let world = World::running();
    let customer = complaining(&world);
    let (owner, staff, erase) = (world.owner(), world.staff(), format!("{PAGE}/erase"));

    assert_lacks(&staff.page(PAGE), &erase);
    assert_eq!([staff.get(&erase).status, staff.post(&erase, &[]).status], [403, 403]);
    assert_has(&owner.page(&erase), "cannot be undone");
    assert!(!customer.audit().is_empty());

    assert_has(&owner.submit(&erase, &[]), "No conversations yet");

    assert_eq!(
        [owner.get(PAGE).status, owner.post(&format!("{PAGE}/block"), &[]).status],
        [404, 404]
    );
    assert!(customer.audit().is_empty() && !is_flagged(&owner));
    assert!(world.audit(&[]).iter().any(|line| line["event"] == "erased" && line["by"] == "Lan"));
}

#[test]
fn resolving_is_refused_when_a_message_has_come_since_the_page_was_drawn() {
    let world = World::running();
    let customer = complaining(&world);
    let browser = world.staff();
    let seen =
        crate::support::between(&browser.page(PAGE), "name=\"seen\" value=\"", "\"").to_owned();
    customer.ask("and another thing");

    assert_has(&act(&browser, "resolve", &[("seen", &seen)]), "Read it first");
    assert!(is_flagged(&browser));
}
