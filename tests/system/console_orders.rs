//! Ordering as staff see it on a phone: customers' orders, changes, cancellations and drafts.

mod form;
mod layout;
mod payments;

use serde_json::{Value, json};

use crate::{
    browser::{Chromium, PHONE},
    console::signed_in,
    console_taps::GAPS,
    support::{Customer, Reply, World, assert_has, platforms::messenger, until, wait_for},
};

const CHAT: &str = "/console/conversations/1";
const ORDERS: &str = "/console/orders";

fn shop() -> World {
    World::new().shop_setting("delivery_fee = 15000").start()
}

/// 65.000đ with delivery.
fn two_coffees() -> Value {
    json!({
        "items": [{"name": "black coffee", "quantity": 2, "note": "ít đá"}],
        "phone": "0901000009",
        "address": "45 Lê Lợi",
    })
}

/// Has the model call an ordering tool, and waits until the customer can answer its summary.
#[track_caller]
fn show_summary(world: &World, customer: &Customer, tool: &str, input: Value) {
    until("earlier replies to be sent", || world.is_idle());
    world.model.queue([Reply::call(tool, input)]);
    customer.exchange("Số mình là 0901000009");
    until("the summary's delivery", || world.is_idle());
}

#[track_caller]
fn say_yes(customer: &Customer) {
    let earlier = customer.replies().len();
    customer.send("ok");
    customer.reply(earlier);
}

/// The customer confirms this order, whose phone must be 0901000009. Gives its number.
#[track_caller]
pub fn place(world: &World, customer: &Customer, order: Value) -> String {
    show_summary(world, customer, "request_order", order);
    say_yes(customer);
    book(world).pop().expect("the order was not placed")
}

#[track_caller]
fn place_and_approve(world: &World, customer: &Customer, order: Value) -> String {
    let number = place(world, customer, order);
    world.staff().submit(&format!("{ORDERS}/{number}/approve"), &[]);
    is_told(customer, &["has accepted"]);
    number
}

#[track_caller]
fn ask_to_change(world: &World, customer: &Customer, change: Value) {
    show_summary(world, customer, "request_order_change", change);
    say_yes(customer);
}

/// The numbers of all orders, oldest first.
fn book(world: &World) -> Vec<String> {
    world.redis.query(&["ZRANGE", "{shopbot}:orders", "0", "-1"])
}

/// Waits for a message to the customer that says all of these.
#[track_caller]
fn is_told(customer: &Customer, parts: &[&str]) -> String {
    wait_for(&format!("{customer} to be told {parts:?}"), || {
        customer.replies().into_iter().find(|reply| parts.iter().all(|part| reply.contains(part)))
    })
}

fn opened_at(world: &World, path: &str) -> Chromium {
    let browser = signed_in(world, PHONE);
    browser.open(&world.url(path));
    browser
}

#[test]
fn an_order_appears_in_needs_attention_and_staff_approve_and_deliver_it() {
    let world = shop();
    let (browser, customer) = (opened_at(&world, "/console/"), world.messenger("7001"));

    let number = place(&world, &customer, two_coffees());

    let whole_order = [&number, "2 ×", "black coffee", "ít đá", "65.000đ", "0901000009", "Lê Lợi"];
    browser.sees_in(".request", &whole_order);
    browser.press("Approve");
    browser.sees("Nobody is waiting");
    is_told(&customer, &["has accepted", &number, "65.000đ"]);

    browser.press("Orders");
    browser.sees_in("#open", &whole_order);
    browser.sees_in("#sales", &["65.000đ"]);
    browser.click("[value=out_for_delivery]");
    is_told(&customer, &[&number, "is out for delivery"]);
    browser.click("[value=delivered]");
    browser.sees_in("#finished", &[&number]);
    is_told(&customer, &[&number, "is delivered"]);

    browser.open(&world.url("/console/overview"));
    browser.sees_in("#best-sellers", &["black coffee", "50.000đ"]);
}

