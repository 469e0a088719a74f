//! What only Instagram does. `channel_contract` and `channels` have the rest.

use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::support::{
    Channel, Customer, Marker, Mishap, Reply, World, assert_has, assert_lacks,
    platforms::{instagram, messenger, now_ms},
    post, status, until,
};

/// A conversation that began a minute ago, too long for an echo to be its automatic greeting.
fn under_way(world: &World) -> Customer<'_> {
    let (customer, marker) = (world.instagram("7001"), Marker::new());
    let mut event = messenger::text("7001", &format!("hello {marker}"));
    event["timestamp"] = (now_ms() - 60_000).into();
    customer.post(&instagram::batch([event]));
    customer.answer_to(&marker);
    until("the send to be recorded", || world.is_idle());
    customer
}

/// The echo of a message with an id that no send returned.
fn echo(text: &str) -> Value {
    instagram::batch([instagram::echo("7001", json!({"text": text}))])
}

#[track_caller]
fn assert_bot_goes_on(customer: &Customer) {
    assert_eq!(customer.events("staff_reply"), [Value::Null; 0]);
    assert_eq!(customer.events("echo"), [Value::Null; 0]);
    customer.ask("still there?");
}

#[test]
fn one_address_takes_both_of_metas_platforms_and_keeps_their_customers_apart() {
    let world = World::running();
    world.platforms.name("7001", "lan.mua.sam");
    let customer = world.instagram("7001");
    customer.ask("hello");
    assert!(world.messenger("7001").audit().is_empty());
    assert_eq!(post(&world.url("/webhooks/instagram"), &[], "{}").status, 404);

    let mut of_another_account = Channel::Instagram.text_event("7002", "hello");
    of_another_account["entry"][0]["id"] = "0".into();
    customer.post(&of_another_account);
    assert!(world.instagram("7002").audit().is_empty());

    world.messenger("7003").ask("hello");
    let minh = world.staff();
    let listed = |channel: &str| minh.page(&format!("/console/conversations?channel={channel}"));
    until("the customer's name", || listed("instagram").contains("lan.mua.sam"));
    assert_lacks(&listed("messenger"), "lan.mua.sam");
}

#[test]
fn a_forged_event_is_reported_as_a_bad_signature() {
    let world = World::running();
    let event = Channel::Instagram.text_event("7001", "hello");
    world.platforms.post_signed_with(Channel::Instagram, &event, "not-the-secret");
    assert_has(&status::faulty_part(&world.staff(), "signature"), "bad signature");
}

#[test]
fn accented_letters_count_as_their_bytes() {
    let world = World::running();
    let (customer, end) = (world.instagram("7001"), Marker::new());
    world.model.queue([Reply::text(&format!("{} {end}", "Đặt hàng được ạ. ".repeat(50)))]);
    customer.say("hello");
    customer.answer_to(&end);

    assert_eq!(customer.replies().len(), 2);
}

#[test]
fn an_echo_that_matches_no_send_is_staff() {
    let world = World::one_at_a_time();
    let customer = under_way(&world);

    customer.post(&echo("Chủ shop đây ạ"));

    customer.audited(json!({"event": "staff_reply", "text": "Chủ shop đây ạ"}));
    let marker = customer.say("thank you");
    world.drain();
    assert!(!world.model.saw(&marker.to_string()));
}

#[test]
fn echoes_that_come_hours_late_are_known_by_their_ids() {
    let world = World::new().movable_clock().start();
    world.platforms.stop_echoes();
    let (customer, end) = (under_way(&world), Marker::new());
    world.model.queue([Reply::text(&format!("{} {end}", "word ".repeat(1100)))]);
    customer.say("tell me everything");
    customer.answer_to(&end);
    until("the sends to be recorded", || world.is_idle());

    world.advance_clock(SignedDuration::from_hours(3));
    let echoes = world.platforms.delivered().into_iter().map(|sent| {
        let mut echo = instagram::echo("7001", json!({"text": sent.text}));
        echo["message"]["mid"] = sent.message_id.into();
        echo
    });
    customer.post(&instagram::batch(echoes));

    assert!(customer.replies().len() > 5);
    assert_bot_goes_on(&customer);
}

