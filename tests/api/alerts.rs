//! Reaching staff who are not watching, and telling customers when staff are away.

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use serde_json::{Value, json};

use crate::support::{
    Channel, Customer, Mishap, Reply, World,
    alerts::{self, AlertUrl},
    assert_has, assert_lacks,
    platforms::{messenger, zalo_bot},
    shop,
    status::{faulty_part, part},
    until, wait_for,
};
use crate::{
    approvals::{approve, ordered, page_of},
    ordering::cafe,
};

const STAFF_CHAT: &str = "9900";

fn alerting(url: &AlertUrl) -> World {
    World::new()
        .env("PUBLIC_URL", "https://bot.example.com")
        .env("ALERT_URL", &url.url())
        .env("ALERT_SECRET", alerts::SECRET)
}

fn asks_for_a_person<'a>(world: &'a World, id: &str) -> Customer<'a> {
    world.model.queue([Reply::call("call_staff", json!({"reason": "found a hair in the latte"}))]);
    let customer = world.messenger(id);
    customer.ask("there is a hair in my latte");
    customer
}

fn sends_a_photo(customer: &Customer) {
    let photo = json!({"url": "https://cdn.example.com/a.jpg"});
    customer.post(&messenger::batch([messenger::attachment(&customer.id, "image", photo)]));
}

fn kinds(lines: &[Value]) -> Vec<&str> {
    lines.iter().map(|line| line["kind"].as_str().unwrap()).collect()
}

#[test]
fn a_flag_is_posted_signed_with_its_kind_and_a_link_and_none_of_the_customers_words() {
    let url = AlertUrl::start();
    let world = alerting(&url).start();

    asks_for_a_person(&world, "7001");

    let line = url.lines(1).remove(0);
    let post = url.accepted().remove(0);
    assert_eq!(
        post.signature,
        format!("sha256={}", messenger::hmac_hex(alerts::SECRET, &post.body))
    );
    let link = "https://bot.example.com/console/conversations/1";
    assert_eq!((&line["kind"], &line["link"]), (&json!("staff_called"), &json!(link)));
    assert_eq!(post.json()["text"], format!("Mộc\nNeeds a person: {link}"));
    assert_lacks(&post.body, "hair");
}

#[test]
fn a_flag_reaches_the_staff_chat_on_zalo_even_if_the_first_send_fails() {
    let world = World::new().env("ALERT_ZALO_CHAT_ID", STAFF_CHAT).start();
    let platforms = &world.platforms;
    platforms
        .script(|sent| (sent.to == STAFF_CHAT).then(|| Mishap::Rejected(zalo_bot::error(500))));
    asks_for_a_person(&world, "7001");
    wait_for("a first try", || platforms.attempts().into_iter().find(|sent| sent.to == STAFF_CHAT));

    platforms.script(|_| None);

    let alert = world.customer(Channel::ZaloBot, STAFF_CHAT).reply(0);
    assert_eq!(alert, "Mộc\nNeeds a person: /console/conversations/1");
}

#[test]
fn an_alert_to_the_staff_chat_waits_as_long_as_zalo_asks() {
    let world = World::new().env("ALERT_ZALO_CHAT_ID", STAFF_CHAT).start();
    let platforms = &world.platforms;
    let throttle = || Mishap::Rejected(zalo_bot::error(429).with_header("retry-after", 3));
    platforms.script(move |sent| (sent.to == STAFF_CHAT).then(throttle));

    asks_for_a_person(&world, "7001");

    let wait = wait_for("a second try", || {
        let mut tries = platforms.attempts().into_iter().filter(|sent| sent.to == STAFF_CHAT);
        let first = tries.next()?;
        Some(tries.next()?.at - first.at)
    });
    assert!(wait.as_millis() >= 2990, "{wait:?}");
}

#[test]
fn alerts_that_were_refused_are_sent_again_and_repeats_are_merged() {
    let url = AlertUrl::start();
    url.answer_with(503);
    let world = alerting(&url).start();
    asks_for_a_person(&world, "7001");
    url.wait_for_a_refusal();
    asks_for_a_person(&world, "7001");

    url.answer_with(200);
    url.lines(1);
    sends_a_photo(&world.messenger("7002"));

    assert_eq!(kinds(&url.lines(2)), ["staff_called", "attachment"]);
}

#[test]
fn two_processes_send_an_alert_once() {
    let url = AlertUrl::start();
    let world = alerting(&url).start().start();
    asks_for_a_person(&world, "7001");
    url.lines(1);

    sends_a_photo(&world.messenger("7002"));

    assert_eq!(kinds(&url.lines(2)), ["staff_called", "attachment"]);
}

#[test]
fn a_flag_that_nobody_opens_is_sent_once_more_after_three_minutes() {
    let url = AlertUrl::start();
    let world = alerting(&url).movable_clock().start();
    asks_for_a_person(&world, "7001");
    url.lines(1);

    url.pass_minutes(&world, 2);
    sends_a_photo(&world.messenger("7002"));
    assert_eq!(url.lines(2)[1]["reminder"], false);
    url.pass_minutes(&world, 1);
    assert_eq!(url.lines(3)[2]["text"], "Needs a person (still waiting)");
    url.pass_minutes(&world, 10);

    assert_eq!(kinds(&url.lines(4)), ["staff_called", "attachment", "staff_called", "attachment"]);
}