#[test]
fn a_placed_order_is_on_orders_where_staff_decline_it_with_a_reason() {
    let world = shop();
    let (browser, customer) = (opened_at(&world, ORDERS), world.messenger("7001"));
    let number = place(&world, &customer, two_coffees());
    browser.sees_in("#open", &[&number, "Approve"]);

    browser.press("Decline…");
    browser.fill("reason", "Quán hết đá");
    browser.click(".verdict .danger");

    browser.sees_in("#finished", &[&number, "Declined"]);
    is_told(&customer, &["has declined", &number, "Quán hết đá"]);
}

#[test]
fn a_change_shows_what_differs_and_the_new_total_and_staff_approve_it() {
    let world = shop();
    let customer = world.messenger("7001");
    let number = place_and_approve(&world, &customer, two_coffees());
    let browser = opened_at(&world, ORDERS);

    let items = json!([
        {"name": "black coffee", "quantity": 1, "note": "ít đá"},
        {"name": "egg banh mi", "quantity": 3},
    ]);
    let change = json!({"order_id": number, "items": items, "address": "9 Hai Bà Trưng"});
    ask_to_change(&world, &customer, change);

    browser.press("Waiting for approval");
    browser.sees_in(
        ".request .notice",
        &["Removed: 1 × black coffee", "Added: 3 × egg banh mi", "Deliver to: 9 Hai Bà Trưng"],
    );
    browser.sees_in(".request .total", &["115.000đ"]);
    browser.press("Approve");
    browser.sees("Approved");
    is_told(&customer, &[&number, "has been changed", "115.000đ"]);
    browser.open(&world.url(ORDERS));
    browser.sees_in("#open", &[&number, "egg banh mi", "115.000đ", "9 Hai Bà Trưng"]);
    assert_eq!(book(&world), [number]);
}

#[test]
fn staff_approve_a_cancellation_and_the_order_leaves_the_revenue() {
    let world = shop();
    let customer = world.messenger("7001");
    let number = place_and_approve(&world, &customer, two_coffees());
    let browser = opened_at(&world, "/console/");

    ask_to_change(&world, &customer, json!({"order_id": number, "cancel": true}));

    browser.sees_in(".request", &["Cancel order", &number, "black coffee", "65.000đ"]);
    browser.press("Approve");
    browser.sees("Nobody is waiting");
    is_told(&customer, &["has cancelled", &number]);
    browser.press("Orders");
    browser.sees_in("#finished", &[&number, "Cancelled"]);
    browser.sees_in("#sales", &["Revenue\n0đ"]);
}

#[test]
fn staff_cancel_an_order_in_two_taps_that_a_double_tap_cannot_make() {
    let world = shop();
    let customer = world.messenger("7001");
    let number = place_and_approve(&world, &customer, two_coffees());
    let browser = opened_at(&world, ORDERS);

    for gap in GAPS {
        browser.double_tap(browser.aim_at(".stages summary"), gap);
        browser.open(&world.url(ORDERS));
        browser.sees_in("#open", &[&number]);
    }
    browser.press("Cancel order…");
    browser.press("and tell the customer");

    browser.sees_in("#finished", &[&number, "Cancelled"]);
    is_told(&customer, &[&number, "cancelled"]);
}

#[test]
fn staff_confirm_a_draft_for_a_customer_who_answered_with_a_screenshot() {
    let world = shop();
    let customer = world.messenger("7001");
    show_summary(&world, &customer, "request_order", two_coffees());
    let transfer = json!({"url": format!("{}/transfer.png", world.url(""))});
    customer.post(&messenger::batch([messenger::attachment("7001", "image", transfer)]));
    let browser = opened_at(&world, "/console/");

    browser.click("a.entry");
    browser.sees_in(".draft", &["Not confirmed by the customer", "black coffee", "65.000đ"]);
    assert_eq!(book(&world), [""; 0]);
    browser.press("Confirm for the customer");

    browser.sees("Confirmed");
    let [number] = book(&world).try_into().unwrap();
    assert_has(&is_told(&customer, &[&number]), "65.000đ");
    browser.click("#who [popovertarget]");
    browser.sees_in("#open-orders", &[&number, "65.000đ", "Being made"]);
    assert_eq!(browser.evaluate("document.querySelectorAll('.request').length"), 0);
}
