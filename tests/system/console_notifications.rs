//! Notifications and the sound for a new order, in a real browser.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::{
    browser::{Chromium, PHONE},
    console::signed_in,
    console_orders::place,
    support::{
        Reply, World,
        push::{Device, PushService},
        until, wait_for,
    },
};

/// Counts the notes that this tab plays, where every tab can read the count.
const COUNT_NOTES: &str = "void (OscillatorNode.prototype.start = new Proxy(OscillatorNode.prototype.start, {
    apply: (...call) => (localStorage.notes = Number(localStorage.notes ?? 0) + 1, Reflect.apply(...call)) }))";

/// Has the page refresh now, as when its tab is returned to, and waits for that.
const REFRESH: &str = "new Promise((done) => {
    document.addEventListener('refreshed', () => done());
    document.onvisibilitychange(); })";

const SHOWN: &str = "navigator.serviceWorker.ready.then((worker) => worker.getNotifications())
    .then((all) => all.map(({ title, body, data }) => [title, body, data.url]))";

#[test]
fn a_push_from_the_bot_is_shown_by_the_service_worker() {
    let service = PushService::start();
    let world = World::new().env("PUSH_API_BASE", &service.url()).start();
    let browser = signed_in(&world, PHONE);
    browser.press("Notifications");
    let device = turn_on(&browser, &service);

    world.model.queue([Reply::call("call_staff", json!({"reason": "not in the shop file"}))]);
    world.messenger("7001").ask("Có chỗ đậu xe không?");

    let shown = deliver(&browser, &world.url(""), &device.messages(1)[0]);
    assert_eq!(shown, json!([["Mộc", "Needs a person", "/console/conversations/2"]]));
    assert_eq!(browser.evaluate("caches.keys()"), json!([]));
    let manifest = browser.devtools("Page.getAppManifest", json!({}));
    assert_eq!((&manifest["manifest"]["name"], &manifest["errors"]), (&json!("Mộc"), &json!([])));
}

/// Subscribes the browser, which is on the Notifications page.
pub fn turn_on(browser: &Chromium, service: &PushService) -> Arc<Device> {
    browser.devtools("Browser.grantPermissions", json!({"permissions": ["notifications"]}));
    browser.open(browser.evaluate("location.href").as_str().unwrap());
    browser.sees("Off for this device");
    // A real subscription would be made at Google.
    let page = browser.evaluate("document.body.innerHTML");
    let device = service.subscribe("fcm.googleapis.com", page.as_str().unwrap());
    browser.evaluate(&format!(
        "void (PushManager.prototype.subscribe = async () => ({{ toJSON: () => (({{ endpoint, ...keys }}) => ({{ endpoint, keys }}))({}) }}))",
        device.fields()
    ));
    until("the button", || {
        browser.evaluate("document.querySelector('#push-off button').disabled") == false
    });
    browser.press("Turn on");
    browser.sees("Linux · Chrome");
    assert_eq!(browser.overflowing(), [""; 0]);
    device
}

/// Hands a decrypted push to the service worker, and gives the notifications that are then shown.
pub fn deliver(browser: &Chromium, origin: &str, message: &Value) -> Value {
    browser.devtools("ServiceWorker.enable", json!({}));
    wait_for("a notification", || {
        // The driver passes on no DevTools event, so the registration's id is unknown. They count from 0.
        for id in 0..4 {
            let push = json!({"origin": origin, "registrationId": id.to_string(), "data": message.to_string()});
            browser.devtools("ServiceWorker.deliverPushMessage", push);
        }
        Some(browser.evaluate(SHOWN)).filter(|shown| shown.get(0).is_some())
    })
}

#[test]
fn a_new_order_chimes_once_for_all_tabs_and_not_when_muted() {
    let world = World::running();
    let browser = signed_in(&world, PHONE);
    let open_and_tap = || {
        browser.open(&world.url("/console/notifications"));
        browser.evaluate(COUNT_NOTES);
        browser.click("h1");
    };
    let notes_after_an_order_from = |customer| {
        let before = browser.evaluate("localStorage.heardOrder");
        let order = json!({"items": [{"name": "black coffee", "quantity": 1}], "phone": "0901000009", "address": "45 Lê Lợi"});
        place(&world, &world.messenger(customer), order);
        until("the order to be noticed", || browser.evaluate("localStorage.heardOrder") != before);
        browser.in_another_tab(|| {
            open_and_tap();
            browser.evaluate(REFRESH);
        });
        browser.evaluate("navigator.locks.request('chime', () => localStorage.notes)")
    };
    open_and_tap();

    assert_eq!(notes_after_an_order_from("7001"), "3");
    browser.click("[name=sound]");
    assert_eq!(notes_after_an_order_from("7002"), "3");
}
