//! Comments that hold a phone.

use serde_json::json;

use super::*;
use crate::support::{
    Mishap, Response, assert_has, assert_lacks,
    platforms::{comments::Action, messenger},
    status,
};

fn with_phone(channel: Channel, author: &str) -> Comment {
    Comment::new(channel, author, "2 cups please, 090 1000 007")
}

#[test]
fn a_phone_is_hidden_and_shown_to_staff_without_any_reply() {
    let world = shop_with(&[HIDE]).start();
    let staff = world.staff();
    for channel in BOTH {
        let (phone, plain) = (with_phone(channel, "7001"), question_on(channel, "7002"));

        world.platforms.comment([&plain, &phone]);

        assert_has(&listed(&staff, &phone, "Has a phone, hidden"), "090 1000 007");
        assert!(world.platforms.is_hidden(&phone) && !world.platforms.is_hidden(&plain));
    }
    assert_eq!((world.model.calls(), listed_count(&world)), (0, 2));
    assert_has(&staff.page("/console/"), "Comments for staff");
}

#[test]
fn a_phone_is_hidden_while_replies_are_held_up_and_gets_no_public_line() {
    let world = shop_with(&[REPLY, HIDE, PUBLIC]).start();
    let (model, backlog) =
        (world.model.hold(), ["7001", "7002", "7003", "7004", "7005"].map(question));
    world.platforms.comment(&backlog);
    model.wait_for(4);
    let phone = with_phone(Channel::Messenger, "7006");

    world.platforms.comment([&phone]);
    until("the phone to be hidden", || world.platforms.is_hidden(&phone));
    model.open();

    listed(&world.staff(), &phone, "Answered in private");
    until("the others' public lines", || world.platforms.done(Action::PublicReply).len() == 5);
}

#[test]
fn the_shops_own_phone_and_a_shop_that_hides_nothing_leave_a_comment_public() {
    let world = shop_with(&[HIDE]);
    let file = world.read("shop.toml").replace("within 5 km.", "within 5 km. Call 0901000007.");
    let hiding = world.file("shop.toml", file).start();
    let replying = shop_with(&[REPLY]).start();
    for world in [hiding, replying] {
        world.platforms.comment([&with_phone(Channel::Messenger, "7001")]);
        until_settled(&world);

        assert!(world.platforms.tried(Action::Hide).is_empty());
        assert_eq!(listed_count(&world), 0);
    }
}

#[test]
fn a_phone_that_an_edit_adds_is_hidden_and_the_edit_gets_no_reply() {
    let world = shop_with(&[REPLY, HIDE]).start();
    let comment = question("7001");
    ask(&world, &comment);
    until_settled(&world);

    world.platforms.comment_with(&comment, json!({"verb": "edited", "message": "call 0901000007"}));

    let entry = listed(&world.staff(), &comment, "Has a phone, hidden");
    assert_has(&entry, "call 0901000007");
    assert_has(&entry, "Answered in private");
    assert_eq!(world.model.calls(), 1);
}

#[test]
fn hiding_is_tried_again_until_meta_says_that_it_worked() {
    let world = shop_with(&[HIDE]).start();
    world.platforms.fail_next(Action::Hide, Mishap::Rejected(messenger::error(500, 2, 0)));
    world.platforms.fail_next(Action::Hide, Mishap::Rejected(Response::new(200, "{}")));
    let comment = with_phone(Channel::Messenger, "7001");

    world.platforms.comment([&comment]);

    listed(&world.staff(), &comment, "Has a phone, hidden");
    assert_eq!(world.platforms.tried(Action::Hide).len(), 3);
}

#[test]
fn staff_are_told_of_a_phone_that_stays_public_and_a_reply_does_not_end_that_fault() {
    let world = shop_with(&[REPLY, HIDE]).start();
    let staff = world.staff();
    world.platforms.withhold("pages_manage_engagement");
    let refused = with_phone(Channel::Messenger, "7001");
    let live = Comment { is_live: true, ..with_phone(Channel::Instagram, "7002") };

    world.platforms.comment([&refused]);
    world.platforms.comment([&live]);

    assert_has(&listed(&staff, &refused, "could not be hidden"), "permission");
    listed(&staff, &live, "could not be hidden");
    ask(&world, &question("7003"));
    until_settled(&world);
    assert_has(&status::faulty_part(&staff, "comment_moderation"), "permission");
    assert_lacks(&status::part(&staff, "comments"), "<pre");
}
