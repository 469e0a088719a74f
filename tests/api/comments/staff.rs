//! The pause, chats that staff have, and the Comments page.

use serde_json::json;

use super::*;
use crate::support::{
    alerts::{self, AlertUrl},
    assert_has, assert_lacks,
};

fn pause(staff: &Browser, paused: &str) {
    staff.submit("/console/status/pause", &[("paused", paused)]);
}

/// Presses Done in the comment's entry, as that was `shown`.
fn done(staff: &Browser, comment: &Comment, shown: &str) -> String {
    let version = between(shown, "name=\"version\" value=\"", "\"");
    staff.submit("/console/comments/done", &[("id", &stored_id(comment)), ("version", version)])
}

#[test]
fn a_page_from_before_an_edit_cannot_take_the_comments_new_phone_off_the_list() {
    let world = shop_with(&[REPLY]).start();
    let (staff, comment) = (world.staff(), question("7001"));
    pause(&staff, "true");
    world.platforms.comment([&comment]);
    let shown = listed(&staff, &comment, "Facebook");

    world.platforms.comment_with(&comment, json!({"verb": "edited", "message": "call 0901000007"}));

    assert_has(&done(&staff, &comment, &shown), "has been edited");
    staff.submit("/console/comments/clear", &[("up_to", "9999999999999")]);
    listed(&staff, &comment, "0901000007");
}

#[test]
fn a_private_reply_gives_way_to_a_chat_that_has_gone_on_meanwhile() {
    let world = shop_with(&[REPLY]).start();
    let (staff, comment, model) = (world.staff(), question("7001"), world.model.hold());
    world.platforms.comment([&comment]);
    model.wait_for(1);

    world.messenger("7001").send("how much?");
    model.wait_for(2);
    model.open();

    listed(&staff, &comment, "chatting with the bot");
    assert!(world.platforms.private_reply(&comment).is_none());
}

#[test]
fn a_paused_shop_hides_phones_and_lists_comments_which_staff_can_give_back_to_the_bot() {
    let world = shop_with(&[REPLY, HIDE]).start();
    let staff = world.staff();
    pause(&staff, "true");
    let (plain, phone) = (question("7001"), Comment::new(Channel::Messenger, "7002", "0901000007"));

    world.platforms.comment([&plain, &phone]);

    listed(&staff, &plain, "The bot was paused");
    listed(&staff, &phone, "Has a phone, hidden");
    assert_eq!(world.model.calls(), 0);
    let retry = || staff.submit("/console/comments/retry", &[("id", &stored_id(&plain))]);
    assert_has(&retry(), "Resume it first");
    pause(&staff, "false");
    retry();
    reply_to(&world, &plain);
    assert_eq!(entry(&staff, &plain), None);
}

#[test]
fn no_reply_starts_once_staff_have_taken_over_the_commenters_chat() {
    let world = shop_with(&[REPLY]).start();
    let (staff, customer) = (world.staff(), world.messenger("8001"));
    let by_them = || Comment { chat: "8001".to_owned(), ..question("7001") };
    ask(&world, &by_them());
    until_settled(&world);
    customer.ask("hello");
    let (comment, model) = (by_them().under("444000222_901"), world.model.hold());
    world.platforms.comment([&comment]);
    model.wait_for(1);

    let chat = newest_chat(&staff);
    staff.submit_from(&staff.page(&chat), &format!("{chat}/take_over"), &[]);
    model.open();

    assert_has(&listed(&staff, &comment, "Staff have this customer"), &chat);
    assert!(world.platforms.private_reply(&comment).is_none());
}

#[test]
fn a_blocked_customers_comment_is_neither_answered_nor_listed() {
    let world = shop_with(&[REPLY]).start();
    let staff = world.staff();
    world.messenger("7001").ask("hello");
    let chat = newest_chat(&staff);
    staff.submit_from(&staff.page(&chat), &format!("{chat}/block"), &[]);

    world.platforms.comment([&question("7001")]);
    until_settled(&world);

    assert_eq!((world.model.calls(), listed_count(&world)), (1, 0));
}

#[test]
fn staff_take_comments_off_the_list_but_never_a_phone_or_a_newer_one_unseen() {
    let world = shop_with(&[REPLY, HIDE]).start();
    let staff = world.staff();
    pause(&staff, "true");
    let phone = Comment::new(Channel::Messenger, "7001", "<b>call</b> 0901000007");
    let many: Vec<_> = (7100..7350).map(|author| question(&author.to_string())).collect();
    world.platforms.comment([&phone]);
    world.platforms.comment(&many);
    until_settled(&world);
    let page = staff.page(PAGE);
    assert_has(between(&page, "<article", "</article>"), "0901000007");
    assert_lacks(&page, "<b>call");
    assert_has(&staff.page(&format!("{PAGE}?from=240")), "241–251 / 251");
    let newer = question("7002");
    world.platforms.comment([&newer]);
    until_settled(&world);

    let up_to = between(&page, "name=\"up_to\" value=\"", "\"");
    staff.submit("/console/comments/clear", &[("up_to", up_to)]);

    assert_eq!(listed_count(&world), 2);
    assert!(entry(&staff, &newer).is_some());
    let shown = entry(&staff, &phone).unwrap();
    assert_lacks(&done(&staff, &phone, &shown), "0901000007");
    assert_has(&done(&staff, &phone, &shown), "dealt with that already");
    assert_eq!(world.redis.query::<u64>(&["HLEN", "{shopbot}:comments"]), 1);
}

#[test]
fn the_list_is_in_vietnamese_too_and_needs_a_sign_in() {
    let world = shop_with(&[HIDE]).start();
    let (staff, comment) = (world.staff(), Comment::new(Channel::Messenger, "7001", "0901000007"));
    world.platforms.comment([&comment]);

    staff.get("/console/language?to=vi");

    listed(&staff, &comment, "Có số điện thoại, đã ẩn");
    assert_eq!(world.browser().get(PAGE).status, 303);
}

#[test]
fn staff_are_alerted_of_listed_comments_without_their_words() {
    let url = AlertUrl::start();
    let world =
        shop_with(&[HIDE]).env("ALERT_URL", &url.url()).env("ALERT_SECRET", alerts::SECRET).start();

    world.platforms.comment([&Comment::new(Channel::Messenger, "7001", "call 0901000007")]);

    let line = url.lines(1).remove(0);
    assert_eq!([&line["kind"], &line["link"]], ["comments", PAGE]);
    assert_lacks(&url.accepted()[0].body, "0901000007");
}
