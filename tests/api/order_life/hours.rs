//! Opening hours, orders for later, and automatic acceptance.

use jiff::{
    SignedDuration, ToSpan,
    civil::{DateTime, Weekday},
    tz::TimeZone,
};
use serde_json::{Value, json};

use super::{book, card, last_number, models_notes};
use crate::{
    approvals::{HOME, confirmed, page_of},
    ordering::{cafe, delivery, offered, order, refusal, told},
    support::{
        Customer, World,
        alerts::{self, AlertUrl},
        assert_has, assert_lacks, clock, wait_for,
    },
};

fn now() -> DateTime {
    TimeZone::get("Asia/Ho_Chi_Minh").unwrap().to_datetime(clock::now())
}

/// Moves the clock on to the next Saturday at this time.
fn on_saturday_at(world: &World, hour: i8, minute: i8) {
    let then = now().date().nth_weekday(1, Weekday::Saturday).unwrap().at(hour, minute, 0, 0);
    world.advance_clock(SignedDuration::from_secs(now().duration_until(then).as_secs()));
}

fn in_days(days: i64, time: &str) -> String {
    format!("{} {time}", now().date() + days.days())
}

fn wanted(when: &str) -> Value {
    let mut order = delivery("bac xiu", 1);
    order["when"] = when.into();
    order
}

const WEEK: &str = r#"opening_hours = { mon = "06:30-11:00, 14:00-22:00", tue = "06:30-22:00", wed = "06:30-22:00", thu = "06:30-22:00", fri = "18:00-02:00", sat = "06:30-22:00", sun = "closed" }"#;

#[test]
fn a_closed_shop_takes_an_order_for_later_and_none_for_now() {
    let world = cafe().shop_setting(WEEK).movable_clock().start();
    on_saturday_at(&world, 23, 0);
    let (customer, monday) = (world.messenger("7001"), in_days(2, "06:30"));
    let refused = |order| refusal(&world, &customer, "0901000009", "request_order", order);

    for closed in [delivery("bac xiu", 1), wanted("Ngay bây giờ"), wanted(&in_days(1, "09:00"))]
    {
        assert_has(&refused(closed), &format!("next opens at {monday}"));
    }
    assert_has(
        &refused(wanted(&in_days(2, "12:00"))),
        &format!("next opens at {}", in_days(2, "14:00")),
    );
    assert_has(&refused(wanted(&in_days(0, "09:00"))), "has passed");
    assert_has(&models_notes(&world, &customer), &format!("[The shop is closed until {monday}]"));
    assert_has(&world.model.last().request["system"].to_string(), "sat: 06:30-22:00\\nsun: closed");

    for (when, shown) in [
        (in_days(2, "08:00"), "08:00, Monday"),
        (in_days(7, "01:30"), "01:30, Saturday"),
        ("sáng mai".into(), "sáng mai"),
    ] {
        assert_has(
            &offered(&world, &customer, "then", "request_order", wanted(&when)),
            &format!("Time: {shown}"),
        );
    }
}

#[test]
fn a_closed_date_closes_a_shop_that_has_no_weekly_hours() {
    let dates = format!("closed_on = [{}, \"{}\"]", now().date(), now().date() + 1.day());
    let world = cafe().shop_setting(&dates).start();

    let error = refusal(
        &world,
        &world.messenger("7001"),
        "0901000009",
        "request_order",
        delivery("bac xiu", 1),
    );

    assert_has(&error, "next opens at");
    assert_has(&world.model.last().request["system"].to_string(), "closed on ");
}

#[test]
fn the_hours_are_checked_again_at_the_yes() {
    let world = cafe().shop_setting(WEEK).movable_clock().start();
    on_saturday_at(&world, 21, 50);
    let customer = world.messenger("7001");
    order(&world, &customer, 1);
    world.advance_clock(SignedDuration::from_mins(15));

    assert_has(&told(&customer, "ok"), "closed at that time (it opens at 06:30, Monday");
    assert!(book(&world.owner()).is_empty());
}

#[test]
fn wrong_hours_stop_the_start_with_their_cause() {
    for (setting, cause) in [
        (r#"opening_hours = "7h-22h""#, "06:30-22:00"),
        (r#"opening_hours = { mon = "07:00-22:00" }"#, "tue is missing"),
        (r#"opening_hours = { monday = "07:00-22:00" }"#, "\"monday\" is not a weekday"),
        (r#"closed_on = ["06/02/2027"]"#, "write a date as 2027-02-06"),
    ] {
        assert_has(&cafe().shop_setting(setting).cli(&["serve"]).failure(), cause);
    }
}

#[test]
fn an_order_for_later_is_late_only_after_its_time() {
    let world = cafe().shop_setting("late_after_minutes = 45").movable_clock().start();
    on_saturday_at(&world, 9, 0);
    let (exact, vague) = (world.messenger("7001"), world.messenger("7002"));
    confirmed(&world, &exact, "hello", "request_order", wanted(&in_days(0, "15:00")));
    confirmed(&world, &vague, "hello", "request_order", wanted("sáng mai"));
    let is_late = |customer: &Customer| customer.ask("giao chưa shop").contains("taking too long");

    world.advance_clock(SignedDuration::from_hours(6));
    assert_eq!([is_late(&exact), is_late(&vague)], [false, false]);
    world.advance_clock(SignedDuration::from_hours(1));
    assert_eq!([is_late(&exact), is_late(&vague)], [true, false]);
}

#[test]
fn a_small_order_is_accepted_at_the_yes_and_announced() {
    let url = AlertUrl::start();
    let world = cafe().shop_setting("auto_accept_under = 79000").env("ALERT_URL", &url.url());
    let world =
        world.env("ALERT_SECRET", alerts::SECRET).env("ALERT_ZALO_CHAT_ID", "owner").start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    order(&world, &customer, 1);

    assert_has(&told(&customer, "ok"), "The shop has accepted your order");

    let number = last_number(&customer);
    assert_has(&lan.page(HOME), "Nobody is waiting");
    assert_has(&card(&lan, &number), "tag being_made");
    assert_has(
        &world.zalo_bot("owner").reply(0),
        &format!("Accepted automatically: {number}: 1 × bạc xỉu = 47.000đ"),
    );
    let event = wait_for("the event", || url.accepted().pop()).json();
    assert_eq!([&event["event"], &event["staff"]], ["request_approved", "automatic acceptance"]);
    assert_eq!(customer.events("request_approved")[0]["staff"], json!("automatic acceptance"));
    assert_lacks(&lan.page(&page_of(&lan, &customer)), "auto_accept");
}

#[test]
fn staff_still_decide_a_large_order_a_time_in_words_and_a_fourth_open_order() {
    let world = cafe().shop_setting("auto_accept_under = 79000").start();
    let (lan, eager) = (world.owner(), world.messenger("7003"));

    confirmed(&world, &world.messenger("7001"), "hello", "request_order", delivery("bac xiu", 2));
    confirmed(&world, &world.messenger("7002"), "hello", "request_order", wanted("tối nay"));
    for _ in 0..4 {
        order(&world, &eager, 1);
        told(&eager, "ok");
    }

    let accepted = "being made 47000";
    assert_eq!(
        book(&lan),
        ["placed 79000", "placed 47000", accepted, accepted, accepted, "placed 47000"]
    );
}
