//! The built-in order book and the menu, as staff run them.

use jiff::SignedDuration;
use serde_json::json;

use crate::{
    approvals::{HOME, add_banh_mi, approve, confirmed, form, looked_up, number, ordered, page_of},
    ordering::{self, answer, cafe, delivery, offered, told},
    support::{
        Browser, Customer, Reply, Signal, World,
        alerts::{self, AlertUrl},
        assert_has, assert_lacks, between,
        platforms::zalo_oa,
        until,
    },
};

const ORDERS: &str = "/console/orders";
const EXPORT: &str = "/console/orders/export";

fn booked<'a>(world: &'a World, staff: &Browser, id: &str) -> Customer<'a> {
    let customer = world.messenger(id);
    ordered(world, &customer);
    approve(staff, &customer);
    customer
}

fn tap(staff: &Browser, number: &str, stage: &str) -> String {
    staff.submit(&format!("{ORDERS}/{number}"), &[("stage", stage)])
}

/// Copies an order to SB2001 and on, each a microsecond older than the last.
fn copy_order(world: &World, number: &str, count: usize) {
    let script = "for n = 1, tonumber(ARGV[1]) do
        local order, at = '{shopbot}:order:SB' .. (2000 + n), string.format('%d', redis.call('HGET', KEYS[1], 'at') - n)
        redis.call('COPY', KEYS[1], order)
        redis.call('HSET', order, 'at', at)
        for _, index in ipairs({ 'orders', 'orders:open' }) do redis.call('ZADD', '{shopbot}:' .. index, at, 'SB' .. (2000 + n)) end
    end";
    world.redis.query(&[
        "EVAL",
        script,
        "1",
        &format!("{{shopbot}}:order:{number}"),
        &count.to_string(),
    ])
}

/// Restarts the bot, and waits for the hourly expiry that it starts with. That drops an alert of long ago.
fn sweep(world: &mut World) {
    until("the queue to empty", || world.is_idle());
    let () = world.redis.query(&["ZADD", "{shopbot}:alerts:chat", "1", "reminder 0"]);
    world.restart(Signal::SIGTERM);
    until("the expiry", || {
        world
            .redis
            .query::<Option<u64>>(&["ZSCORE", "{shopbot}:alerts:chat", "reminder 0"])
            .is_none()
    });
}

fn pass_days(world: &mut World, days: i64) {
    until("the queue to empty", || world.is_idle());
    world.advance_clock(SignedDuration::from_hours(24 * days));
    sweep(world);
}

/// All that is stored.
fn backup(world: &World) -> String {
    world.cli(&["backup", "all"]).success();
    world.read("all")
}

#[track_caller]
fn assert_anonymous(world: &World, more_traces: &[&str]) {
    let kept = backup(world);
    assert_has(&kept, "bạc xỉu");
    for trace in [&["901000009", "Le Loi", "it da"], more_traces].concat() {
        assert_lacks(&kept, trace);
    }
}

#[test]
fn each_status_tap_tells_the_customer_once_and_shows_in_lookups() {
    let world = cafe().start();
    let minh = world.staff();
    let customer = booked(&world, &minh, "7001");
    let number = number(&customer);
    for stage in ["out_for_delivery", "being_made", "delivered", "cancelled"] {
        let (before, words) = (customer.replies().len(), stage.replace('_', " "));
        assert_has(&tap(&minh, &number, stage), "The customer is being told");
        assert_has(&tap(&minh, &number, stage), "already had that status");
        assert_has(&looked_up(&world, &customer, "and now", "latest"), &words);
        assert_eq!(customer.reply(before), format!("Your order {number} is {words}."));
        assert_eq!(customer.replies().len(), before + 2);
    }
    assert_has(
        &minh.page(&page_of(&minh, &customer)),
        &format!("Minh set the status of {number}: delivered"),
    );
    assert_eq!(minh.post("/console/orders/1041", &[("stage", "delivered")]).status, 404);
    assert_eq!(minh.post(&format!("{ORDERS}/{number}"), &[("stage", "eaten")]).status, 400);
}

