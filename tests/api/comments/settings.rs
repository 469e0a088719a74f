//! Turning comments on, subscribing to them, and what `doctor` says.

use jiff::SignedDuration;

use super::*;
use crate::support::{Signal, assert_has, assert_lacks, platforms::comments::Action};

const SETTINGS: &str = "/console/shop/comments";

fn is_subscribed(world: &World) -> bool {
    world.platforms.page_fields().contains(&"feed".to_owned())
}

#[test]
fn comments_are_left_alone_until_the_owner_turns_them_on_in_the_console() {
    let world = World::running();
    let owner = world.owner();
    let early = Comment::new(Channel::Messenger, "7001", "call 0901000007");
    world.platforms.comment([&early]);
    until("the Page's subscription", || !world.platforms.page_fields().is_empty());
    assert!(!is_subscribed(&world));
    assert_eq!(world.redis.query::<Vec<String>>(&["KEYS", "*comments*"]), [""; 0]);
    assert_lacks(&owner.page("/console/more"), PAGE);

    let fields = [("shown", ""), ("reply", "on"), ("public_reply", "See your inbox!")];
    assert_has(&owner.submit(SETTINGS, &fields), "value=\"See your inbox!\"");

    ask(&world, &question("7002"));
    until("the public line", || world.platforms.done(Action::PublicReply).len() == 1);
    until("the subscription to comments", || is_subscribed(&world));
    assert!(world.platforms.page_fields().contains(&"messages".to_owned()));
    assert_has(&owner.page("/console/more"), PAGE);
    assert_has(&owner.page("/console/shop/history"), "Reply in private");
    assert_eq!(world.model.calls(), 1);
    assert_eq!(world.staff().get(SETTINGS).status, 403);
}

#[test]
fn comments_that_wait_when_replies_are_turned_off_are_listed() {
    let world = shop_with(&[REPLY]).start();
    let (owner, comment, model) = (world.owner(), question("7001"), world.model.hold());
    world.platforms.comment([&comment]);
    model.wait_for(1);

    owner.submit(SETTINGS, &[("shown", "[comments]\nreply = true")]);
    model.open();

    listed(&owner, &comment, "Replies were turned off");
    assert!(world.platforms.attempts().is_empty());
}

#[test]
fn a_mistake_under_comments_in_the_shop_file_is_named() {
    let long = format!("public_reply = \"{}\"", "a".repeat(301));
    for (line, words) in [("hide_phone = true", "hide_phone"), (&long, "longer than 300")] {
        assert_has(&shop_with(&[line]).cli(&["serve"]).failure(), words);
    }
}

#[test]
fn doctor_names_what_comments_lack() {
    let world = shop_with(&[REPLY, HIDE]);
    world.platforms.withhold("pages_manage_engagement");
    world.platforms.withhold("live_comments");

    let printed = world.cli(&["doctor"]).stdout;

    assert_has(&printed, "FAIL  comments   Messenger: the token lacks pages_manage_engagement;");
    assert_has(&printed, "FAIL  comments   Messenger: the Page is not subscribed to feed;");
    assert_has(
        &printed,
        "FAIL  comments   Instagram: the app's webhook does not take live_comments;",
    );
    assert_has(&printed, "ok    comments   Instagram: the token has the permissions");
    assert_lacks(&World::new().cli(&["doctor"]).stdout, "comments");
}

#[test]
fn doctor_passes_once_the_bot_has_subscribed_the_page() {
    let world = shop_with(&[REPLY]).start();
    world.platforms.withhold("pages_manage_engagement");
    until("the subscription to comments", || is_subscribed(&world));

    let printed = world.cli(&["doctor"]).stdout;

    assert_has(&printed, "ok    comments   Messenger: the Page sends its comments");
    assert_lacks(&printed, "FAIL  comments");
}

#[test]
fn comments_that_wait_on_a_channel_that_is_disconnected_are_listed() {
    let mut world = shop_with(&[REPLY]).movable_clock().start();
    let (comment, model) = (question_on(Channel::Instagram, "7001"), world.model.hold());
    world.platforms.comment([&comment]);
    model.wait_for(1);

    world.set_env("INSTAGRAM_ACCOUNT_ID", "");
    world.restart(Signal::SIGKILL);
    world.advance_clock(SignedDuration::from_mins(1));

    listed(&world.staff(), &comment, "Replies were turned off");
}
