//! What waits for a replica, and what happens without one.

use std::thread;

use serde_json::json;

use super::{
    alerted, alerting,
    failover::{Pair, socket_of},
};
use crate::support::{
    Channel, Marker, Reply, Signal, World,
    alerts::AlertUrl,
    assert_has, assert_lacks, bank, clock,
    platforms::comments::{Comment, batch},
    status::{faulty_part, part},
    until,
};

fn waits_made(world: &World) -> usize {
    let stats: String = world.redis.query(&["INFO", "commandstats"]);
    let calls = stats.split_once("cmdstat_wait:calls=").and_then(|(_, rest)| rest.split_once(','));
    calls.map_or(0, |(calls, _)| calls.parse().unwrap())
}

#[test]
fn a_redis_without_replicas_is_never_waited_for() {
    let world = World::running();

    world.messenger("7001").ask("hello");

    assert_eq!(waits_made(&world), 0);
    assert_lacks(&world.owner().page("/console/status"), "part-replica");
    assert_lacks(&world.cli(&["doctor"]).success(), "replica");
}

#[test]
fn a_message_a_comment_and_a_transfer_are_acknowledged_only_after_the_wait() {
    let world = World::new().shop_setting(bank::SETTING).env("SEPAY_SECRET", bank::SEPAY_SECRET);
    let file = world.read("shop.toml") + "\n[comments]\nreply = true\n";
    let pair = Pair::of(world.file("shop.toml", file));
    let world = &pair.world;
    let _no_replies = world.model.hold();
    let message = world.messenger("7001").text_event("hello");
    let comment = Comment::new(Channel::Messenger, "7002", "how much is it?");
    let comment = batch(Channel::Messenger, [comment.change()]);
    let webhooks: [&(dyn Fn() -> u16 + Sync); 3] = [
        &|| world.platforms.post(Channel::Messenger, &message).status,
        &|| world.platforms.post(Channel::Messenger, &comment).status,
        &|| world.sepay(&bank::sepay_transfer(1, 50_000, "rent")).status,
    ];

    for webhook in webhooks {
        thread::scope(|scope| {
            let gate = pair.waits.close();
            let status = scope.spawn(webhook);
            gate.wait_for(1);
            world.get("/readyz").assert_ok();
            assert!(!status.is_finished());
            gate.open();
            assert_eq!(status.join().unwrap(), 200);
        });
    }
}

#[test]
fn webhooks_that_come_during_a_wait_share_the_next() {
    let pair = Pair::of(World::new());
    let world = &pair.world;
    let model = world.model.hold();

    thread::scope(|scope| {
        let gate = pair.waits.close();
        for id in 7100..7108 {
            scope.spawn(move || world.messenger(&id.to_string()).send("hello"));
        }
        model.wait_for(8);
        gate.open();
    });

    // A busy machine may add the check that follows a missed wait.
    assert!((2..=3).contains(&waits_made(world)), "{}", waits_made(world));
}

#[test]
fn an_order_is_announced_to_the_customer_and_the_shop_only_after_the_wait() {
    let url = AlertUrl::start();
    let pair = Pair::of(alerting(&url));
    let (world, customer) = (&pair.world, pair.world.messenger("7001"));
    let order = json!({"items": [{"name": "black coffee", "quantity": 2}], "phone": "0901000009"});
    world.model.queue([Reply::call("request_order", order)]);
    customer.send("2 black coffee, 0901000009");
    customer.reply(0);
    until("the summary's delivery", || world.is_idle());

    thread::scope(|scope| {
        let gate = pair.waits.close();
        scope.spawn(|| {
            world.platforms.courier().deliver(Channel::Messenger, &customer.text_event("ok"))
        });
        until("the order's alert to be taken from its queue", || {
            let now = clock::now().as_millisecond();
            let [from, to] = [20_000, 31_000].map(|later| (now + later).to_string());
            world.redis.query::<u64>(&["ZCOUNT", "{shopbot}:alerts:url", &from, &to]) > 0
        });
        assert_eq!(customer.events("request_confirmed").len(), 1);
        assert_eq!((customer.replies().len(), url.accepted().len()), (1, 0));
        gate.open();
    });

    assert_has(&customer.reply(1), "is placed");
    alerted(&url, "request");
}

#[test]
fn a_message_whose_primary_dies_before_the_wait_is_stored_again_on_the_next() {
    let (mut pair, successor) = (Pair::of(World::new()), World::blank());
    let (marker, model) = (Marker::new(), pair.world.model.hold());
    let event = pair.world.messenger("7001").text_event(&format!("hello {marker}"));

    let (platforms, redis) = (&pair.world.platforms, &mut pair.world.redis);
    thread::scope(|scope| {
        let gate = pair.waits.close();
        let response = scope.spawn(|| platforms.post(Channel::Messenger, &event));
        gate.wait_for(1);
        *pair.endpoint.lock().unwrap() = socket_of(&successor);
        redis.kill();
        gate.open();
        response.join().unwrap().assert_ok();
    });

    assert!(marker.is_in(&successor.redis.dump()));
    model.open();
    pair.world.messenger("7001").answer_to(&marker);
}

#[test]
fn a_marker_on_another_server_does_not_vouch_for_a_write() {
    let (pair, successor) = (Pair::of(World::new()), World::blank());
    let _no_replies = pair.world.model.hold();

    // The bot's open connection stays with the old primary, and the one for the marker is yet to be made.
    *pair.endpoint.lock().unwrap() = socket_of(&successor);
    let marker = pair.world.messenger("7001").say("hello");

    assert!(marker.is_in(&successor.redis.dump()));
}

#[test]
fn with_its_replica_frozen_the_bot_answers_and_reports_a_fault_until_it_is_back() {
    let url = AlertUrl::start();
    let mut pair = Pair::of(alerting(&url));
    let (world, staff) = (&pair.world, pair.world.owner());
    assert_has(&part(&staff, "replica"), "Connected: 1");

    pair.standby.redis.process().signal(Signal::SIGSTOP);

    world.messenger("7001").ask("hello");
    assert_has(&alerted(&url, "fault_replica"), "Redis has no working replica");
    faulty_part(&staff, "replica");
    assert_has(&world.cli(&["doctor"]).success(), "warn  replica");

    pair.standby.redis.process().signal(Signal::SIGCONT);
    until("the fault to end", || !part(&staff, "replica").contains("<pre"));
}

#[test]
fn a_redis_that_refuses_wait_still_gets_customers_answered() {
    let pair = Pair::of(World::new());
    let () = pair.world.redis.query(&["ACL", "SETUSER", "default", "-wait"]);

    pair.world.messenger("7001").ask("hello");

    let staff = pair.world.owner();
    until("the refusal to be shown", || {
        let page = staff.page("/console/status");
        page.contains("part-replica") && part(&staff, "replica").contains("permissions")
    });
}
