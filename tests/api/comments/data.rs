//! Erasure, retention and backups.

use jiff::SignedDuration;

use super::*;
use crate::support::{Signal, assert_has, assert_lacks};

/// All that a backup would hold.
fn stored(world: &World) -> String {
    let _ = std::fs::remove_file(world.path("all.jsonl"));
    world.cli(&["backup", "all.jsonl"]).success();
    world.read("all.jsonl")
}

fn with_phone(author: &str) -> Comment {
    Comment::new(Channel::Messenger, author, &format!("call 0901000007 {}", Marker::new()))
}

#[test]
fn forget_erases_the_comments_of_someone_who_has_no_chat_and_a_redelivery_brings_none_back() {
    let world = shop_with(&[HIDE]).start();
    let (theirs, another) = (with_phone("7700123"), with_phone("7002"));
    world.platforms.comment([&theirs, &another]);
    until_settled(&world);

    let printed = world.cli(&["forget", "messenger:7700123", "--yes"]).success();
    world.platforms.comment([&theirs]);

    assert_has(&printed, "Erased");
    let stored = stored(&world);
    assert_lacks(&stored, "7700123");
    assert_lacks(&stored, &theirs.text);
    assert_has(&stored, &another.text);
}

#[test]
fn erasing_a_chat_in_the_console_erases_comments_that_came_under_another_id() {
    let world = shop_with(&[REPLY, HIDE]).start();
    let owner = world.owner();
    let comment = Comment { chat: "8800123".to_owned(), ..with_phone("7700123") };
    ask(&world, &comment);
    until_settled(&world);
    assert_has(&stored(&world), &comment.text);

    let erase = format!("{}/erase", newest_chat(&owner));
    owner.submit_from(&owner.page(&erase), &erase, &[]);

    let stored = stored(&world);
    for trace in ["7700123", "8800123", "0901000007"] {
        assert_lacks(&stored, trace);
    }
}

#[test]
fn listed_and_answered_comments_expire_with_the_retention_time() {
    let mut world = shop_with(&[REPLY, HIDE]).env("RETENTION_DAYS", "30").movable_clock().start();
    let (old, recent) = (with_phone("7700123"), with_phone("7002"));
    ask(&world, &old);
    until_settled(&world);
    world.advance_clock(SignedDuration::from_hours(20 * 24));
    ask(&world, &recent);
    until_settled(&world);

    world.advance_clock(SignedDuration::from_hours(11 * 24));
    world.restart(Signal::SIGTERM);

    until("the old comment to expire", || listed_count(&world) == 1);
    let stored = stored(&world);
    assert_lacks(&stored, "7700123");
    assert_lacks(&stored, &old.text);
    assert_has(&stored, &recent.text);
}

#[test]
fn a_restored_backup_has_the_list_and_answers_what_was_waiting() {
    let mut world = shop_with(&[REPLY, HIDE]).movable_clock().start();
    let (waiting, model) = (with_phone("7001"), world.model.hold());
    world.platforms.comment([&waiting]);
    model.wait_for(1);
    world.cli(&["backup", "backup.jsonl"]).success();
    world.stop_bot(0, Signal::SIGKILL);
    model.open();
    world.redis.query::<()>(&["FLUSHALL"]);

    world.cli(&["restore", "backup.jsonl"]).success();
    world.start_bot();
    world.advance_clock(SignedDuration::from_mins(1));

    reply_to(&world, &waiting);
    listed(&world.staff(), &waiting, "Has a phone, hidden");
}