#[test]
fn opening_the_conversation_cancels_its_reminder() {
    let url = AlertUrl::start();
    let world = alerting(&url).movable_clock().start();
    asks_for_a_person(&world, "7001");
    url.lines(1);
    sends_a_photo(&world.messenger("7002"));
    url.lines(2);

    world.staff().page("/console/conversations/1");
    url.pass_minutes(&world, 3);

    assert_eq!(kinds(&url.lines(3)), ["staff_called", "attachment", "attachment"]);
}

#[test]
fn a_fault_is_alerted_once_with_a_link_to_the_status_page() {
    let url = AlertUrl::start();
    let world = alerting(&url).start();
    world.platforms.script(|_| Some(Mishap::Rejected(messenger::error(400, 190, 0))));

    for id in ["7001", "7002"] {
        world.messenger(id).say("hello");
    }
    let dead_token = url.lines(1).remove(0);
    world.write("orders.csv", "nothing,useful\n1,2\n");

    assert_eq!(dead_token["link"], "https://bot.example.com/console/status");
    assert_eq!(kinds(&url.lines(2)), ["fault_messenger", "fault_orders"]);
}

#[test]
fn a_url_that_keeps_refusing_is_reported_to_the_chat() {
    let url = AlertUrl::start();
    url.answer_with(404);
    let world = alerting(&url).env("ALERT_ZALO_CHAT_ID", STAFF_CHAT).start();

    asks_for_a_person(&world, "7001");

    assert_has(&world.zalo_bot(STAFF_CHAT).reply(1), "Alerts are not reaching the webhook");
}

#[test]
fn a_spent_budget_is_alerted() {
    let url = AlertUrl::start();
    let world = alerting(&url).env("DAILY_BUDGET_USD", "0").start();

    world.messenger("7001").exchange("hello");

    assert!(kinds(&url.lines(2)).contains(&"fault_budget"));
}

#[test]
fn discord_and_google_chat_get_the_whole_text_in_their_formats_and_nobody_is_pinged() {
    let name = format!("@everyone <users/all> {}", "trà ".repeat(1200));
    for (address, field) in [
        (AlertUrl::discord_url as fn(&AlertUrl) -> String, "content"),
        (AlertUrl::google_chat_url, "text"),
    ] {
        let url = AlertUrl::start();
        let world = alerting(&url).env("ALERT_URL", &address(&url));
        let world = world.file("shop.toml", shop::FILE.replace("Mộc", &name)).start();

        asks_for_a_person(&world, "7001");

        let text = wait_for("the alert's last line", || {
            let of = |post: &alerts::Post| post.json()[field].as_str().unwrap().to_owned();
            Some(url.accepted().iter().map(of).collect::<String>())
                .filter(|text| text.contains("Needs a person"))
        });
        assert_eq!(text.matches("trà").count(), 1200);
        match field {
            "content" => {
                assert_eq!(url.accepted()[0].json()["allowed_mentions"], json!({"parse": []}))
            }
            _ => assert_lacks(&text, "<users/all>"),
        }
    }
}

#[test]
fn an_unreadable_approval_is_reported_and_does_not_hold_up_the_rest() {
    let url = AlertUrl::start();
    let world = cafe().env("ALERT_URL", &url.url()).env("ALERT_SECRET", alerts::SECRET).start();
    let (staff, customer) = (world.staff(), world.messenger("7001"));
    ordered(&world, &customer);
    url.lines(1);

    // One names events that are no approval, and one an event that is not there.
    let no = page_of(&staff, &customer).replace("/console/conversations/", "");
    for events in ["1.1", "1.999"] {
        let id = format!("approved {no}.{events}");
        let _: u64 = world.redis.query(&["ZADD", "{shopbot}:alerts:url", "0", &id]);
    }
    approve(&staff, &customer);

    until("the approval and the report", || {
        let bodies: String = url.accepted().into_iter().map(|post| post.body).collect();
        bodies.contains("request_approved") && bodies.matches("\"unreadable\"").count() == 2
    });
}

#[test]
fn checking_a_failed_alert_url_again_sends_it_a_test_line() {
    let url = AlertUrl::start();
    url.answer_with(404);
    let world = alerting(&url).start();
    let staff = world.staff();
    asks_for_a_person(&world, "7001");
    assert_has(&faulty_part(&staff, "alert_url"), "404");

    url.answer_with(200);
    staff.submit("/console/status/check", &[("part", "alert_url")]);

    assert!(kinds(&url.lines(1)).contains(&"test"));
    assert_has(&part(&staff, "alert_url"), "No faults");
}

/// A shop whose staff are in between these hours from now, and the time they come.
fn staffed(from: i64, to: i64) -> (World, String) {
    let [from, to] = [from, to].map(|hours| {
        let time = Timestamp::now() + SignedDuration::from_hours(hours);
        TimeZone::get("Asia/Ho_Chi_Minh").unwrap().to_datetime(time).strftime("%R").to_string()
    });
    (World::new().shop_setting(&format!("staffed_hours = \"{from}-{to}\"")).start(), from)
}

#[test]
fn outside_staffed_hours_the_customer_is_told_when_a_person_will_answer() {
    let (world, back_at) = staffed(2, 23);

    assert_has(&asks_for_a_person(&world, "7001").reply(0), &format!("from {back_at}"));

    let customer = world.messenger("7002");
    sends_a_photo(&customer);
    assert_has(&customer.reply(0), &format!("They are back at {back_at}."));
}

#[test]
fn within_staffed_hours_no_time_is_named() {
    let (world, _) = staffed(-1, 22);

    assert_has(&asks_for_a_person(&world, "7001").reply(0), "as soon as someone is free");

    let customer = world.messenger("7002");
    sends_a_photo(&customer);
    assert_lacks(&customer.reply(0), "back at");
}
