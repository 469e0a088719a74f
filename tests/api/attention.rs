//! A customer's message is always somebody's to answer: the bot's, or counted in Needs attention.

use jiff::SignedDuration;
use serde_json::json;

use crate::{
    ordering::delivery,
    staff::{page_sends, page_sent_ago, under_way},
    support::{
        Browser, Customer, Mishap, Reply, Signal, World, assert_has, assert_lacks, between, clock,
        platforms::{messenger, now_ms},
        until,
    },
};

/// The first conversation is the shop's own, which logs the account that each test makes first.
const PAGE: &str = "/console/conversations/2";
const PANCAKE: u64 = 123_456;

/// A tap on a page that has just been opened.
#[track_caller]
fn tap(staff: &Browser, action: &str) -> String {
    staff.submit_from(&staff.page(PAGE), &format!("{PAGE}/{action}"), &[])
}

#[track_caller]
fn reply(staff: &Browser, page: &str, text: &str) -> String {
    staff.submit_from(page, PAGE, &[("text", text)])
}

pub fn pause_shop(staff: &Browser, paused: bool) {
    staff.submit("/console/status/pause", &[("paused", &paused.to_string())]);
}

/// A customer to whom staff have put a question.
fn asked_by_staff<'a>(world: &'a World, staff: &Browser) -> Customer<'a> {
    let customer = under_way(world);
    reply(staff, &staff.page(PAGE), "đổi ly mới hay hoàn tiền?");
    customer.reply(1);
    assert!(!staff.needs_attention(PAGE));
    customer
}

#[test]
fn whatever_a_customer_sends_after_a_staff_reply_is_flagged_at_once() {
    let world = World::running();
    let staff = world.staff();
    let customer = asked_by_staff(&world, &staff);
    let thumb = json!({"sticker_id": 369_239_263_222_822_u64});
    let standby = json!({"id": messenger::PAGE_ID, "standby": [messenger::text("7001", "ly mới")]});

    for event in [
        customer.text_event("hoàn tiền nhé"),
        messenger::batch([messenger::attachment("7001", "image", thumb)]),
        json!({"object": "page", "entry": [standby]}),
    ] {
        customer.post(&event);
        assert!(staff.needs_attention(PAGE), "{event}");

        assert_has(&tap(&staff, "resolve"), "Nobody is waiting");
    }
    assert_eq!(world.model.calls(), 1);
}

#[test]
fn a_message_that_arrives_while_staff_type_still_waits_after_their_reply() {
    let world = World::running();
    let staff = world.staff();
    let customer = asked_by_staff(&world, &staff);
    let answered = customer.say("ly mới");
    let page = staff.page(PAGE);
    let unseen = customer.say("HỦY ĐƠN, mình dị ứng");

    assert_has(&reply(&staff, &page, "Dạ, quán làm ngay"), "still waits for an answer");

    assert!(staff.needs_attention(PAGE));
    customer.reply(2);
    tap(&staff, "hand_back");
    assert!(!answered.is_in(&customer.answer_to(&unseen)));
}

#[test]
fn a_reply_clears_no_flag_that_was_raised_while_staff_typed() {
    let world = World::running();
    let (staff, customer) = (world.staff(), under_way(&world));
    let page = staff.page(PAGE);
    world.model.queue([Reply::call("call_staff", json!({"reason": "An allergy"}))]);
    customer.ask("mình dị ứng");

    assert_has(&reply(&staff, &page, "Chào bạn"), "came while you wrote");

    assert_has(&staff.page("/console/"), "An allergy");
}

#[test]
fn a_reply_that_cancels_the_bots_unsent_answer_leaves_its_unseen_question_waiting() {
    let world = World::running();
    let (staff, customer) = (world.staff(), under_way(&world));
    let page = staff.page(PAGE);
    let refusal = Mishap::Rejected(messenger::error(500, 2, 0));
    world.platforms.script(move |sent| sent.text.contains("Heard").then(|| refusal.clone()));
    customer.say("mình dị ứng");
    customer.audited(json!({"event": "delivery", "outcome": "retrying"}));

    reply(&staff, &page, "Chào bạn");

    customer.audited(json!({"event": "delivery", "outcome": "cancelled"}));
    assert!(staff.needs_attention(PAGE));
}

