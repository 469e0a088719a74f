//! More, or longer, messages than the bot takes on.

use crate::{
    approvals::page_of,
    support::{Customer, Marker, World, assert_has, assert_lacks, platforms::messenger},
};

#[test]
fn a_message_of_4000_characters_is_answered_and_one_more_goes_to_staff() {
    let world = World::running();
    let (fits, too_long) = (world.messenger("7001"), world.messenger("7002"));

    fits.send(&"ạ".repeat(4000));
    too_long.send(&"ạ".repeat(4001));

    assert_has(&fits.reply(0), "Heard");
    assert_has(&too_long.reply(0), "too long");
    assert_eq!(world.model.calls(), 1);
}

#[test]
fn no_more_than_20000_characters_of_a_message_are_kept() {
    let world = World::running();
    let customer = world.zalo_bot("7001");

    customer.send(&"a".repeat(30_000));

    customer.flagged("too_long");
    assert_eq!(customer.events("message_in")[0]["text"], "a".repeat(20_000) + "…");
}

#[test]
fn past_30_waiting_messages_the_rest_go_to_staff_and_the_customer_is_told_once() {
    let world = World::running();
    let customer = world.messenger("7001");
    let markers: Vec<_> = (0..40).map(|_| Marker::new()).collect();
    let text = |marker: &Marker| messenger::text("7001", &marker.to_string());

    customer.post(&messenger::batch(markers.iter().map(text)));

    let reply = customer.reply(0);
    assert_eq!(Marker::all_in(&reply), markers[..30]);
    assert_has(&reply, "more messages than I can answer");
    customer.flagged("flood");
    assert_eq!(customer.events("message_in").len(), 40);
    assert_lacks(&customer.ask("hello"), "more messages");
}

#[test]
fn a_customer_who_never_stops_writing_cannot_keep_the_only_worker_from_others() {
    let world = World::one_at_a_time();
    let (flooder, other) = (world.messenger("7001"), world.messenger("7002"));
    let gate = world.model.hold();
    flooder.say("hello");
    gate.wait_for(1);
    let marker = other.say("hello").to_string();

    // One answer may take three calls, since two drafts give way to a newer message.
    for call in 1..=3 {
        flooder.say("and another thing");
        gate.admit_one();
        gate.wait_for(call + 1);
    }

    assert!(world.model.saw(&marker), "the other customer is still waiting");
}

#[test]
fn a_backlog_beyond_the_concurrency_limit_waits_in_redis_for_any_process() {
    let mut world = World::new().env("MAX_CONCURRENT_ANSWERS", "3").start();
    let gate = world.model.hold();
    let ids: Vec<_> = (0..60).map(|index| format!("71{index}")).collect();
    let markers: Vec<_> = ids.iter().map(|id| world.messenger(id).say("hello")).collect();
    gate.wait_for(3);
    assert_eq!(gate.arrived(), 3);

    world.start_bot();
    gate.wait_for(6);
    gate.open();

    for (id, marker) in ids.iter().zip(&markers) {
        world.messenger(id).answer_to(marker);
    }
    assert_eq!((world.model.calls(), world.platforms.delivered().len()), (60, 60));
}

fn spent_on(customer: &Customer) -> f64 {
    customer.events("model_call").iter().map(|call| call["cost_usd"].as_f64().unwrap()).sum()
}

#[test]
fn one_customer_spends_a_tenth_of_the_budget_and_the_others_are_still_answered() {
    let world = World::new().env("DAILY_BUDGET_USD", "1").start();
    let (paster, paste) = (world.messenger("7001"), "ạ".repeat(3900));

    let answers = (0..60).take_while(|_| paster.exchange(&paste).contains("Heard")).count();

    paster.flagged("flood");
    let one_answer = spent_on(&paster) / answers as f64;
    assert!((0.1..0.1 + 2.0 * one_answer).contains(&spent_on(&paster)), "{answers} answers");
    world.messenger("7002").ask("hello");
}

#[test]
fn a_budget_of_a_few_cents_allows_one_answer_even_to_a_burst() {
    let world = World::new().env("DAILY_BUDGET_USD", "0.02").start();
    let (customer, gate) = (world.messenger("7001"), world.model.hold());
    let marker = customer.say(&"ạ".repeat(3900));
    gate.wait_for(1);

    customer.say("and another thing");
    gate.open();

    customer.answer_to(&marker);
}

#[test]
fn discarded_drafts_count_towards_the_hourly_limit() {
    let world = World::new().env("MAX_ANSWERS_PER_HOUR", "2").start();
    let (customer, gate) = (world.messenger("7001"), world.model.hold());
    customer.say("hello");
    gate.wait_for(1);
    let marker = customer.say("and another thing");
    gate.open();
    customer.answer_to(&marker);
    assert_eq!(world.model.calls(), 2);

    assert_has(&customer.exchange("hello again"), "more messages than I can answer");
}

#[test]
fn a_history_past_8000_characters_loses_its_older_half() {
    let world = World::running();
    let customer = world.messenger("7001");
    let is_shown = |letter: &str| world.model.last().shows(&letter.repeat(3000));
    for letter in ["a", "b", "c"] {
        customer.ask(&letter.repeat(3000));
    }
    assert_eq!(["a", "b", "c"].map(is_shown), [true, true, true]);

    customer.ask("hello");

    assert_eq!(["a", "b", "c"].map(is_shown), [false, false, true]);
    assert!(world.model.last().shows("[Earlier messages are not shown]"));
}

#[test]
fn a_burst_of_long_messages_is_not_all_given_to_the_model() {
    let world = World::running();
    let customer = world.messenger("7001");

    customer.post(&messenger::batch((0..30).map(|_| messenger::text("7001", &"ạ".repeat(4000)))));

    assert_has(&customer.reply(0), "more messages than I can answer");
    assert!(world.model.last().question().chars().count() < 16_000);
}

/// How many bytes Redis holds for the customer's log after 12 MB of messages.
fn stored_after_a_flood(world: &World, customer: &Customer) -> u64 {
    for _ in 0..20 {
        let messages = (0..10).map(|_| messenger::text(&customer.id, &"ạ".repeat(20_000)));
        customer.post(&messenger::batch(messages));
    }
    world.redis.query(&["MEMORY", "USAGE", &format!("{{shopbot}}:log:{customer}"), "SAMPLES", "0"])
}

#[test]
fn a_blocked_customer_adds_little_to_redis_and_is_heard_again_once_unblocked() {
    let world = World::running();
    let customer = world.messenger("7001");
    customer.ask("hello");
    let staff = world.staff();
    let address = page_of(&staff, &customer);
    staff.submit(&format!("{address}/block"), &[]);

    assert!(stored_after_a_flood(&world, &customer) < 100 << 10);

    assert!(!staff.needs_attention(&address));
    staff.submit(&format!("{address}/unblock"), &[]);
    customer.ask("sorry");
}

#[test]
fn past_two_mebibytes_a_day_a_customers_messages_are_not_kept_and_staff_are_told() {
    let world = World::running();
    let customer = world.messenger("7001");

    assert!(stored_after_a_flood(&world, &customer) < 3 << 20);

    customer.flagged("not_kept");
}
