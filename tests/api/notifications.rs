//! Push notifications and Telegram, and knowing when nobody would be alerted.

use serde_json::{Value, json};

use crate::{
    ordering::{cafe, order, told},
    support::{
        Browser, PASSWORD, Reply, World, assert_has, assert_lacks, bank, between,
        push::{PAGE, PushService},
        status::{faulty_part, part},
        telegram::{self, Telegram},
        until,
    },
};

const GOOGLE: &str = "fcm.googleapis.com";
const APPLE: &str = "web.push.apple.com";
const MOZILLA: &str = "updates.push.services.mozilla.com";
const MICROSOFT: &str = "wns2-sg2p.notify.windows.com";
const NOBODY: &str = "obody would be alerted";

fn pushing(service: &PushService) -> World {
    cafe().env("PUSH_API_BASE", &service.url())
}

fn asks_for_a_person(world: &World, id: &str) {
    world.model.queue([Reply::call("call_staff", json!({"reason": "found a hair in the latte"}))]);
    world.messenger(id).ask("I am Nhung, 0901000009, and there is a hair in my latte");
}

fn another_browser(world: &World, name: &str) -> Browser {
    let browser = world.browser();
    assert_eq!(browser.sign_in(name, PASSWORD).status, 303);
    browser
}

/// Where this browser's own device has its `test` or `off` form.
fn action(browser: &Browser, name: &str) -> String {
    format!("{PAGE}/{}/{name}", browser.cookie("shopbot_push").unwrap())
}

fn pages(messages: &[Value]) -> Vec<&str> {
    messages.iter().map(|it| it["url"].as_str().unwrap().trim_start_matches("/console/")).collect()
}

#[test]
fn alerts_are_pushed_without_the_customers_words_and_a_new_bank_account_only_to_owners() {
    let service = PushService::start();
    let world = pushing(&service).shop_setting(bank::SETTING);
    let world = world.shop_setting("auto_accept_under = 100000").start();
    let lan = service.turn_on(&world.owner(), APPLE);
    world.add_account("Hoa", &["--role", "owner"]);
    let hoa = service.turn_on(&another_browser(&world, "Hoa"), MOZILLA);
    let minh = service.turn_on(&world.staff(), GOOGLE);

    world.write("shop.toml", world.read("shop.toml").replace(bank::ACCOUNT, "9988776655"));
    for owner in [&lan, &hoa] {
        assert_has(&owner.messages(1)[0].to_string(), "pay into has been changed");
    }
    asks_for_a_person(&world, "7001");
    minh.messages(1);
    let customer = world.messenger("7002");
    order(&world, &customer, 2);
    told(&customer, "ok");

    let messages = minh.messages(2);
    let (url, tag) = ("/console/conversations/2", "staff_called conversations/2");
    assert_eq!(
        messages[0],
        json!({"title": "Mộc", "body": "Needs a person", "url": url, "tag": tag})
    );
    let number = pages(&messages)[1].strip_prefix("orders#").unwrap();
    assert_eq!(
        messages[1]["body"],
        format!("Accepted automatically: {number}: 2 × bạc xỉu = 79.000đ")
    );
}

#[test]
fn a_device_that_fails_or_hangs_neither_holds_up_nor_repeats_the_others() {
    let service = PushService::start();
    let world = pushing(&service).start().start();
    let lan = world.owner();
    let working = service.turn_on(&lan, GOOGLE);
    let [failing, hanging, gone] = [APPLE, MOZILLA, MICROSOFT]
        .map(|host| service.turn_on(&another_browser(&world, "Lan"), host));
    // The fake refuses a request that follows this redirect.
    failing.answer_with(307);
    gone.answer_with(410);
    let gate = hanging.hold();

    asks_for_a_person(&world, "7001");
    gate.wait_for(1);
    working.messages(1);
    asks_for_a_person(&world, "7002");
    working.messages(2);
    gate.open();
    failing.wait_for_attempts(3);
    gone.wait_for_attempts(1);

    until("the list to show the failure", || {
        let page = lan.page(PAGE);
        page.contains("the push service answered 307") && page.matches("/off\"").count() == 3
    });
    assert_has(&part(&lan, "alert_push"), "No faults");
    failing.answer_with(201);
    assert_eq!(failing.messages(2).len(), 2);
    assert_eq!(pages(&working.messages(2)), ["conversations/2", "conversations/3"]);
}

#[test]
fn a_subscription_ends_with_turning_off_signing_out_a_new_password_or_a_removed_account() {
    let service = PushService::start();
    let world = pushing(&service).start();
    let (lan, minh) = (world.owner(), world.staff());
    world.add_account("Hoa", &[]);
    let [turns_off, signs_out, hoa] = ["Lan", "Lan", "Hoa"].map(|it| another_browser(&world, it));
    let ended = [&turns_off, &signs_out, &minh, &hoa].map(|it| service.turn_on(it, GOOGLE));
    let kept = service.turn_on(&lan, GOOGLE);

    minh.submit(&action(&lan, "off"), &[]);
    turns_off.submit(&action(&turns_off, "off"), &[]);
    // The subscription was made in an earlier session.
    signs_out.sign_in("Lan", PASSWORD);
    signs_out.post("/console/sign-out", &[]);
    world.add_account("Minh", &["--yes"]);
    world.cli(&["staff", "remove", "Hoa"]).success();
    asks_for_a_person(&world, "7001");

    kept.messages(1);
    assert_eq!(world.redis.query::<u64>(&["HLEN", "{shopbot}:devices"]), 1);
    assert!(ended.iter().all(|device| device.messages(0).is_empty()));
}

