//! Meta and the model failing, processes dying, and two processes at once.

use jiff::SignedDuration;
use serde_json::json;

use super::*;
use crate::support::{
    Mishap, Reply, Signal, assert_has, assert_lacks,
    platforms::{
        comments::{Action, POST_TEXT, batch},
        messenger::error,
    },
    status,
};

const LEASE: SignedDuration = SignedDuration::from_secs(46);

#[test]
fn a_refused_send_is_tried_again_without_another_model_call() {
    let world = shop_with(&[REPLY]).start();
    world.platforms.queue([Mishap::Rejected(error(500, 2, 0))]);

    ask(&world, &question("7001"));

    assert_eq!((world.model.calls(), world.platforms.attempts().len()), (1, 2));
}

#[test]
fn a_send_with_no_clear_outcome_is_settled_by_its_echo() {
    let world = shop_with(&[REPLY]).start();
    world.platforms.queue([Mishap::CutAfterDelivery]);

    ask(&world, &Comment { chat: "8001".to_owned(), ..question("7001") });
    until_settled(&world);

    world.messenger("8001").audited(json!({"event": "delivery", "outcome": "delivered"}));
    assert_eq!((world.platforms.attempts().len(), listed_count(&world)), (1, 0));
}

#[test]
fn without_an_echo_metas_refusal_of_a_second_reply_shows_that_the_first_arrived() {
    let world = shop_with(&[REPLY]).start();
    world.platforms.stop_echoes();
    world.platforms.queue([Mishap::CutAfterDelivery, Mishap::CutAfterDelivery]);

    for channel in BOTH {
        ask(&world, &question_on(channel, "7001"));
    }
    until_settled(&world);

    for channel in BOTH {
        assert_eq!(world.customer(channel, "7001").events("reply").len(), 1);
    }
    assert_eq!((world.platforms.delivered().len(), listed_count(&world)), (2, 0));
}

#[test]
fn a_comment_that_cannot_be_answered_is_listed_with_the_cause() {
    let world = shop_with(&[REPLY]).start();
    let staff = world.staff();
    let refusals = [(10903, "cannot reach this person"), (10900, "has had its private reply")];
    for (code, cause) in refusals {
        let comment = question("7001");
        world.platforms.queue([Mishap::Rejected(error(400, code, 0))]);

        world.platforms.comment([&comment]);

        assert_has(&listed(&staff, &comment, "The reply was not delivered"), cause);
    }
    let (unanswered, picture) = (question("7002"), Comment::new(Channel::Messenger, "7003", ""));
    world.model.queue([Reply::error(401, "bad key")]);
    world.platforms.comment([&unanswered]);
    world.platforms.comment_with(&picture, json!({"photo": "https://scontent.fbcdn.net/a.jpg"}));

    listed(&staff, &unanswered, "The bot could not answer");
    listed(&staff, &picture, "Only a picture");
    status::faulty_part(&staff, "model");
    assert!(world.platforms.delivered().is_empty());
    assert!(world.messenger("7001").events("reply").is_empty());
}

#[test]
fn a_post_is_read_again_after_a_passing_failure_and_done_without_after_a_final_one() {
    let world = shop_with(&[REPLY]).start();
    world.platforms.fail_next(Action::ReadPost, Mishap::Rejected(error(500, 2, 0)));
    ask(&world, &question("7001"));
    assert!(world.model.last().shows(POST_TEXT));

    world.platforms.fail_next(Action::ReadPost, Mishap::Rejected(error(400, 100, 33)));
    ask(&world, &question("7002").under("444000222_901"));

    assert_has(&world.model.last().question(), "whose words are not known");
}

#[test]
fn error_368_stops_all_work_on_comments_until_staff_say_so_and_chats_go_on() {
    let world = shop_with(&[REPLY, HIDE]).start();
    let staff = world.staff();
    world.platforms.queue([Mishap::Rejected(error(400, 368, 0))]);
    let (first, next) =
        (question("7001"), Comment::new(Channel::Messenger, "7002", "call 0901000007"));

    for comment in [&first, &next] {
        world.platforms.comment([comment]);
        listed(&staff, comment, "Meta has restricted the Page");
    }

    listed(&staff, &next, "could not be hidden");
    assert_eq!((world.model.calls(), world.platforms.attempts().len()), (1, 1));
    world.messenger("7003").ask("hello");
    assert_has(&status::faulty_part(&staff, "comments"), "368");
    assert_lacks(&status::part(&staff, "messenger"), "<pre");

    staff.submit("/console/status/check", &[("part", "comments")]);
    ask(&world, &question("7004"));
    assert_lacks(&status::part(&staff, "comments"), "<pre");
}

