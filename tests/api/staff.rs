//! Which echoes are a person taking over, and what the bot does then.

use serde_json::json;

use crate::support::{
    Customer, Marker, Mishap, World, assert_has,
    platforms::{
        messenger::{self, INBOX_APP_ID},
        now_ms, zalo_oa,
    },
};

/// A conversation that began a minute ago, too long for an echo to be its automatic greeting.
pub fn under_way(world: &World) -> Customer<'_> {
    let (customer, marker) = (world.messenger("7001"), Marker::new());
    let mut event = messenger::text("7001", &format!("hello {marker}"));
    event["timestamp"] = (now_ms() - 60_000).into();
    customer.post(&messenger::batch([event]));
    customer.answer_to(&marker);
    customer
}

pub fn page_sends(customer: &Customer, app_id: u64, text: &str) {
    customer.post(&messenger::batch([messenger::echo(&customer.id, app_id, text)]));
}

#[track_caller]
fn assert_paused(world: &World, customer: &Customer) {
    let marker = customer.say("thank you");
    world.drain();
    assert!(!world.model.saw(&marker.to_string()), "the bot is still answering");
}

#[test]
fn a_reply_from_the_pages_inbox_pauses_the_bot_for_that_customer() {
    let world = World::one_at_a_time();
    let customer = under_way(&world);

    page_sends(&customer, INBOX_APP_ID, "The owner here, one moment");

    customer.audited(json!({"event": "staff_reply", "text": "The owner here, one moment"}));
    assert_paused(&world, &customer);
    assert_eq!(customer.replies().len(), 1);
    assert_eq!(customer.events("message_in").len(), 2);
}

#[test]
fn a_reply_from_the_oas_chat_tool_pauses_the_bot_at_once() {
    let world = World::one_at_a_time();
    let customer = world.zalo_oa("7001");
    customer.ask("hello");

    customer.post(&zalo_oa::staff_echo("7001", "Chủ quán đây ạ"));

    customer.audited(json!({"event": "staff_reply", "text": "Chủ quán đây ạ"}));
    assert_paused(&world, &customer);
}

#[test]
fn a_staff_reply_cancels_the_answer_being_written() {
    let world = World::one_at_a_time();
    let customer = under_way(&world);
    let gate = world.model.hold();
    customer.say("one more thing");
    gate.wait_for(1);

    page_sends(&customer, INBOX_APP_ID, "I will take this one");
    gate.open();

    world.drain();
    assert_eq!(customer.replies().len(), 1);
    assert_eq!(customer.events("reply").len(), 1);
}

#[test]
fn a_staff_reply_cancels_an_answer_that_waits_to_be_sent_again() {
    let world = World::one_at_a_time();
    let customer = under_way(&world);
    world.platforms.queue([Mishap::Rejected(messenger::error(500, 2, 0))]);
    let gate = world.platforms.hold();
    customer.say("one more thing");
    gate.wait_for(1);

    page_sends(&customer, INBOX_APP_ID, "I will take this one");
    gate.open();

    customer.audited(json!({"event": "delivery", "outcome": "cancelled"}));
    world.drain();
    assert_eq!(customer.replies().len(), 1);
}

#[test]
fn the_bots_own_echoes_are_not_staff() {
    let world = World::running();
    world.platforms.stop_echoes();
    let customer = under_way(&world);
    let sent = world.platforms.delivered().remove(0);
    let mut echo = messenger::echo("7001", messenger::APP_ID.parse().unwrap(), &sent.text);
    echo["message"]["metadata"] = sent.body["message"]["metadata"].clone();
    customer.post(&messenger::batch([echo]));
    let on_zalo = world.zalo_oa("7001");
    on_zalo.post(&zalo_oa::echo("7001", &on_zalo.ask("hello")));

    for customer in [customer, on_zalo] {
        customer.ask("still there?");
        assert!(customer.events("staff_reply").is_empty());
    }
}