#[test]
fn the_device_on_which_she_changes_her_password_keeps_its_notifications() {
    let service = PushService::start();
    let world = pushing(&service).start();
    let lan = world.owner();
    let ended = service.turn_on(&another_browser(&world, "Lan"), GOOGLE);
    let kept = service.turn_on(&lan, APPLE);

    let new = "a quite different password";
    let form = [("current", PASSWORD), ("password", new), ("again", new)];
    assert_eq!(lan.post("/console/account/password", &form).status, 303);
    asks_for_a_person(&world, "7001");

    kept.messages(1);
    assert!(ended.messages(0).is_empty());
}

#[test]
fn only_a_known_push_service_over_https_with_sound_keys_is_accepted() {
    let service = PushService::start();
    let world = pushing(&service).start();
    let lan = world.owner();
    let device = service.subscribe(GOOGLE, &lan.page(PAGE));
    let endpoints = [
        format!("{}/send", service.url()),
        format!("http://{GOOGLE}/send"),
        format!("https://{GOOGLE}:8443/send"),
        format!("https://{GOOGLE}.example.com/send"),
        format!("https://{GOOGLE}@example.com/send"),
        "https://notpush.apple.com/send".to_owned(),
    ];
    let keys = [json!({"auth": "short"}), json!({"p256dh": format!("B{}", "A".repeat(86))})];

    for changes in endpoints.map(|it| json!({"endpoint": it})).into_iter().chain(keys) {
        assert_has(&device.offer(&lan, changes), "cannot take the shop");
    }

    assert_lacks(&lan.page(PAGE), "Your devices");
}

#[test]
fn a_browser_that_subscribes_again_is_one_device_and_an_account_has_ten() {
    let service = PushService::start();
    let world = pushing(&service).start();
    let lan = world.owner();
    for _ in 0..9 {
        service.turn_on(&another_browser(&world, "Lan"), GOOGLE);
    }
    service.turn_on(&lan, GOOGLE);
    service.turn_on(&lan, GOOGLE);

    let eleventh = service.subscribe(GOOGLE, &lan.page(PAGE));

    assert_has(&eleventh.offer(&another_browser(&world, "Lan"), json!({})), "can have 10 devices");
}

#[test]
fn a_restored_backup_pushes_with_the_same_key_even_once_redis_is_down() {
    let service = PushService::start();
    let old = pushing(&service).start();
    let lan = old.owner();
    let device = service.turn_on(&lan, APPLE);
    old.cli(&["backup", "shop.backup"]).success();
    let new = pushing(&service).file("shop.backup", old.read("shop.backup"));
    new.cli(&["restore", "shop.backup"]).success();
    let mut new = new.start();
    let lan = lan.moved_to(&new.url(""));

    assert_has(&lan.submit(&action(&lan, "test"), &[]), "Sent.");
    asks_for_a_person(&new, "7001");
    assert_eq!(device.messages(2)[0]["body"], "Alerts are arriving here");
    new.redis.kill();

    until("a push about Redis", || {
        json!(device.messages(0)).to_string().contains("cannot be stored")
    });
}

#[test]
fn status_and_doctor_say_when_nobody_would_be_alerted() {
    let service = PushService::start();
    let world = pushing(&service).start();
    let lan = world.owner();
    assert_has(&lan.page("/console/status"), NOBODY);
    assert_has(&world.cli(&["doctor"]).success(), NOBODY);

    let device = service.turn_on(&lan, GOOGLE);
    assert_lacks(&lan.page("/console/status"), NOBODY);
    assert_lacks(&world.cli(&["doctor"]).success(), NOBODY);

    device.answer_with(403);
    for _ in 0..4 {
        assert_has(&lan.submit(&action(&lan, "test"), &[]), "The test was not sent");
    }
    asks_for_a_person(&world, "7001");
    assert_has(&faulty_part(&lan, "alert_push"), "403");
    assert_has(&lan.page("/console/status"), NOBODY);

    device.answer_with(201);
    lan.submit("/console/status/check", &[("part", "alert_push")]);
    assert_lacks(&lan.page("/console/status"), NOBODY);
}

#[test]
fn telegram_is_tried_until_it_takes_an_alert_and_its_fault_never_shows_the_token() {
    let telegram = Telegram::start();
    telegram.refuse_with(Some((404, format!("Not Found: /bot{}/sendMessage", telegram::TOKEN))));
    let world = telegram.alerted_by(World::new()).start();
    let lan = world.owner();

    asks_for_a_person(&world, "7001");
    let fault = faulty_part(&lan, "alert_telegram");
    assert_has(&fault, "Telegram answered Not Found");
    assert_lacks(&fault, telegram::TOKEN);
    telegram.refuse_with(None);

    assert_eq!(telegram.texts(), ["Mộc\nNeeds a person: /console/conversations/2"]);
    until("the fault to end", || part(&lan, "alert_telegram").contains("No faults"));
}

#[test]
fn the_manifest_and_its_icons_need_no_session() {
    let world = World::running();
    let page = world.browser().page("/console/sign-in");

    let manifest = world.get(between(&page, "rel=\"manifest\" href=\"", "\"")).json();

    assert_eq!([&manifest["name"], &manifest["display"]], ["Mộc", "standalone"]);
    for icon in manifest["icons"].as_array().unwrap() {
        let response = world.get(icon["src"].as_str().unwrap());
        assert_eq!(response.header("content-type"), Some("image/png"));
    }
}