#[test]
fn today_keeps_older_open_orders_and_the_rest_are_under_their_day() {
    let world = cafe().movable_clock().start();
    let lan = world.owner();
    let number = number(&booked(&world, &lan, "7001"));
    booked(&world, &lan, "7002");
    tap(&lan, &number, "delivered");
    world.advance_clock(SignedDuration::from_hours(2 * 24));
    booked(&world, &lan, "7003");

    let numbers = |path: &str| {
        let page = lan.page(path);
        ["SB1001", "SB1002", "SB1003"].map(|number| page.contains(number))
    };
    assert_eq!(numbers(ORDERS), [false, true, true]);
    let export = lan.post(EXPORT, &[]).body;
    let day = between(&export, &format!("{number},"), " ");
    assert_eq!(numbers(&format!("{ORDERS}?day={day}")), [true, true, false]);
    assert_has(&lan.get("/console/orders?day=soon").body, "Write a day as");
}

#[test]
fn pages_and_the_export_reach_every_order_of_a_busy_day() {
    let world = cafe().start();
    let lan = world.owner();
    let number = number(&booked(&world, &lan, "7001"));
    copy_order(&world, &number, 399);

    assert_eq!(lan.post(EXPORT, &[]).body.lines().count(), 401);
    let (mut page, mut seen) = (lan.page(ORDERS), String::new());
    while page.contains("rel=\"next\"") {
        let older = between(&page, "rel=\"next\" href=\"", "\"").replace("&#38;", "&");
        seen += &std::mem::replace(&mut page, lan.page(&older));
    }
    seen += &page;
    assert!((2001..2400).all(|number| seen.contains(&format!("<h3>SB{number}"))));
}

#[test]
fn the_export_is_the_owners_is_logged_and_keeps_text_as_text() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let mut order = delivery("bac xiu", 2);
    order["items"][0]["note"] = "<b>ít</b>, \"đá\"".into();
    (order["address"], order["when"]) = ("=SUM(A1)".into(), "12/3".into());
    confirmed(&world, &customer, "hello", "request_order", order);
    assert_lacks(&lan.page(HOME), "<b>ít");
    approve(&lan, &customer);
    assert_lacks(&lan.page(ORDERS), "<b>ít");

    assert_eq!(world.staff().post(EXPORT, &[]).status, 403);
    let export = lan.post(EXPORT, &[]).body;
    assert!(export.starts_with("\u{feff}order_id,"), "{export}");
    let row = r#",being made,"2 × bạc xỉu (<b>ít</b>, ""đá"")",15000,79000,0901 000 009,'=SUM(A1),'12/3,,messenger:7001,0,,,,bot,,0,unpaid,,,0"#;
    assert!(export.ends_with(&format!("{row}\r\n")), "{export}");
    let logged = world.audit(&[]).into_iter().filter(|line| line["action"] == "export_orders");
    assert_eq!(logged.map(|line| line["staff"].clone()).collect::<Vec<_>>(), ["Lan"]);
}

#[test]
fn a_sold_out_switch_takes_effect_from_the_next_message() {
    let world = cafe().start();
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    let switch = |item, state| minh.post("/console/menu", &[("item", item), ("sold_out", state)]);
    customer.ask("hello");

    switch("bạc xỉu", "true");
    assert_eq!(minh.page("/console/menu").matches("aria-checked=\"false\"").count(), 1);
    world.model.queue([Reply::call("request_order", delivery("white coffee", 1))]);
    assert_has(&customer.ask("one white coffee"), "sold out");
    assert!(customer.events("request_made").is_empty());

    switch("bạc xỉu", "false");
    let summary = offered(&world, &customer, "now?", "request_order", delivery("bac xiu", 1));
    assert_has(&summary, "47.000đ");
    assert_eq!(switch("pho", "true").status, 400);
}

#[test]
fn orders_and_menu_are_hidden_from_a_shop_that_takes_no_orders_and_has_none() {
    let links = |staff: &Browser| {
        let page = staff.page("/console/more");
        [ORDERS, "/console/menu"].map(|path| page.contains(path))
    };
    assert_eq!(links(&cafe().shop_setting("ordering = false").start().staff()), [false; 2]);

    let world = cafe().start();
    let minh = world.staff();
    assert_eq!(links(&minh), [true; 2]);
    booked(&world, &minh, "7001");
    world.write("shop.toml", "name = 'Closed'");
    until("the menu to go", || links(&minh) == [true, false]);
}

