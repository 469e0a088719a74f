//! More, or longer, messages than the bot takes on.

use crate::support::{Marker, World, assert_has, assert_lacks, platforms::messenger};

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
