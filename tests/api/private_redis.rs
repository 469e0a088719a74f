//! The Redis that the bot runs for itself when there is no REDIS_URL.

use std::{fs, io::Write, os::unix::net::UnixStream, path::Path, thread};

use nix::{sys::signal::kill, unistd::Pid};
use serde_json::json;

use crate::support::{Marker, Signal, World, assert_has, until};

const AOF: &str = "data/appendonlydir/appendonly.aof.1.incr.aof";
const MANIFEST: &str = "data/appendonlydir/appendonly.aof.manifest";
const COPY: &str = "data/appendonly.aof.1.incr.aof.before-repair";

/// A running bot that has answered `messenger:7001`.
fn answered() -> (World, Marker) {
    let world = World::new().env("REDIS_URL", "").start();
    let marker = world.messenger("7001").say("hello");
    world.messenger("7001").audited(json!({"event": "delivery"}));
    (world, marker)
}

fn stopped() -> (World, Marker) {
    let (mut world, marker) = answered();
    world.stop_bot(0, Signal::SIGTERM);
    (world, marker)
}

fn append(world: &World, bytes: &[u8]) {
    fs::File::options().append(true).open(world.path(AOF)).unwrap().write_all(bytes).unwrap();
}

fn is_on_disk(path: &Path, marker: &Marker) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.any(|entry| is_on_disk(&entry.unwrap().path(), marker)),
        Err(_) => {
            path.is_file()
                && String::from_utf8_lossy(&fs::read(path).unwrap()).contains(&marker.to_string())
        }
    }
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
fn a_command_that_started_the_server_goes_on_beside_the_bot() {
    let (mut world, marker) = stopped();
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

#[test]
fn a_server_is_shared_by_commands_and_the_bot_and_stops_after_the_last() {
    let (mut world, marker) = stopped();
    let follow = || {
        let follower = world.spawn(&["audit", "--follow"]);
        until("the past events", || marker.is_in(&follower.stdout()));
        follower
    };
    let (mut first, mut second) = (follow(), follow());
    let pid = redis_pid(&world);

    first.stop(Signal::SIGKILL);
    let bot = world.start_bot();
    assert_remembers(&world, &marker);
    world.stop_bot(bot, Signal::SIGTERM).success();
    world.cli(&["backup", "copy"]).success();

    assert_eq!(redis_pid(&world), pid);
    second.stop(Signal::SIGTERM);
    until("Redis to stop", || redis_is_gone(&world));
}

#[test]
fn commands_run_at_once_with_the_bot_stopped_all_succeed() {
    let (world, marker) = stopped();

    thread::scope(|scope| {
        for file in ["a", "b", "c", "d"] {
            scope.spawn(|| {
                for _ in 0..3 {
                    assert!(marker.is_in(&world.cli(&["audit"]).success()));
                    world.cli(&["backup", file]).success();
                }
            });
        }
    });

    until("Redis to stop", || redis_is_gone(&world));
}

#[test]
fn forget_with_the_bot_stopped_leaves_no_text_on_disk_even_in_a_copy() {
    let (world, marker) = stopped();
    // Enough that a rewrite takes longer than Redis does to stop.
    let (value, mut writes) = ("x".repeat(100), String::new());
    for n in 100_000..400_000 {
        writes += &format!("*3\r\n$3\r\nSET\r\n$6\r\n{n}\r\n$100\r\n{value}\r\n");
    }
    append(&world, writes.as_bytes());
    fs::copy(world.path(AOF), world.path("data/temp-rewriteaof-1.aof")).unwrap();
    fs::copy(world.path(AOF), world.path(COPY)).unwrap();
    assert!(is_on_disk(&world.path("data"), &marker));

    world.cli(&["forget", "messenger:7001", "--yes"]).success();

    assert!(!is_on_disk(&world.path("data"), &marker));
}

#[test]
fn erasing_in_the_console_takes_the_text_off_the_disk() {
    let (world, marker) = answered();

    world.owner().submit("/console/conversations/1/erase", &[]);

    until("the text to go", || !world.path(AOF).exists());
    assert!(!is_on_disk(&world.path("data"), &marker));
}

#[test]
fn zeros_that_a_power_cut_left_are_cut_off_and_a_copy_is_kept() {
    for cut_short in ["", "*1\r\n$5\r\nMULTI\r\n*3\r\n$3\r\nSET\r\n$1\r\na\r\n$9\r\nhal"] {
        let (mut world, marker) = stopped();
        append(&world, &[cut_short.as_bytes(), &[0; 100_000]].concat());
        let damaged = fs::read(world.path(AOF)).unwrap();

        world.start_bot();

        assert_remembers(&world, &marker);
        assert!(fs::read(world.path(COPY)).unwrap() == damaged);
        assert_has(&world.log(), COPY);
    }
}

#[test]
fn other_damage_is_left_alone_and_the_step_that_is_named_works() {
    for file in [AOF, "data/appendonlydir/appendonly.aof.1.base.rdb", MANIFEST] {
        let (mut world, marker) = stopped();
        world.cli(&["backup", "copy"]).success();
        let mut damaged = fs::read(world.path(file)).unwrap();
        damaged.splice(20..20, *b"\0\0garbage\n");
        world.write(file, &damaged);

        let message = world.cli(&["serve"]).failure();

        assert_has(&message, "Move that folder elsewhere and run `shopbot restore FILE`");
        assert_has(&message, &format!("redis-check-aof --fix {MANIFEST}"));
        assert!(fs::read(world.path(file)).unwrap() == damaged);
        fs::rename(world.path("data/appendonlydir"), world.path("damaged")).unwrap();
        world.cli(&["restore", "copy"]).success();
        world.start_bot();
        assert_remembers(&world, &marker);
    }
}

/// Every write to `/dev/full` fails as it does on a full disk.
#[cfg(target_os = "linux")]
#[test]
fn with_the_disk_full_restarts_slow_down_and_name_the_disk() {
    let (world, marker) = answered();
    fs::rename(world.path(AOF), world.path("whole")).unwrap();
    std::os::unix::fs::symlink("/dev/full", world.path(AOF)).unwrap();
    kill(redis_pid(&world), Signal::SIGKILL).unwrap();
    let customer = world.messenger("7002");

    until("the fourth restart", || {
        world.platforms.post(customer.channel, &customer.text_event("hello"));
        world.log().contains("starts again in 800ms: the disk that holds DATA_DIR data is full")
    });

    assert!(world.log().matches("the private Redis stopped").count() <= 5);
    fs::rename(world.path("whole"), world.path(AOF)).unwrap();
    until("the bot to be ready", || world.get("/readyz").status == 200);
    assert_remembers(&world, &marker);
}