#[test]
fn orders_outlive_the_history() {
    let mut world = cafe().env("RETENTION_DAYS", "7").movable_clock().start();
    let number = number(&booked(&world, &world.staff(), "7001"));
    until("the queue to empty", || world.is_idle());
    world.advance_clock(SignedDuration::from_hours(9 * 24));
    world.restart(Signal::SIGTERM);
    let customer = world.messenger("7001");
    until("the conversation to expire", || customer.audit().is_empty());

    let minh = world.staff();
    assert_has(&minh.page(ORDERS), "45 Le Loi");
    assert_has(&tap(&minh, &number, "delivered"), "could not be told");
    assert_has(&looked_up(&world, &customer, "my last order", "latest"), "2 × bạc xỉu");
}

#[test]
fn erasure_leaves_an_anonymous_order_and_no_trace_in_a_backup() {
    let world = cafe().start();
    let lan = world.owner();
    let customer = booked(&world, &lan, "7654321");
    let number = number(&customer);
    let friend = world.zalo_oa("8765432");
    let mut addition = add_banh_mi(&number);
    addition["add_items"][0]["note"] = "for Huong".into();
    confirmed(&world, &customer, "more", "request_order_change", add_banh_mi("latest"));
    approve(&lan, &customer);
    confirmed(&world, &friend, &format!("{number}, 0901000009"), "request_order_change", addition);
    approve(&lan, &friend);
    let backup_without = |who: &Customer, traces: &[&str]| {
        world.cli(&["forget", &who.to_string(), "--yes"]).success();
        world.cli(&["backup", &who.id]).success();
        traces.iter().for_each(|trace| assert_lacks(&world.read(&who.id), trace));
    };

    backup_without(&friend, &["8765432", "Huong"]);
    assert_has(&lan.page(ORDERS), "no chili");
    tap(&lan, &number, "cancelled");
    backup_without(&customer, &["7654321", "901000009", "Le Loi", "it da", "no chili"]);
    assert_has(&world.read(&customer.id), "order:SB1001");

    let page = tap(&lan, &number, "delivered");
    for part in ["bạc xỉu", "egg banh mi", "129.000đ", "were erased", "tag delivered"] {
        assert_has(&page, part);
    }
    assert!(customer.audit().is_empty());
}

#[test]
fn the_orders_own_chat_hears_of_a_change_that_another_asked_for() {
    let world = cafe().start();
    let minh = world.staff();
    let (owner, other) = (booked(&world, &minh, "7001"), world.zalo_oa("8001"));
    let before = owner.replies().len();
    confirmed(&world, &other, "0901000009", "request_order_change", add_banh_mi("latest-1"));
    assert_lacks(&approve(&minh, &other), "SB");
    assert_has(
        &owner.reply(before),
        &format!(
            "Order {} has been changed:\nAdded: 1 × egg banh mi: 25.000đ\nTotal: 104.000đ",
            number(&owner)
        ),
    );
}

#[test]
fn a_change_is_neither_confirmed_nor_approved_once_the_order_has_left() {
    let world = cafe().start();
    let minh = world.staff();
    let customer = booked(&world, &minh, "7001");
    confirmed(&world, &customer, "more", "request_order_change", add_banh_mi("latest"));
    offered(&world, &customer, "more", "request_order_change", add_banh_mi("latest"));
    let confirm = ordering::tap(&world, 0);
    tap(&minh, &number(&customer), "out_for_delivery");
    until("the news to be sent", || world.is_idle());

    assert_has(&told(&customer, "👍"), "anything you need");
    assert_has(&answer(&customer, &confirm()), "the order has left the shop");
    assert_has(&minh.submit(&form(&minh, "approve"), &[]), "has left the shop");
    assert_eq!(customer.events("request_approved").len(), 1);
}

