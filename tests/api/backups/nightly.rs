//! The private Redis's backups.

use std::{fs, os::unix::fs::PermissionsExt};

use jiff::{SignedDuration, tz::TimeZone};

use super::restored;
use crate::support::{
    Signal, World, assert_has, assert_lacks, clock,
    status::{faulty_part, part},
    until,
};

const DAY: SignedDuration = SignedDuration::from_hours(24);

/// A bot that has answered a customer, and has not seen a night yet.
fn private_shop() -> World {
    let world = World::new().env("REDIS_URL", "").movable_clock().start();
    world.messenger("7001").ask("durian please");
    world
}

/// Oldest first.
fn files(world: &World) -> Vec<String> {
    let entries = fs::read_dir(world.path("data/backups")).into_iter().flatten();
    let name = |entry: fs::DirEntry| format!("data/backups/{}", entry.file_name().display());
    let mut files: Vec<_> = entries.flatten().map(name).collect();
    files.sort();
    files
}

fn wait_for_backups_made(world: &World, count: usize) {
    until("the backup", || world.log().matches("the nightly backup is made").count() == count);
}

#[test]
fn a_night_brings_a_private_backup_that_restores_and_status_shows_its_time() {
    let world = private_shop();
    let owner = world.owner();
    assert_has(&part(&owner, "backup"), "None yet");

    world.advance_clock(DAY);
    let date = || TimeZone::get("Asia/Ho_Chi_Minh").unwrap().to_datetime(clock::now()).date();
    let earliest = date();
    wait_for_backups_made(&world, 1);

    let [file] = &files(&world)[..] else { panic!("{:?}", files(&world)) };
    let mode = |path| fs::metadata(world.path(path)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("data/backups"), mode(file)), (0o700, 0o600));
    assert_has(&restored(&world, file).cli(&["audit"]).success(), "durian");
    let shown = part(&owner, "backup");
    assert!(
        [earliest, date()].iter().any(|date| shown.contains(&format!("Last made: {date}"))),
        "{shown}"
    );
}

#[test]
fn a_server_that_is_off_at_night_catches_up_and_keeps_seven() {
    let mut world = private_shop();
    for night in 1..=8 {
        world.stop_bot(night - 1, Signal::SIGTERM);
        world.advance_clock(DAY);
        world.start_bot();
        wait_for_backups_made(&world, night);
        assert_eq!(files(&world).len(), night.min(7));
        if night == 1 {
            world.cli(&["forget", "messenger:7001", "--yes"]).success();
            assert_has(&world.read(&files(&world)[0]), "durian");
        }
    }
    files(&world).iter().for_each(|file| assert_lacks(&world.read(file), "durian"));
}

#[test]
fn a_failure_is_a_fault_until_a_backup_is_made_and_old_ones_still_go_on_time() {
    let world = private_shop();
    let owner = world.owner();
    world.advance_clock(DAY);
    wait_for_backups_made(&world, 1);
    let url = format!("unix://{}", world.path("data/redis.sock").display());
    let mut redis = redis::Client::open(url).unwrap().get_connection().unwrap();
    let mut allow =
        |rule| redis::cmd("ACL").arg(&["SETUSER", "default", rule]).exec(&mut redis).unwrap();

    allow("-scan");
    world.advance_clock(DAY);
    assert_has(&faulty_part(&owner, "backup"), "scan");
    assert_eq!(files(&world).len(), 1);

    world.write("data/backups/.nightly-partial-crashed", "durian");
    world.write("data/backups/the-owners-own", "");
    world.advance_clock(DAY * 6);
    until("the old backup to go", || files(&world) == ["data/backups/the-owners-own"]);

    allow("+scan");
    world.advance_clock(SignedDuration::from_hours(1));
    until("the fault to end", || !part(&owner, "backup").contains("<pre"));
    assert!(files(&world)[0].ends_with(".backup"));
}

#[test]
fn the_privacy_notice_promises_seven_days_only_where_the_bot_deletes_the_backups() {
    let private = World::new().env("REDIS_URL", "").start().get("/privacy").body;
    assert_has(&private, "backups for up to 7 days");
    assert_has(&private, "sao lưu hằng đêm của chúng tôi tối đa 7 ngày");
    let shared = World::running();
    assert_has(&shared.get("/privacy").body, "until the shop deletes them");
    assert_lacks(&shared.owner().page("/console/status"), "part-backup");
}
