//! Redis, the model or a platform is down, full, slow or refusing.

use std::time::Duration;

use jiff::SignedDuration;
use serde_json::json;

use crate::support::{
    Channel, Customer, Marker, Mishap, Reply, Signal, World, assert_has,
    platforms::{messenger, zalo_bot, zalo_oa},
    until,
};

/// Each of `count` customers says hello.
fn crowd(world: &World, channel: Channel, count: usize) -> Vec<(Customer<'_>, Marker)> {
    let greet = |index| {
        let customer = world.customer(channel, &format!("71{}{index}", channel as u8));
        let marker = customer.say("hello");
        (customer, marker)
    };
    (0..count).map(greet).collect()
}

#[track_caller]
fn assert_each_answered_once(crowd: &[(Customer, Marker)]) {
    for (customer, marker) in crowd {
        customer.answer_to(marker);
        assert_eq!(customer.replies().len(), 1, "{customer}");
    }
}

#[track_caller]
fn assert_logged_once(world: &World, words: &str) {
    until(words, || world.log().contains(words));
    assert_eq!(world.log().matches(words).count(), 1, "{words}");
}

fn limit_redis(world: &World, bytes: &str) {
    world.redis.query::<()>(&["CONFIG", "SET", "maxmemory", bytes]);
}

#[test]
fn while_redis_is_away_webhooks_are_refused_and_the_answer_under_way_outlasts_it() {
    let mut world = World::running();
    let gate = world.model.hold();
    let under_way = world.messenger("7001").say("hello");
    gate.wait_for(1);

    world.redis.kill();
    gate.open();
    let refused = world.messenger("7002").text_event("hello");
    assert_eq!(world.platforms.post(Channel::Messenger, &refused).status, 503);
    assert_eq!([world.get("/readyz").status, world.get("/healthz").status], [503, 200]);
    world.redis.restart();

    world.messenger("7001").answer_to(&under_way);
    world.messenger("7002").post(&refused);
    assert_has(&world.messenger("7002").reply(0), "Heard");
    assert_eq!(world.platforms.delivered().len(), 2);
    world.get("/readyz").assert_ok();
}

#[test]
fn a_message_redelivered_after_redis_restarted_is_still_known() {
    let mut world = World::one_at_a_time();
    let event = world.messenger("7001").text_event("hello");
    world.messenger("7001").post(&event);
    world.drain();

    world.redis.restart();
    world.messenger("7001").post(&event);

    world.drain();
    assert_eq!(world.messenger("7001").replies().len(), 1);
}

#[test]
fn a_full_redis_refuses_new_messages_and_the_queue_still_drains() {
    let world = World::one_at_a_time();
    let gate = world.model.hold();
    let waiting: Vec<_> = Channel::ALL.into_iter().flat_map(|on| crowd(&world, on, 2)).collect();
    let asker = world.messenger("7001");
    let question = asker.say("order 1041, 0901000001");

    limit_redis(&world, "1");
    let latecomer = world.messenger("7002");
    let refused = latecomer.text_event("hello");
    assert_eq!(world.platforms.post(Channel::Messenger, &refused).status, 503);
    assert_eq!(world.get("/readyz").status, 503);
    gate.open();

    assert_each_answered_once(&waiting);
    assert_has(&asker.answer_to(&question), "being made");
    limit_redis(&world, "0");
    world.get("/readyz").assert_ok();
    latecomer.post(&refused);
    assert_has(&latecomer.reply(0), "Heard");
}

#[test]
fn a_full_redis_still_takes_the_echo_that_prevents_a_repeat() {
    for channel in [Channel::Messenger, Channel::ZaloOa] {
        let world = World::running();
        let customer = world.customer(channel, "7001");
        world.platforms.queue([Mishap::CutAfterDelivery]);
        let gate = world.platforms.hold();
        customer.say("hello");
        gate.wait_for(1);

        limit_redis(&world, "1");
        gate.open();

        customer.audited(json!({"event": "delivery", "outcome": "delivered"}));
        assert_eq!(customer.replies().len(), 1, "{channel}");
    }
}

#[test]
fn a_zalo_token_is_renewed_and_kept_while_redis_is_full() {
    let mut world = World::running();
    world.zalo_oa("7001").ask("hello");
    let gate = world.model.hold();
    let marker = world.zalo_oa("7002").say("hello");

    limit_redis(&world, "1");
    world.platforms.zalo_tokens(|tokens| tokens.access_is_live = false);
    gate.open();

    world.zalo_oa("7002").answer_to(&marker);
    limit_redis(&world, "0");
    world.restart(Signal::SIGKILL);
    world.zalo_oa("7003").ask("hello");
    assert_eq!(world.platforms.zalo_tokens(|tokens| tokens.refreshes), 2);
}

