//! An owner with only a phone, from an empty folder to a customer's order.

use serde_json::json;

use crate::{
    browser::{Chromium, PHONE},
    console_notifications::{deliver, turn_on},
    support::{
        PASSWORD, Reply, Signal, World, assert_has, between,
        model::API_KEY,
        platforms::{PUBLIC_URL, messenger},
        push::PushService,
        until,
    },
};

/// The installer sets `PUBLIC_URL`. The other setting only keeps pushes on loopback.
fn new_server(push: &PushService) -> World {
    World::blank().env("PUBLIC_URL", PUBLIC_URL).env("PUSH_API_BASE", &push.url()).start()
}

fn make_the_owner(world: &World, browser: &Chromium) {
    const JOIN: &str = "/console/join?token=";
    until("the link", || world.log().contains(JOIN));
    browser.open(&world.url("/console/language?to=en"));
    browser.open(&world.url(&format!("{JOIN}{}", &between(&world.log(), JOIN, "\n")[..64])));
    submit(
        browser,
        &[("name", "Lan"), ("password", PASSWORD), ("again", PASSWORD)],
        "Make my account",
    );
    browser.press("I have kept it");
    browser.sees("Describe the shop");
}

/// Fills in a form that must fit the phone, and sends it.
#[track_caller]
fn submit(browser: &Chromium, fields: &[(&str, &str)], button: &str) {
    fields.iter().for_each(|(name, text)| browser.fill(name, text));
    assert_eq!(browser.overflowing(), [""; 0]);
    browser.press(button);
}

/// Follows one of the checklist's links.
fn step(world: &World, browser: &Chromium, page: &str) {
    browser.open(&world.url("/console/setup"));
    browser.click(&format!("main a[href='/console/{page}']"));
}

fn describe_the_shop(world: &World, browser: &Chromium) {
    step(world, browser, "shop/information");
    submit(browser, &[("name", "Trà Mây"), ("info", "Mở cửa từ 8 giờ.")], "Save");
    browser.sees("Saved");
    step(world, browser, "shop/products");
    browser.press("Add a product");
    browser.fill_at("main input[name*=price]", "42k");
    submit(browser, &[("name", "trà đào")], "Save");
    browser.sees("42.000đ");
}

fn connect(world: &World, browser: &Chromium, service: &str, secrets: &[(&str, &str)]) {
    step(world, browser, &format!("setup/{service}"));
    submit(browser, &[secrets, &[("password", PASSWORD)]].concat(), "Check and save");
    browser.sees("Describe the shop");
}

#[track_caller]
fn order_two_teas(world: &World, customer: &str) {
    let customer = world.messenger(customer);
    let order = json!({"items": [{"name": "tra dao", "quantity": 2}], "phone": "0901000009"});
    world.model.queue([Reply::call("request_order", order)]);
    customer.send("2 tra dao, 0901000009");
    assert_has(&customer.reply(0), "84.000đ");
    customer.audited(json!({"event": "delivery"}));
    customer.send("ok");
    assert_has(&customer.reply(1), "84.000đ");
}

#[test]
fn the_printed_link_leads_to_an_order_at_her_price_and_a_backup_carries_all_of_it() {
    let push = PushService::start();
    let (mut world, browser) = (new_server(&push), Chromium::start(PHONE));
    make_the_owner(&world, &browser);
    describe_the_shop(&world, &browser);
    connect(&world, &browser, "claude", &[("ANTHROPIC_API_KEY", API_KEY)]);
    let meta = [
        ("MESSENGER_APP_ID", messenger::APP_ID),
        ("MESSENGER_APP_SECRET", messenger::APP_SECRET),
        ("MESSENGER_PAGE_TOKEN", messenger::PAGE_TOKEN),
    ];
    connect(&world, &browser, "messenger", &meta);
    browser.open(&world.url("/console/setup/messenger"));
    browser.sees_in("#manual-step", &["Instagram", "Verify token"]);
    assert_eq!(browser.overflowing(), [""; 0]);
    step(&world, &browser, "notifications");
    let device = turn_on(&browser, &push);

    order_two_teas(&world, "7001");

    assert_eq!(deliver(&browser, &world.url(""), &device.messages(1)[0])[0][0], "Trà Mây");
    browser.open(&world.url("/console/setup"));
    browser.sees("All done");
    browser.open(&world.url("/console/orders"));
    browser.sees_in(".ticket", &["trà đào", "84.000đ"]);

    world.cli(&["backup", "backup.jsonl"]).success();
    world.stop_bot(0, Signal::SIGTERM);
    std::fs::remove_dir_all(world.path("data")).unwrap();
    world.cli(&["restore", "backup.jsonl"]).success();
    world.start_bot();

    order_two_teas(&world, "7002");
    device.messages(2);
    browser.open(&world.url("/console/orders"));
    until("both orders", || browser.text().matches("trà đào").count() == 2);
}