#[test]
fn an_echo_with_an_unknown_id_is_ours_only_while_its_text_is_recent() {
    let world = World::new().movable_clock().start();
    let customer = under_way(&world);
    let (text, repeated) = (customer.reply(0), echo(&customer.reply(0)));

    customer.post(&repeated);
    world.advance_clock(SignedDuration::from_mins(10));
    customer.post(&repeated);
    assert_bot_goes_on(&customer);

    customer.post(&echo(&text));
    customer.audited(json!({"event": "staff_reply", "text": text}));
}

#[test]
fn an_echo_that_beats_the_answer_to_its_send_is_ours() {
    let world = World::running();
    let customer = under_way(&world);
    let gate = world.platforms.hold();
    let marker = customer.say("one more thing");
    gate.wait_for(1);

    customer.post(&echo(&world.platforms.attempts().pop().unwrap().text));
    gate.open();

    customer.answer_to(&marker);
    assert_bot_goes_on(&customer);
    assert_eq!(customer.replies().len(), 3);
}

#[test]
fn staff_who_write_while_a_send_is_under_way_are_not_taken_for_it() {
    let world = World::running();
    let customer = under_way(&world);
    world.platforms.queue([Mishap::Rejected(messenger::error(500, 2, 0))]);
    let gate = world.platforms.hold();
    customer.say("one more thing");
    gate.wait_for(1);

    customer.post(&echo("I will take this one"));
    gate.open();

    customer.audited(json!({"event": "staff_reply", "text": "I will take this one"}));
    customer.audited(json!({"event": "delivery", "outcome": "cancelled"}));
}

#[test]
fn a_story_reply_is_answered_and_its_unsending_is_not_taken_for_a_duplicate() {
    let world = World::running();
    let (customer, marker) = (world.instagram("7001"), Marker::new());
    let story = json!({"story": {"id": "179", "url": "http://127.0.0.1:9/story"}});
    let reply =
        messenger::message("7001", json!({"text": format!("còn ko {marker}"), "reply_to": story}));
    let unsend = json!({"mid": reply["message"]["mid"], "is_deleted": true});
    customer.post(&instagram::batch([reply]));
    customer.answer_to(&marker);
    assert_eq!(customer.events("message_in")[0]["attachments"][0]["kind"], "story");

    customer.post(&instagram::batch([messenger::event("7001", "message", unsend)]));
    assert_has(&world.cli(&["audit", "--customer", "instagram:7001"]).success(), "unsent");
}

#[test]
fn an_unknown_user_fails_one_reply_and_closed_access_is_instagrams_fault_alone() {
    let world = World::running();
    let minh = world.staff();
    world.platforms.queue([Mishap::Rejected(messenger::error(400, 100, 2_534_014))]);
    let gone = world.instagram("7002");
    gone.say("hello");
    gone.flagged("undelivered");

    world.platforms.script(|sent| {
        let refusal = Mishap::Rejected(messenger::error(400, 200, 2_534_041));
        (sent.channel == Channel::Instagram).then_some(refusal)
    });
    let customer = world.instagram("7001");
    let waiting = customer.say("hello");
    assert_has(&status::faulty_part(&minh, "instagram"), "Allow access to messages");
    world.messenger("7003").ask("hello");
    assert_has(&status::part(&minh, "messenger"), "No faults");

    world.platforms.script(|_| None);
    customer.answer_to(&waiting);
}

#[test]
fn doctor_names_what_the_owner_has_left_undone() {
    let world = World::running();
    until("the Page's subscription", || !world.platforms.page_fields().is_empty());
    let complaint = || {
        let report = world.cli(&["doctor"]);
        // The last is doctor's own finding. The running bot may have reported a fault above it.
        report.stdout.lines().rfind(|line| line.starts_with("FAIL  instagram")).unwrap().to_owned()
    };

    world.platforms.change_instagram(|account| account.has_webhook = false);
    assert_has(&complaint(), "no webhook");
    world.platforms.change_instagram(|account| account.is_linked = false);
    assert_has(&complaint(), "not linked to the Page");
    world.platforms.change_instagram(|account| account.is_permitted = false);
    assert_has(&complaint(), "lacks the instagram_basic permission");
}

#[test]
fn an_account_without_a_page_stops_the_start() {
    let world = World::blank().env("INSTAGRAM_ACCOUNT_ID", instagram::ACCOUNT_ID);
    assert_has(&world.cli(&["serve"]).failure(), "INSTAGRAM_ACCOUNT_ID needs MESSENGER_APP_ID");
}