#[test]
fn what_an_automatic_app_or_a_zalo_broadcast_says_is_shown_to_the_model_and_pauses_nothing() {
    let world = World::new().shop_setting(r#"automatic_apps = ["123456", 777]"#).start();
    let (on_messenger, on_zalo) = (under_way(&world), world.zalo_oa("7001"));
    page_sends(&on_messenger, 123_456, "Your parcel has left");
    page_sends(&on_messenger, 777, "Rate us");
    page_sends(&on_messenger, messenger::APP_ID.parse().unwrap(), "Sent with the bot's own token");
    on_zalo.post(&zalo_oa::echo("7001", "Your parcel has left"));

    for customer in [on_messenger, on_zalo] {
        customer.audited(json!({"event": "echo", "text": "Your parcel has left"}));
        customer.ask("thank you");
        assert!(world.model.last().shows("[The shop sent] Your parcel has left"));
    }
}

#[test]
fn an_instant_greeting_from_the_inbox_is_not_staff() {
    let world = World::running();
    let customer = world.messenger("7001");
    let gate = world.model.hold();
    let marker = customer.say("hello");

    page_sends(&customer, INBOX_APP_ID, "Thanks for writing to us!");
    gate.open();

    customer.answer_to(&marker);
    customer.audited(json!({"event": "echo", "text": "Thanks for writing to us!"}));
}

#[test]
fn a_quick_reply_from_the_inbox_is_staff_once_the_conversation_is_under_way() {
    let world = World::one_at_a_time();
    let customer = under_way(&world);
    customer.ask("a second message");

    page_sends(&customer, INBOX_APP_ID, "Coming!");

    assert_paused(&world, &customer);
}

#[test]
fn an_automatic_reply_listed_in_the_shop_file_is_not_staff() {
    let world = World::new().shop_setting(r#"auto_replies = ["Quán đã đóng cửa."]"#).start();
    let customer = under_way(&world);

    page_sends(&customer, INBOX_APP_ID, "Quán đã đóng cửa.");

    assert_has(&customer.ask("until when?"), "Heard");
    assert!(customer.events("staff_reply").is_empty());
}

pub fn page_sent_ago(customer: &Customer, text: &str, ms: i64) {
    let mut echo = messenger::echo(&customer.id, INBOX_APP_ID, text);
    echo["timestamp"] = (now_ms() - ms).into();
    customer.post(&messenger::batch([echo]));
}

#[test]
fn a_late_staff_echo_does_not_lose_a_newer_question() {
    let world = World::running();
    let customer = under_way(&world);
    world.platforms.script(|_| Some(Mishap::Rejected(messenger::error(500, 2, 0))));
    let marker = customer.say("a new question");
    customer.audited(json!({"event": "delivery", "outcome": "retrying"}));

    page_sent_ago(&customer, "about yesterday", 31 * 60_000);
    customer.audited(json!({"event": "delivery", "outcome": "cancelled"}));
    world.platforms.script(|_| None);

    customer.answer_to(&marker);
}

#[test]
fn a_late_message_that_staff_have_answered_is_not_answered_again() {
    let world = World::one_at_a_time();
    let customer = world.messenger("7001");
    page_sent_ago(&customer, "it is on its way", 31 * 60_000);
    let mut late = messenger::text("7001", "where is my coffee");
    late["timestamp"] = (now_ms() - 32 * 60_000).into();
    customer.post(&messenger::batch([late]));
    world.drain();
    assert_eq!(customer.replies(), [""; 0]);
}

#[test]
fn two_greetings_that_outrun_their_message_neither_pause_the_bot_nor_clear_a_flag() {
    let world = World::running();
    let customer = world.messenger("7001");
    let mut yesterday = messenger::text("7001", &"long ".repeat(1000));
    yesterday["timestamp"] = (now_ms() - 13 * 3_600_000).into();
    customer.post(&messenger::batch([yesterday]));
    customer.flagged("too_long");

    page_sent_ago(&customer, "Welcome!", 0);
    page_sent_ago(&customer, "We are away", 0);

    customer.ask("hello");
    assert_eq!(world.redis.query::<u32>(&["ZCARD", "{shopbot}:flagged"]), 1);
}
