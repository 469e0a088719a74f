//! More comments than the bot may answer.

use jiff::SignedDuration;

use super::*;
use crate::support::{assert_has, platforms::comments::Action};

fn crowd(channel: Channel, size: usize) -> Vec<Comment> {
    (0..size).map(|n| question_on(channel, &(100_000 + n).to_string())).collect()
}

#[test]
fn a_chat_is_answered_while_2000_comments_wait_for_the_model() {
    let world = shop_with(&[REPLY]).env("MAX_CONCURRENT_ANSWERS", "1").start();
    let model = world.model.hold();
    crowd(Channel::Messenger, 2000).chunks(200).for_each(|some| world.platforms.comment(some));
    model.wait_for(4);

    // A new gate takes the calls from here on, and the comments' calls stay at the first.
    world.model.hold().open();
    world.messenger("7001").ask("hello");

    assert_eq!(world.model.calls(), 5);
    assert_has(&world.staff().page(PAGE), "Waiting for the bot: 2,000");
}

#[test]
fn comments_spend_at_most_half_of_the_budget_and_the_rest_are_listed() {
    let world = shop_with(&[REPLY]).env("DAILY_BUDGET_USD", "0.40").start().start();
    let comments = crowd(Channel::Messenger, 2000);

    comments.chunks(200).for_each(|some| world.platforms.comment(some));
    until_settled(&world);

    let calls = world.audit(&[]).into_iter().filter(|line| line["event"] == "model_call");
    let spent: f64 = calls.map(|call| call["cost_usd"].as_f64().unwrap()).sum();
    assert!((0.17..=0.20).contains(&spent), "spent {spent}");
    assert_eq!(world.platforms.delivered().len() + listed_count(&world), 2000);
    assert_has(&world.staff().page(PAGE), "The budget for comments is spent");
    world.messenger("7001").ask("hello");
}

#[test]
fn instagram_gets_fewer_than_750_replies_in_an_hour() {
    let world = shop_with(&[REPLY]).env("DAILY_BUDGET_USD", "1000").movable_clock().start();
    world.platforms.stop_echoes();

    for some in crowd(Channel::Instagram, 760).chunks(190) {
        world.platforms.comment(some);
        until_settled(&world);
    }

    assert_eq!((world.platforms.attempts().len(), listed_count(&world)), (700, 60));
    assert_has(&world.staff().page(PAGE), "Too many comments in an hour");
    ask(&world, &question("7001"));
    world.advance_clock(SignedDuration::from_mins(61));
    ask(&world, &question_on(Channel::Instagram, "7001"));
}

#[test]
fn a_person_gets_one_reply_under_a_post_and_five_in_a_day() {
    let world = shop_with(&[REPLY]).movable_clock().start();
    let under = |post: u32| question("7001").under(&format!("444000222_{post}"));
    let comments = [1, 1, 2, 3, 4, 5, 6].map(under);

    world.platforms.comment(&comments);
    until_settled(&world);

    assert_eq!((world.model.calls(), listed_count(&world)), (5, 2));
    let staff = world.staff();
    listed(&staff, &comments[1], "This person has had a reply today");
    listed(&staff, &comments[6], "This person has had a reply today");
    world.advance_clock(SignedDuration::from_hours(25));
    ask(&world, &under(1));
}

#[test]
fn a_post_gets_twenty_public_lines_in_a_day() {
    let world = shop_with(&[REPLY, PUBLIC]).start();
    world.platforms.comment(&crowd(Channel::Messenger, 25));
    until_settled(&world);

    let elsewhere = question("7001").under("444000222_901");
    ask(&world, &elsewhere);

    let lines = || world.platforms.done(Action::PublicReply);
    until("the line under the other post", || lines().iter().any(|line| line.id == elsewhere.id));
    assert_eq!((lines().len(), world.platforms.delivered().len()), (21, 26));
}

#[test]
fn beyond_10000_kept_comments_the_oldest_without_a_phone_go() {
    let world = shop_with(&[REPLY]).env("DAILY_BUDGET_USD", "0").start();
    let comments = crowd(Channel::Messenger, 10_200);
    let phone = Comment::new(Channel::Messenger, "7001", "2 cups, 0901000007");
    world.platforms.comment([&phone]);

    comments.chunks(200).for_each(|some| world.platforms.comment(some));
    until_settled(&world);

    let is_kept = |comment| {
        world.redis.query::<bool>(&["HEXISTS", "{shopbot}:comments", &stored_id(comment)])
    };
    assert_eq!(
        (listed_count(&world), is_kept(&comments[0]), is_kept(&comments[10_199])),
        (10_000, false, true)
    );
    assert!(is_kept(&phone));
}