#[test]
fn a_model_that_hangs_ends_in_one_apology_though_the_wait_outlasts_a_lease() {
    let world = World::running().start();
    let _gate = world.model.hold();
    let customer = world.messenger("7001");

    assert_has(&customer.exchange("hello"), "Sorry");

    customer.flagged("no_answer");
    assert_eq!(world.model.calls(), customer.events("model_call").len());
}

#[test]
fn a_spend_limit_is_reported_once_however_many_run_into_it() {
    let world = World::running().start();
    world.model.script(|_| Reply::error(400, "You have reached your specified API usage limits"));

    for (customer, _) in crowd(&world, Channel::Messenger, 4) {
        assert_has(&customer.reply(0), "Sorry");
    }
    assert_logged_once(&world, "spend limit");

    world.model.script(|turn| turn.read_back());
    world.messenger("7001").ask("hello");
    assert_logged_once(&world, "working again");
}

#[test]
fn a_throttled_platform_drops_nothing() {
    let throttles = [
        (Channel::Messenger, messenger::error(400, 613, 0)),
        (Channel::ZaloOa, zalo_oa::error(-32)),
        (Channel::ZaloBot, zalo_bot::error(429)),
    ];
    for (channel, throttle) in throttles {
        let world = World::new().movable_clock().start();
        world.platforms.script(move |_| Some(Mishap::Rejected(throttle.clone())));
        let waiting = crowd(&world, channel, 5);
        for (customer, _) in &waiting {
            customer.audited(json!({"event": "reply"}));
        }
        until("a refused send", || !world.platforms.attempts().is_empty());
        world.advance_clock(SignedDuration::from_mins(1));

        world.platforms.script(|_| None);
        world.advance_clock(SignedDuration::from_mins(1));

        assert_each_answered_once(&waiting);
        assert_eq!(world.model.calls(), 5, "{channel}");
    }
}

#[test]
fn throttling_outlasts_the_tries_that_a_failing_platform_gets() {
    let world = World::new().movable_clock().start();
    let throttle = messenger::error(400, 613, 0).with_header("retry-after", 2);
    world.platforms.queue(vec![Mishap::Rejected(throttle); 13]);
    let waiting = crowd(&world, Channel::Messenger, 1);

    until("the reply", || {
        world.advance_clock(SignedDuration::from_secs(1));
        !world.platforms.delivered().is_empty()
    });

    assert_each_answered_once(&waiting);
    assert_eq!(world.platforms.attempts().len(), 14);
}

#[test]
fn a_wait_that_a_platform_names_holds_that_channel_and_no_other() {
    let world = World::one_at_a_time();
    let throttle = messenger::error(400, 613, 0).with_header("retry-after", 3);
    world.platforms.queue([Mishap::Rejected(throttle)]);

    let waiting = crowd(&world, Channel::Messenger, 3);
    world.zalo_bot("7001").ask("hello");

    assert_each_answered_once(&waiting);
    let attempts = world.platforms.attempts();
    assert_eq!(attempts[1].channel, Channel::ZaloBot);
    assert!(attempts[2].at - attempts[0].at >= Duration::from_millis(2990));
}

#[test]
fn a_dead_token_is_reported_once_and_its_customers_are_answered_when_it_is_mended() {
    let world = World::running().start();
    world.platforms.script(|sent| {
        (sent.channel == Channel::Messenger)
            .then(|| Mishap::Rejected(messenger::error(400, 190, 0)))
    });
    let held = crowd(&world, Channel::Messenger, 4);
    until("each send to fail twice", || world.platforms.attempts().len() >= 8);
    world.zalo_bot("7001").ask("hello");
    assert_logged_once(&world, "MESSENGER_PAGE_TOKEN");

    world.platforms.script(|_| None);

    assert_each_answered_once(&held);
    assert_eq!(world.model.calls(), 5);
    assert_logged_once(&world, "working again");
}

#[test]
fn a_subscription_that_meta_dropped_is_restored_at_start() {
    let mut world = World::running();
    until("the first subscription", || !world.platforms.page_fields().is_empty());
    let fields = world.platforms.page_fields();

    world.platforms.drop_page_subscription();
    world.restart(Signal::SIGTERM);

    until("the subscription to be back", || world.platforms.page_fields() == fields);
}
