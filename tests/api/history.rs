use serde_json::json;

use crate::support::{Marker, Reply, Signal, Turn, World, assert_has, assert_lacks};

#[test]
fn history_survives_a_restart_and_stays_with_its_customer() {
    let mut world = World::running();
    world.model.queue([Reply::text("Noted: no peanuts.")]);
    world.messenger("7001").exchange("I am allergic to something");
    world.restart(Signal::SIGTERM);

    for other in [world.messenger("7002"), world.zalo_oa("7001")] {
        other.ask("hello");
        assert!(!world.model.last().shows("allergic"));
    }
    world.messenger("7001").ask("do you remember?");

    let turn = world.model.last();
    let roles: Vec<_> = turn.messages().iter().map(|message| &message["role"]).collect();
    assert_eq!(roles, ["user", "assistant", "user"]);
    assert_has(&turn.messages()[0].to_string(), "I am allergic to something");
    assert_has(&turn.messages()[1].to_string(), "Noted: no peanuts.");
}

#[test]
fn an_earlier_turns_tool_results_are_not_replayed() {
    let world = World::running();
    let customer = world.messenger("7001");
    world
        .model
        .queue([Reply::call("get_order", json!({"order_id": "1041"})), Reply::text("Soon.")]);
    customer.exchange("order 1041, 0901000001");

    customer.ask("What time do you open?");

    let messages = world.model.last().request["messages"].to_string();
    for gone in ["coconut", "tool_use", "tool_result", "thinking"] {
        assert_lacks(&messages, gone);
    }
}

#[test]
fn a_long_history_loses_its_older_half_at_once_so_that_the_rest_stays_cached_and_proof_outlives_it()
{
    let world = World::running();
    let customer = world.messenger("7001");
    customer.ask("I am the oldest message: 1041, 0901000001");
    let markers: Vec<_> = (0..24)
        .map(|_| {
            let marker = customer.say("What time do you open?");
            customer.answer_to(&marker);
            marker
        })
        .collect();

    let turn = world.model.last();
    // Each question and each answer holds one marker.
    let shown = |turn: &Turn| Marker::all_in(&turn.request.to_string()).len();
    let turns = world.model.turns();
    assert_eq!(Vec::from_iter(turns[18..].iter().map(shown)), [37, 39, 21, 23, 25, 27, 29]);
    let [.., last_reply, _] = turn.messages() else { panic!("no history") };
    assert_eq!(last_reply["content"][0]["cache_control"], json!({"type": "ephemeral"}));
    assert_eq!(turns[20].messages()[0], turn.messages()[0]);
    assert!(!turn.shows("oldest message"));
    assert!(markers[10..].iter().all(|marker| turn.shows(&marker.to_string())));

    world.model.queue([Reply::call("get_order", json!({"order_id": "1041"}))]);
    assert_has(&customer.ask("and my drink?"), "coconut mocha");
}

#[test]
fn shops_that_share_a_redis_share_no_conversation() {
    let mut world = World::new().env("REDIS_PREFIX", "first").start();
    world.messenger("7001").ask("only for the first shop");
    world.set_env("REDIS_PREFIX", "second");
    world.set_env("ZALO_OA_REFRESH_TOKEN", "");
    world.restart(Signal::SIGTERM);

    world.messenger("7001").ask("hello");

    assert!(!world.model.last().shows("first shop"));
    let keys: Vec<String> = world.redis.query(&["KEYS", "*"]);
    assert!(keys.iter().all(|key| key.contains("{first}") || key.contains("{second}")), "{keys:?}");
}

#[test]
fn messages_that_arrive_while_the_model_works_get_one_answer() {
    let world = World::running();
    let customer = world.messenger("7001");
    let gate = world.model.hold();
    let first = customer.say("shop ơi");
    gate.wait_for(1);
    let markers = [first, customer.say("cho mình hỏi"), customer.say("mấy giờ đóng cửa")];
    gate.open();

    assert_eq!(Marker::all_in(&customer.reply(0)), markers);
    assert_eq!(world.model.calls(), 2);
    assert_eq!(customer.events("draft_discarded").len(), 1);
}

#[test]
fn a_customer_who_keeps_writing_is_answered_after_two_discarded_drafts() {
    let world = World::running();
    let customer = world.messenger("7001");
    let gate = world.model.hold();
    let mut markers = vec![customer.say("one")];
    for calls in 1..=3 {
        gate.wait_for(calls);
        markers.push(customer.say("one more"));
        gate.admit_one();
    }

    assert_eq!(Marker::all_in(&customer.reply(0)), markers[..3]);
    gate.open();
    assert_eq!(Marker::all_in(&customer.reply(1)), markers[3..]);
}

#[test]
fn a_slow_answer_holds_up_no_other_customer() {
    let world = World::running();
    let gate = world.model.hold();
    for psid in 7101..=7120 {
        world.messenger(&psid.to_string()).say("hello");
    }
    gate.wait_for(20);
    assert!(world.platforms.attempts().is_empty());
}

#[test]
fn customers_past_the_concurrency_limit_wait_their_turn() {
    let world = World::new().env("MAX_CONCURRENT_ANSWERS", "2").start();
    let crowd: Vec<_> = (7101..=7106).map(|psid| world.messenger(&psid.to_string())).collect();
    let gate = world.model.hold();
    let markers: Vec<_> = crowd.iter().map(|customer| customer.say("hello")).collect();
    gate.wait_for(2);
    crowd[5].audited(json!({"event": "message_in"}));
    assert_eq!(gate.arrived(), 2);

    gate.open();
    for (customer, marker) in crowd.iter().zip(&markers) {
        customer.answer_to(marker);
    }
}

#[test]
fn two_processes_answer_each_message_once_and_in_order() {
    let world = World::running().start();
    let customer = world.messenger("7001");

    let markers: Vec<_> = (0..12).map(|_| customer.say("and another")).collect();
    customer.answer_to(&markers[11]);

    assert_eq!(Marker::all_in(&customer.replies().join(" ")), markers);
}

#[test]
fn a_very_long_message_goes_to_staff_and_never_to_the_model() {
    let world = World::running();
    let customer = world.messenger("7001");

    customer.exchange(&"pasted essay ".repeat(400));

    customer.flagged("too_long");
    customer.ask("hello");
    assert!(world.model.calls() == 1 && !world.model.saw("pasted essay"));
}

#[test]
fn a_customer_past_the_hourly_limit_goes_to_staff_and_others_are_still_answered() {
    let world = World::new().env("MAX_ANSWERS_PER_HOUR", "2").start();
    let customer = world.messenger("7001");
    customer.ask("one");
    customer.ask("two");

    assert_lacks(&customer.exchange("three"), "Heard");

    customer.flagged("flood");
    world.messenger("7002").ask("hello");
    assert_eq!(world.model.calls(), 3);
}