#[test]
fn a_throttle_holds_the_channels_comments_for_as_long_as_meta_says() {
    let world = shop_with(&[REPLY]).movable_clock().start();
    let throttle = error(400, 80001, 0).with_header("retry-after", 600);
    world.platforms.queue([Mishap::Rejected(throttle)]);
    let (first, second) = (question("7001"), question("7002"));
    world.platforms.comment([&first]);
    until("the hold", || world.redis.query(&["EXISTS", "{shopbot}:comments:hold:messenger"]));

    world.platforms.comment([&second]);
    ask(&world, &question_on(Channel::Instagram, "7003"));
    assert_eq!((world.model.calls(), world.platforms.attempts().len()), (2, 2));

    world.advance_clock(SignedDuration::from_mins(11));
    reply_to(&world, &first);
    reply_to(&world, &second);
    assert_eq!(world.model.calls(), 3);
}

#[test]
fn a_missing_permission_is_a_fault_and_what_waits_an_hour_is_listed() {
    let world = shop_with(&[REPLY]).movable_clock().start();
    let staff = world.staff();
    world.platforms.queue([Mishap::Rejected(error(403, 200, 0))]);
    let comment = question("7001");
    world.platforms.comment([&comment]);
    assert_has(&status::faulty_part(&staff, "comments"), "permission");
    until("the hold", || world.redis.query(&["EXISTS", "{shopbot}:comments:hold:messenger"]));

    world.advance_clock(SignedDuration::from_mins(61));

    assert_has(&listed(&staff, &comment, "It waited too long"), "permission");
    ask(&world, &question("7002"));
    until("the fault to end", || !status::part(&staff, "comments").contains("<pre"));
}

#[test]
fn a_public_line_is_never_posted_again_after_a_cut_or_a_crash() {
    let mut world = shop_with(&[REPLY, PUBLIC]).movable_clock().start();
    world.platforms.fail_next(Action::PublicReply, Mishap::CutAfterDelivery);
    ask(&world, &question("7001"));
    until("the first line", || world.platforms.tried(Action::PublicReply).len() == 1);
    let hanging = world.platforms.hold_moderation();
    ask(&world, &question("7002"));
    hanging.wait_for(1);

    world.restart(Signal::SIGKILL);
    hanging.open();
    world.advance_clock(LEASE);
    until_settled(&world);
    let last = question("7003");
    ask(&world, &last);

    until("the last line", || {
        world.platforms.done(Action::PublicReply).iter().any(|it| it.id == last.id)
    });
    assert_eq!(world.platforms.tried(Action::PublicReply).len(), 3);
}

#[test]
fn a_crash_during_the_answer_the_send_or_the_hiding_loses_and_repeats_nothing() {
    let mut world = shop_with(&[REPLY, HIDE]).movable_clock().start();
    world.platforms.stop_echoes();
    let (sending, sends) = (question("7001"), world.platforms.hold());
    world.platforms.comment([&sending]);
    sends.wait_for(1);
    let (model, hiding) = (world.model.hold(), world.platforms.hold_moderation());
    let answering = Comment::new(Channel::Messenger, "7002", "call 0901000007");
    world.platforms.comment([&answering]);
    model.wait_for(1);
    hiding.wait_for(1);

    world.restart(Signal::SIGKILL);
    drop((sends, model, hiding));
    reply_to(&world, &sending);
    world.advance_clock(LEASE);
    until_settled(&world);

    for customer in ["7001", "7002"].map(|id| world.messenger(id)) {
        assert_eq!(customer.replies().len(), 1);
        assert_eq!((customer.events("comment").len(), customer.events("reply").len()), (1, 1));
    }
    listed(&world.staff(), &answering, "Has a phone, hidden");
}

#[test]
fn a_comment_that_cannot_be_stored_gets_no_200() {
    let mut world = shop_with(&[REPLY]).start();
    world.redis.kill();

    let body = batch(Channel::Messenger, [question("7001").change()]);

    assert_eq!(world.platforms.post(Channel::Messenger, &body).status, 503);
}

#[test]
fn two_processes_answer_each_comment_once() {
    let world = shop_with(&[REPLY]).start().start();
    let comments: Vec<_> = (7100..7140).map(|author| question(&author.to_string())).collect();

    for pair in comments.chunks(2) {
        world.platforms.comment(pair);
        world.platforms.comment(pair);
    }
    until_settled(&world);

    assert_eq!((world.model.calls(), world.platforms.attempts().len()), (40, 40));
    assert!(comments.iter().all(|comment| world.platforms.private_reply(comment).is_some()));
}

#[test]
fn a_reply_that_arrives_as_its_comment_is_deleted_is_still_on_record() {
    let world = shop_with(&[REPLY, PUBLIC]).start();
    let (sending, comment) = (world.platforms.hold(), question("7001"));
    world.platforms.comment([&comment]);
    sending.wait_for(1);

    world.platforms.comment_with(&comment, json!({"verb": "remove"}));
    sending.open();

    world.messenger("7001").audited(json!({"event": "delivery", "outcome": "delivered"}));
    until_settled(&world);
    assert!(world.platforms.tried(Action::PublicReply).is_empty());
    assert_eq!(world.redis.query::<u32>(&["HLEN", "{shopbot}:comments"]), 0);
}