#[test]
fn an_old_part_of_a_conversation_resolves_and_answers_nothing_newer() {
    let world = World::running();
    let staff = world.staff();
    let customer = asked_by_staff(&world, &staff);
    customer.say("HỦY ĐƠN, mình dị ứng");
    let old = staff.page(&format!("{PAGE}?before=2"));
    assert_lacks(between(&old, "<main", r#"class="beside""#), "dị ứng");

    assert_has(&staff.submit_from(&old, &format!("{PAGE}/resolve"), &[]), "Read it first");
    reply(&staff, &old, "Cảm ơn bạn");

    assert!(staff.needs_attention(PAGE));
}

#[test]
fn resuming_the_shop_gives_the_bot_what_still_waits_even_after_a_restart() {
    let mut world = World::running();
    let staff = world.staff();
    pause_shop(&staff, true);
    let (answered, left) = (world.messenger("7001").say("hi"), world.messenger("7002").say("hi"));
    reply(&staff, &staff.page(PAGE), "Chào bạn");
    world.messenger("7001").reply(0);
    assert!(staff.needs_attention("/console/conversations/3"));
    world.restart(Signal::SIGTERM);
    let staff = staff.moved_to(&world.url(""));

    pause_shop(&staff, false);

    world.messenger("7002").answer_to(&left);
    assert_has(&staff.page("/console/"), "Nobody is waiting");
    assert!(!world.model.saw(&answered.to_string()));
}

#[test]
fn a_message_from_a_pause_of_the_shop_outlasts_a_take_over_and_a_hand_back() {
    let world = World::running();
    let (staff, customer) = (world.staff(), world.messenger("7001"));
    pause_shop(&staff, true);
    let marker = customer.say("hello");
    tap(&staff, "take_over");
    tap(&staff, "hand_back");
    assert!(staff.needs_attention(PAGE));
    tap(&staff, "take_over");
    pause_shop(&staff, false);
    assert!(staff.needs_attention(PAGE));

    tap(&staff, "hand_back");

    customer.answer_to(&marker);
}

#[test]
fn a_reply_through_another_inbox_app_pauses_the_bot_which_later_reads_it() {
    let world = World::running();
    let (staff, customer) = (world.staff(), under_way(&world));

    page_sends(&customer, PANCAKE, "Chị giảm cho em 10k nhé");

    let marker = customer.say("cảm ơn chị");
    assert!(staff.needs_attention(PAGE));
    assert_eq!(world.model.calls(), 1);
    tap(&staff, "hand_back");
    customer.answer_to(&marker);
    assert!(world.model.last().shows("[Staff wrote] Chị giảm cho em 10k nhé"));
}

#[test]
fn a_reply_from_an_inbox_answers_only_messages_over_five_seconds_older() {
    let world = World::running();
    let staff = world.staff();
    let customer = asked_by_staff(&world, &staff);
    let mut message = messenger::text("7001", "HỦY ĐƠN");
    message["timestamp"] = (now_ms() - 20_000).into();
    customer.post(&messenger::batch([message]));

    page_sent_ago(&customer, "Quán làm ngay", 17_000);
    assert!(staff.needs_attention(PAGE));

    page_sent_ago(&customer, "Dạ, quán hủy rồi", 12_000);
    assert!(!staff.needs_attention(PAGE));
}

#[test]
fn a_message_to_someone_who_has_never_written_does_not_pause_the_bot() {
    let world = World::running();
    let customer = world.messenger("7001");
    page_sent_ago(&customer, "Cảm ơn bạn đã bình luận!", 60_000);

    customer.ask("giá sao shop");

    assert!(world.model.last().shows("Cảm ơn bạn đã bình luận!"));
}

fn set_clock_back_an_hour(world: &World) {
    world.advance_clock(SignedDuration::from_hours(-1));
}

#[test]
fn after_the_clock_goes_back_a_chat_with_staff_is_flagged_and_its_pause_still_ends() {
    let world = World::new().movable_clock().start();
    let (staff, customer) = (world.staff(), under_way(&world));
    page_sent_ago(&customer, "The owner here", 0);
    set_clock_back_an_hour(&world);

    let marker = customer.say("are you there?");

    assert!(staff.needs_attention(PAGE));
    world.advance_clock(SignedDuration::from_mins(31));
    customer.answer_to(&marker);
}

#[test]
fn after_the_clock_goes_back_a_reply_that_was_put_off_still_goes_out() {
    let world = World::new().movable_clock().start();
    let customer = under_way(&world);
    world.platforms.script(|_| Some(Mishap::Rejected(messenger::error(400, 190, 0))));
    let marker = customer.say("hello again");
    customer.audited(json!({"event": "delivery", "outcome": "retrying"}));

    set_clock_back_an_hour(&world);
    world.platforms.script(|_| None);

    customer.answer_to(&marker);
}

#[test]
fn after_the_clock_goes_back_a_customer_who_was_erased_can_write_again() {
    let world = World::new().movable_clock().start();
    let customer = under_way(&world);
    world.cli(&["forget", "messenger:7001", "--yes"]).success();
    set_clock_back_an_hour(&world);

    customer.ask("hello again");
}

fn today(world: &World, figure: &str) -> u64 {
    let days = world.redis.query::<Vec<String>>(&["KEYS", "{shopbot}:day:*"]);
    let day = days.into_iter().max().unwrap();
    world.redis.query::<Option<u64>>(&["HGET", &day, figure]).unwrap_or(0)
}

#[test]
fn taking_over_yesterdays_chat_counts_towards_today_only_once_someone_writes_in_it() {
    let world = World::new().movable_clock().start();
    let (staff, customer) = (world.staff(), under_way(&world));
    world.advance_clock(SignedDuration::from_hours(24));
    world.messenger("7002").ask("hello");
    let figures = || [today(&world, "conversations"), today(&world, "needed_staff")];

    tap(&staff, "take_over");
    assert_eq!(figures(), [1, 0]);

    customer.say("hello again");
    assert_eq!(figures(), [2, 1]);
}

#[test]
fn the_time_that_staff_hold_a_message_is_not_the_bots_wait() {
    let world = World::new().movable_clock();
    // Midnight UTC is 07:00 at the shop, so all that follows counts towards one day.
    world.advance_clock(SignedDuration::from_secs(86_400 - clock::now().as_second() % 86_400));
    let world = world.start();
    let (staff, customer) = (world.staff(), under_way(&world));
    let held_for = |minutes, release: &dyn Fn()| {
        let marker = customer.say("hello");
        world.advance_clock(SignedDuration::from_mins(minutes));
        release();
        customer.answer_to(&marker);
        until("the delivery", || world.is_idle());
    };

    tap(&staff, "take_over");
    held_for(20, &|| drop(tap(&staff, "hand_back")));
    tap(&staff, "take_over");
    held_for(30, &|| ());
    pause_shop(&staff, true);
    held_for(20, &|| pause_shop(&staff, false));

    assert_eq!(today(&world, "answers"), 4);
    assert!(today(&world, "wait_ms") < 20 * 60_000, "a hold was counted");
}

#[test]
fn a_turn_that_redis_cuts_short_is_logged_and_tried_again() {
    let world = World::running();
    let (customer, gate) = (world.messenger("7001"), world.model.hold());
    world.model.queue([Reply::call("get_order", json!({"order_id": "1041"}))]);
    let marker = customer.say("hello");
    gate.wait_for(1);

    world.redis.query::<()>(&["ACL", "SETUSER", "default", "-hincrby"]);
    gate.open();

    until("the log line", || world.log().contains("a turn was given up"));
    world.redis.query::<()>(&["ACL", "SETUSER", "default", "+hincrby"]);
    customer.answer_to(&marker);
}

#[test]
fn the_rest_of_a_reply_that_a_pause_of_the_shop_cuts_off_is_flagged() {
    let world = World::running();
    let (staff, customer) = (world.staff(), world.messenger("7001"));
    let refusal = Mishap::Rejected(messenger::error(500, 2, 0));
    world.platforms.script(move |sent| sent.text.contains("Total").then(|| refusal.clone()));
    let call =
        json!({"type": "tool_use", "name": "request_order", "input": delivery("black coffee", 1)});
    world.model.queue([Reply::blocks(
        [json!({"type": "text", "text": "We close at ten."}), call],
        "tool_use",
    )]);
    customer.send("one coffee, 0901000009");
    customer.audited(json!({"event": "delivery", "outcome": "retrying"}));

    pause_shop(&staff, true);

    customer.flagged("undelivered");
}

#[test]
fn a_first_message_that_an_echo_overtook_is_left_to_staff() {
    let world = World::running();
    let (staff, customer) = (world.staff(), world.messenger("7001"));
    page_sent_ago(&customer, "We are away", 10_000);
    let mut late = messenger::text("7001", "còn bánh không");
    late["timestamp"] = (now_ms() - 20_000).into();

    customer.post(&messenger::batch([late]));

    assert!(staff.needs_attention(PAGE));
}

#[test]
fn a_late_echo_clears_no_flag_that_was_raised_after_it_was_written() {
    let world = World::running();
    let (staff, customer) = (world.staff(), under_way(&world));
    world.platforms.queue([Mishap::Rejected(messenger::error(400, 551, 0))]);
    reply(&staff, &staff.page(PAGE), "Quán hoàn tiền nhé");
    customer.flagged("undelivered");

    page_sent_ago(&customer, "One moment", 20_000);

    assert!(staff.needs_attention(PAGE));
}

#[test]
fn a_like_after_a_greeting_that_outran_it_is_the_bots_to_answer() {
    let world = World::new().movable_clock().start();
    let (staff, customer) = (world.staff(), under_way(&world));
    world.advance_clock(SignedDuration::from_hours(13));
    page_sent_ago(&customer, "Welcome!", 0);

    customer.send("👍");

    assert_has(&customer.reply(1), "Just write");
    assert!(!staff.needs_attention(PAGE));
}
