//! Rules that take minutes or months to show. The tests move the clock.

use jiff::SignedDuration;
use serde_json::json;

use crate::support::{
    Customer, Mishap, Reply, Signal, World, assert_has, assert_lacks,
    platforms::{messenger, zalo_oa},
    until,
};

fn pass_minutes(world: &World, minutes: i64) {
    world.advance_clock(SignedDuration::from_mins(minutes));
}

fn pass_days(world: &World, days: i64) {
    pass_minutes(world, days * 24 * 60);
}

fn taken_over_by_staff(world: &World) -> Customer<'_> {
    let customer = world.zalo_oa("7001");
    customer.ask("hello");
    customer.audited(json!({"event": "delivery"}));
    customer.post(&zalo_oa::staff_echo("7001", "The owner here"));
    customer
}

/// A customer whose reply is written, and refused for as long as the platforms' script stays.
fn held_by_a_dead_token(world: &World) -> Customer<'_> {
    let refusal = messenger::error(400, 190, 0);
    world.platforms.script(move |sent| {
        sent.text.contains("outdated").then(|| Mishap::Rejected(refusal.clone()))
    });
    world.model.queue([Reply::text("An outdated status")]);
    let customer = world.messenger("7001");
    customer.say("hello");
    customer.audited(json!({"event": "delivery", "outcome": "retrying"}));
    customer
}

#[test]
fn a_message_left_unanswered_through_a_pause_is_answered_and_flagged_after_30_minutes() {
    let world = World::new().env("MAX_CONCURRENT_ANSWERS", "1").movable_clock().start();
    let customer = taken_over_by_staff(&world);
    let marker = customer.say("are you still there?");

    pass_minutes(&world, 29);
    world.drain();
    assert_eq!(customer.replies().len(), 1);
    pass_minutes(&world, 1);

    customer.answer_to(&marker);
    customer.flagged("unanswered");
}

#[test]
fn the_first_reply_after_staff_says_again_that_an_ai_is_answering() {
    let world = World::new().movable_clock().start();
    let customer = taken_over_by_staff(&world);

    pass_minutes(&world, 31);

    assert_has(&customer.ask("one more thing"), "AI assistant");
    assert!(world.model.last().shows("The owner here"));
    assert_lacks(&customer.ask("and another"), "AI assistant");
    assert!(customer.events("handover").is_empty());
}

#[test]
fn a_reply_that_has_waited_a_minute_is_flagged_and_after_ten_is_written_afresh() {
    let world = World::new().movable_clock().start();
    let customer = held_by_a_dead_token(&world);

    pass_minutes(&world, 1);
    customer.flagged("delayed");
    assert_eq!(world.model.calls(), 1);
    pass_minutes(&world, 9);

    assert_has(&customer.reply(0), "AI assistant.\n\nHeard");
    customer.audited(json!({"event": "delivery", "outcome": "stale"}));
    assert!(!world.model.last().shows("outdated"));
}

#[test]
fn a_reply_held_until_the_window_has_closed_is_left_to_staff() {
    let world = World::new().movable_clock().start();
    let customer = held_by_a_dead_token(&world);

    pass_days(&world, 1);

    customer.flagged("undelivered");
    assert_eq!((world.model.calls(), customer.replies().len()), (1, 0));
}

#[test]
fn a_customer_past_the_hourly_limit_is_answered_again_an_hour_later() {
    let world = World::new().env("MAX_ANSWERS_PER_HOUR", "1").movable_clock().start();
    let customer = world.messenger("7001");
    customer.ask("hello");
    assert_has(&customer.exchange("hello again"), "more messages than I can answer");

    pass_minutes(&world, 60);

    customer.ask("hello once more");
}

#[test]
fn what_is_older_than_the_retention_time_leaves_the_log_the_history_and_redis() {
    for (setting, days) in [("", 90), ("7", 7)] {
        let mut world = World::new().env("RETENTION_DAYS", setting).movable_clock().start();
        let answered = |world: &World, id| {
            let marker = world.messenger(id).say("hello");
            world.messenger(id).answer_to(&marker);
            until("the queue to empty", || world.is_idle());
            marker
        };
        let old = answered(&world, "7001");
        answered(&world, "7002");
        pass_days(&world, 2);
        let recent = answered(&world, "7001");

        pass_days(&world, days - 1);
        world.restart(Signal::SIGTERM);

        let keys = || world.redis.query::<Vec<String>>(&["KEYS", "*:7002"]);
        until("the silent customer to be dropped", || keys().is_empty());
        let log = json!(world.audit(&[])).to_string();
        assert!(recent.is_in(&log) && !old.is_in(&log), "{log}");
        world.messenger("7001").ask("hello again");
        let request = world.model.last().request.to_string();
        assert!(recent.is_in(&request) && !old.is_in(&request), "{request}");
    }
}
