//! Staff enter and edit an order.

use fantoccini::key::Key;
use serde_json::Value;

use super::{
    CHAT, ORDERS, book, is_told, opened_at, place, place_and_approve, shop, show_summary,
    two_coffees,
};
use crate::{browser::Chromium, console_taps::GAPS, support::assert_lacks};

const NEW_ORDER: &str = "/console/orders/new";
const SAVE: &str = "[value=save]";

/// The selector of a field on one of the form's lines. The first line is 1.
fn on_line(line: usize, name: &str) -> String {
    format!("[aria-label='Line {line}'] [name={name}]")
}

fn fill_line(browser: &Chromium, line: usize, item: &str, quantity: &str) {
    browser.fill_at(&on_line(line, "item"), item);
    browser.fill_at(&on_line(line, "quantity"), quantity);
}

fn value(browser: &Chromium, selector: &str) -> Value {
    browser.evaluate(&format!("document.querySelector({selector:?}).value"))
}

/// The name and text of each field that holds something.
fn typed(browser: &Chromium) -> Value {
    browser.evaluate(
        "[...document.querySelectorAll('#order-form input:not([type=hidden])')]
            .filter((field) => field.value).map((field) => [field.name, field.value])",
    )
}

#[test]
fn an_order_from_a_chat_starts_from_its_draft_and_the_customer_gets_all_of_it() {
    let world = shop();
    let customer = world.messenger("7001");
    show_summary(&world, &customer, "request_order", two_coffees());
    let browser = opened_at(&world, CHAT);

    browser.click("#new-order");
    browser.sees_in("#preview", &["black coffee", "ít đá", "65.000đ"]);
    assert_eq!(value(&browser, &on_line(1, "quantity")), "2");
    assert_eq!(value(&browser, "[name=phone]"), "0901000009");
    assert_eq!(value(&browser, "[name=address]"), "45 Lê Lợi");
    fill_line(&browser, 2, "egg banh mi", "1");
    browser.fill("discount", "10k");
    browser.fill("staff_note", "Khách quen");
    browser.press("Work out total");
    browser.sees_in("#preview .total", &["80.000đ"]);
    assert_eq!(book(&world), [""; 0]);
    browser.press("Save");

    browser.sees("80.000đ in all");
    let [number] = book(&world).try_into().unwrap();
    let told = is_told(&customer, &["has entered", &number, "egg banh mi", "Lê Lợi", "80.000đ"]);
    assert_lacks(&told, "Khách quen");
    assert_eq!(browser.evaluate("location.pathname"), CHAT);
    assert_lacks(&browser.text(), "Not confirmed by the customer");
}

#[test]
fn staff_enter_an_order_of_three_lines_from_orders_and_edit_it() {
    let world = shop();
    let browser = opened_at(&world, ORDERS);

    browser.press("New order");
    fill_line(&browser, 1, "black coffee", "2");
    fill_line(&browser, 2, "egg banh mi", "1");
    browser.press("More lines");
    fill_line(&browser, 3, "birthday cake", "1");
    browser.fill_at(&on_line(3, "price"), "200k");
    browser.press("Work out total");
    browser.sees_in("#preview .total", &["275.000đ"]);
    browser.press("Save");
    browser.sees_in("#open", &["birthday cake", "275.000đ", "At the shop", "Being made"]);

    browser.press("Edit");
    browser.fill_at(&on_line(2, "quantity"), "0");
    browser.fill("address", "45 Lê Lợi");
    browser.press("Save");

    browser.sees_in("#open", &["birthday cake", "265.000đ", "45 Lê Lợi"]);
    assert_lacks(&browser.text(), "egg banh mi");
    assert_eq!(book(&world).len(), 1);
}

