//! A process that is killed, frozen or asked to stop in the middle of an answer.

use serde_json::json;

use crate::support::{Channel, Marker, Mishap, Signal, World, assert_has, assert_lacks, until};

/// Kills the bot and starts another, with no wait for the dead one's leases.
pub fn crash(world: &mut World) {
    world.stop_bot(world.bots.len() - 1, Signal::SIGKILL);
    world.lapse_leases();
    world.start_bot();
}

#[test]
fn a_turn_cut_short_by_a_kill_is_taken_up_by_another_process() {
    let mut world = World::running();
    let gate = world.model.hold();
    let marker = world.messenger("7001").say("hello");
    gate.wait_for(1);
    world.start_bot();

    world.stop_bot(0, Signal::SIGKILL);
    gate.open();

    let customer = world.messenger("7001");
    let later = customer.say("anyone there?");
    customer.answer_to(&later);
    assert_eq!(Marker::all_in(&customer.replies().concat()), [marker, later]);
}

#[test]
fn a_send_that_arrived_after_a_kill_is_not_repeated() {
    for channel in [Channel::Messenger, Channel::ZaloOa] {
        let mut world = World::new().movable_clock().start();
        let gate = world.platforms.hold();
        world.customer(channel, "7001").say("hello");
        gate.wait_for(1);

        crash(&mut world);
        let customer = world.customer(channel, "7001");
        customer.audited(json!({"event": "delivery", "outcome": "retrying"}));
        gate.open();

        customer.ask("hello again");
        assert_eq!((customer.replies().len(), world.model.calls()), (2, 2), "{channel}");
    }
}

#[test]
fn a_send_lost_in_a_kill_is_made_again_without_another_model_call() {
    let mut world = World::new().movable_clock().start();
    world.platforms.queue([Mishap::CutBeforeDelivery]);
    let gate = world.platforms.hold();
    let marker = world.zalo_bot("7001").say("hello");
    gate.wait_for(1);

    crash(&mut world);
    gate.open();

    world.zalo_bot("7001").answer_to(&marker);
    assert_eq!((world.platforms.attempts().len(), world.model.calls()), (2, 1));
}

#[test]
fn a_frozen_process_that_wakes_does_not_repeat_what_another_has_answered() {
    let mut world = World::running();
    let gate = world.model.hold();
    let marker = world.messenger("7001").say("hello");
    gate.wait_for(1);
    world.freeze_bot(0);
    gate.open();
    world.start_bot();
    world.messenger("7001").answer_to(&marker);

    world.thaw_bot(0);
    world.stop_bot(0, Signal::SIGTERM).success();

    assert_eq!(world.platforms.attempts().len(), 1);
    assert_eq!(world.messenger("7001").events("reply").len(), 1);
}

#[test]
fn on_sigterm_the_answer_under_way_is_finished_and_new_messages_are_kept_for_the_next_process() {
    let mut world = World::running();
    let gate = world.model.hold();
    let under_way = world.messenger("7001").say("hello");
    gate.wait_for(1);

    world.bots[0].process.signal(Signal::SIGTERM);
    until("the bot to begin stopping", || world.log().contains("stopping"));
    let late = world.messenger("7002").say("hello");
    gate.open();
    world.bots[0].process.finish().success();

    assert!(under_way.is_in(&world.messenger("7001").replies().concat()));
    world.platforms.unsubscribe(&world.bots[0].url);
    world.start_bot();
    world.messenger("7002").answer_to(&late);
    assert_eq!((world.platforms.attempts().len(), world.model.calls()), (2, 2));
}

#[test]
fn an_answer_that_misses_the_deadline_for_stopping_is_left_to_the_next_process() {
    let mut world = World::new().movable_clock().start();
    let gate = world.model.hold();
    let marker = world.messenger("7001").say("hello");
    gate.wait_for(1);

    let stopped = world.stop_bot(0, Signal::SIGTERM);
    assert!(stopped.status.success());
    assert_has(&stopped.stderr, "answers under way");
    gate.open();
    world.lapse_leases();
    world.start_bot();

    assert!(marker.is_in(&world.messenger("7001").reply(0)));
}

#[test]
fn a_turn_that_has_crashed_five_times_ends_in_an_apology_and_breaks_no_later_one() {
    let mut world = World::new().movable_clock().start();
    let gate = world.model.hold();
    let poison = world.messenger("7001").say("hello");
    for tries in 1..=5 {
        gate.wait_for(tries);
        crash(&mut world);
    }

    let customer = world.messenger("7001");
    assert_has(&customer.reply(0), "Sorry");
    customer.flagged("no_answer");
    assert_eq!(world.model.calls(), 5);
    gate.open();
    customer.ask("hello again");
    assert_lacks(&world.model.last().request.to_string(), &poison.to_string());
}

#[test]
fn a_turn_is_run_again_if_redis_has_lost_one_of_its_writes() {
    let world = World::running();
    let (customer, model) = (world.messenger("7001"), world.model.hold());
    let marker = customer.say("hello");
    model.wait_for(1);

    // As a replica has it that missed the last write before it took over.
    let forget_a_write = "local c = cjson.decode(redis.call('GET', KEYS[1])) c.op = c.op - 1
        redis.call('SET', KEYS[1], cjson.encode(c))";
    world.redis.query::<()>(&["EVAL", forget_a_write, "1", "{shopbot}:c:messenger:7001"]);
    model.open();

    customer.answer_to(&marker);
    assert_eq!((world.model.calls(), customer.replies().len()), (2, 1));
}