#[test]
fn an_erased_customers_open_order_can_be_delivered_and_is_then_anonymised() {
    let mut world = cafe().start();
    let lan = world.owner();
    let customer = booked(&world, &lan, "7654321");
    let number = number(&customer);
    tap(&lan, &number, "out_for_delivery");

    let printed = world.cli(&["forget", "messenger:7654321", "--yes"]).success();

    for part in ["45 Le Loi", "0901000009", "it da"] {
        assert_has(&lan.page(ORDERS), part);
    }
    assert_has(&printed, &format!("Order {number} is still open"));
    assert_lacks(&backup(&world), "7654321");
    assert_lacks(&looked_up(&world, &customer, "my last order", "latest"), "bạc xỉu");

    tap(&lan, &number, "delivered");
    sweep(&mut world);
    assert_anonymous(&world, &[]);
}

#[test]
fn a_finished_order_loses_its_details_after_the_retention_time_and_an_open_one_when_it_is_finished()
{
    let mut world = cafe().env("RETENTION_DAYS", "1").movable_clock().start();
    let lan = world.owner();
    let customer = booked(&world, &lan, "7654321");
    confirmed(&world, &customer, "more", "request_order_change", add_banh_mi("latest"));
    approve(&lan, &customer);
    let (finished, open) = (number(&customer), number(&booked(&world, &lan, "7002")));
    tap(&lan, &finished, "delivered");
    sweep(&mut world);
    assert_has(&backup(&world), "no chili");

    pass_days(&mut world, 2);

    let kept = backup(&world);
    assert_has(&kept, "45 Le Loi");
    for trace in ["7654321", "no chili"] {
        assert_lacks(&kept, trace);
    }
    tap(&world.staff(), &open, "cancelled");
    sweep(&mut world);
    assert_anonymous(&world, &["messenger:"]);
}

#[test]
fn expiry_reaches_every_order_of_a_long_book() {
    let mut world = cafe().env("RETENTION_DAYS", "1").movable_clock().start();
    let lan = world.owner();
    let number = number(&booked(&world, &lan, "7654321"));
    tap(&lan, &number, "delivered");
    copy_order(&world, &number, 450);
    let () = world.redis.query(&["DEL", "{shopbot}:orders:open"]);

    pass_days(&mut world, 2);

    until("the last batch", || !backup(&world).contains("7654321"));
    assert_anonymous(&world, &[]);
}

#[test]
fn a_withdrawal_that_names_only_the_alias_reaches_orders_after_the_chat_has_expired() {
    let mut world = cafe().env("RETENTION_DAYS", "1").movable_clock().start();
    let (lan, customer) = (world.owner(), world.zalo_oa("8765432"));
    ordered(&world, &customer);
    approve(&lan, &customer);
    tap(&lan, &number(&customer), "delivered");
    pass_days(&mut world, 2);
    let customer = world.zalo_oa("8765432");
    assert!(customer.audit().is_empty());

    let event = customer.text_event("");
    customer.post(&json!({
        "event_name": "user_withdraw", "app_id": zalo_oa::APP_ID, "oa_id": zalo_oa::OA_ID, "user_id": "",
        "user_id_by_app": event["user_id_by_app"], "timestamp": event["timestamp"],
    }));

    assert_anonymous(&world, &["8765432", event["user_id_by_app"].as_str().unwrap()]);
}

#[test]
fn an_approval_waits_for_the_shops_url_for_as_long_as_its_events_are_kept() {
    let url = AlertUrl::start();
    url.answer_with(503);
    let world = cafe().env("ALERT_URL", &url.url()).env("ALERT_SECRET", alerts::SECRET);
    let mut world = world.env("RETENTION_DAYS", "7").movable_clock().start();
    booked(&world, &world.staff(), "7001");
    pass_days(&mut world, 4);
    let recent = number(&booked(&world, &world.staff(), "7002"));
    pass_days(&mut world, 4);

    url.answer_with(200);

    let approvals = || {
        let posts = url.accepted().into_iter().map(|post| post.json());
        posts.filter(|event| event["event"] == "request_approved").collect::<Vec<_>>()
    };
    until("the approval", || !approvals().is_empty());
    assert_eq!(approvals()[0]["order_id"], recent);
}

#[test]
fn a_shop_that_sets_its_url_later_is_not_sent_the_approvals_of_earlier_days() {
    let mut world = cafe().movable_clock().start();
    booked(&world, &world.staff(), "7001");

    pass_days(&mut world, 2);

    assert_eq!(world.redis.query::<u64>(&["ZCARD", "{shopbot}:alerts:url"]), 0);
}