#[test]
fn an_edit_from_the_chats_open_orders_is_told_to_the_customer() {
    let world = shop();
    let customer = world.messenger("7001");
    let number = place_and_approve(&world, &customer, two_coffees());
    let browser = opened_at(&world, CHAT);

    browser.click("#who [popovertarget]");
    browser.click("#open-orders a");
    browser.fill_at(&on_line(1, "quantity"), "3");
    browser.press("Save");

    browser.sees(&format!("Saved {number}"));
    assert_eq!(browser.evaluate("location.pathname"), CHAT);
    is_told(&customer, &[&number, "has been changed", "90.000đ"]);
}

#[test]
fn more_lines_adds_an_empty_line_in_place_even_to_an_empty_form() {
    let world = shop();
    let browser = opened_at(&world, NEW_ORDER);

    browser.press("More lines");
    fill_line(&browser, 3, "black coffee", "2");
    browser.press("More lines");

    assert_eq!(value(&browser, &format!("{}:focus", on_line(4, "item"))), "");
    assert_eq!(browser.evaluate("document.querySelector('[role=alert]')"), Value::Null);
    browser.press("Save");
    browser.sees_in("#open .total", &["50.000đ"]);
}

#[test]
fn a_double_tap_on_save_makes_one_order() {
    let world = shop();
    let browser = opened_at(&world, ORDERS);

    for (saved, gap) in (1..).zip(GAPS) {
        browser.press("New order");
        fill_line(&browser, 1, "black coffee", "2");
        browser.double_tap(browser.aim_at(SAVE), gap);

        browser.sees(&format!("Open · {saved}"));
        browser.aim_at("#open [value=delivered]");
        assert_eq!(book(&world).len(), saved, "after {gap:?}");
        assert_lacks(&browser.text(), "Finished");
    }
}

#[test]
fn enter_shows_the_total_and_does_not_save() {
    let world = shop();
    let browser = opened_at(&world, NEW_ORDER);
    fill_line(&browser, 1, "black coffee", "2");

    browser.key(Key::Enter);

    browser.sees_in("#preview .total", &["50.000đ"]);
    assert_eq!(value(&browser, &on_line(1, "item")), "black coffee");
    assert_eq!(book(&world), [""; 0]);
}

#[test]
fn a_total_is_struck_out_once_the_lines_no_longer_make_it() {
    let world = shop();
    let browser = opened_at(&world, NEW_ORDER);
    let decoration =
        "getComputedStyle(document.querySelector('#preview .total')).textDecorationLine";
    fill_line(&browser, 1, "black coffee", "2");
    browser.press("Work out total");
    browser.sees_in("#preview .total", &["50.000đ"]);
    browser.fill("phone", "0901000009");
    assert_eq!(browser.evaluate(decoration), "none");

    browser.fill_at(&on_line(1, "quantity"), "3");

    assert_eq!(browser.evaluate(decoration), "line-through");
}

#[test]
fn a_refused_form_keeps_what_was_typed_while_the_page_refreshes() {
    let world = shop();
    let browser = opened_at(&world, NEW_ORDER);
    fill_line(&browser, 1, "black coffee", "2");
    browser.fill_at(&on_line(1, "note"), "ít đá, \"không\" <đường>");
    fill_line(&browser, 2, "birthday cake", "1");
    for (name, text) in [("fee", "20k"), ("phone", "0901 000 008"), ("address", "45 Lê Lợi")] {
        browser.fill(name, text);
    }
    let before_saving = typed(&browser);

    browser.press("Save");

    browser.sees_in("[role=alert].notice", &["“birthday cake” is not on the menu"]);
    assert_eq!(typed(&browser), before_saving);
    assert_eq!(book(&world), [""; 0]);

    browser.fill_at(&on_line(2, "price"), "200k");
    let before_refresh = typed(&browser);
    place(&world, &world.messenger("7001"), two_coffees());
    browser.sees_in("#flagged", &["1"]);
    assert_eq!(typed(&browser), before_refresh);
    assert_eq!(value(&browser, ":focus"), "200k");
    browser.sees("is not on the menu");

    browser.press("Save");
    browser.sees("270.000đ in all");
    assert_eq!(book(&world).len(), 2);
}
