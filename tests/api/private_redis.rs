//! The Redis that the bot runs for itself when there is no REDIS_URL.

use std::os::unix::net::UnixStream;

use nix::{sys::signal::kill, unistd::Pid};
use serde_json::json;

use crate::support::{Marker, Signal, World, assert_has, until};

/// A running bot that has answered `messenger:7001`.
fn answered() -> (World, Marker) {
    let world = World::new().env("REDIS_URL", "").start();
    let marker = world.messenger("7001").say("hello");
    world.messenger("7001").audited(json!({"event": "delivery"}));
    (world, marker)
}

fn redis_pid(world: &World) -> Pid {
    Pid::from_raw(world.read("data/redis.pid").trim().parse().unwrap())
}

/// Redis removes its pid file as it shuts down.
fn redis_is_gone(world: &World) -> bool {
    !world.path("data/redis.pid").exists()
        && UnixStream::connect(world.path("data/redis.sock")).is_err()
}

#[track_caller]
fn assert_remembers(world: &World, marker: &Marker) {
    world.messenger("7001").ask("hello again");
    assert!(world.model.last().shows(&marker.to_string()));
}

#[test]
fn a_second_bot_on_the_same_folder_is_refused_and_the_first_goes_on() {
    let (world, marker) = answered();
    let pid = redis_pid(&world);

    assert_has(&world.cli(&["serve"]).failure(), "another shopbot is using DATA_DIR");

    assert_remembers(&world, &marker);
    assert_eq!(redis_pid(&world), pid);
}

#[test]
fn audit_uses_the_running_server_or_starts_one_and_leaves_none_behind() {
    let (mut world, _) = answered();
    let pid = redis_pid(&world);
    let lines = world.audit(&[]);
    assert_eq!(redis_pid(&world), pid);

    world.stop_bot(0, Signal::SIGTERM).success();
    assert!(redis_is_gone(&world));

    assert_eq!(world.audit(&[]), lines);
    assert!(redis_is_gone(&world));
}

#[test]
fn a_command_that_started_the_server_gives_way_to_the_bot_and_goes_on() {
    let (mut world, marker) = answered();
    world.stop_bot(0, Signal::SIGTERM);
    let follower = world.spawn(&["audit", "--follow"]);
    until("the past events", || marker.is_in(&follower.stdout()));

    world.start_bot();
    let later = world.messenger("7001").say("hello again");

    until("the new event", || later.is_in(&follower.stdout()));
    drop(follower);
    assert_remembers(&world, &marker);
}

#[test]
fn a_server_that_dies_is_started_again_with_its_data() {
    let (world, marker) = answered();

    kill(redis_pid(&world), Signal::SIGKILL).unwrap();

    until("the death to be noticed", || world.log().contains("the private Redis stopped"));
    until("the bot to be ready", || world.get("/readyz").status == 200);
    assert_remembers(&world, &marker);
}

#[test]
fn a_killed_bot_leaves_no_server_running() {
    let (mut world, _) = answered();

    world.stop_bot(0, Signal::SIGKILL);

    until("Redis to stop", || redis_is_gone(&world));
}

#[test]
fn a_bot_started_straight_after_a_kill_has_the_history_and_the_unanswered_message() {
    let (mut world, marker) = answered();
    let gate = world.model.hold();
    let unanswered = world.messenger("7002").say("hello");
    gate.wait_for(1);

    world.restart(Signal::SIGKILL);
    gate.open();

    assert_remembers(&world, &marker);
    world.messenger("7002").answer_to(&unanswered);
}
