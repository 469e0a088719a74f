//! An order's money as staff see it on a phone.

use serde_json::json;

use super::{ORDERS, is_told, opened_at, place, place_and_approve, two_coffees};
use crate::{
    console_taps::GAPS,
    support::{
        World,
        bank::{self, sepay_transfer},
    },
};

fn shop() -> World {
    let world = World::new().shop_setting("delivery_fee = 15000").shop_setting(bank::SETTING);
    world.env("SEPAY_SECRET", bank::SEPAY_SECRET).start()
}

#[test]
fn an_order_turns_paid_on_the_open_page_as_the_bank_reports_its_transfers() {
    let world = shop();
    let (browser, customer) = (opened_at(&world, ORDERS), world.messenger("7001"));
    let mut order = two_coffees();
    order["pay_by"] = json!("transfer");
    let number = place(&world, &customer, order);

    browser.press("Approve");
    is_told(&customer, &[bank::ACCOUNT, "Amount: 65.000đ"]);
    browser.sees_in(".payment", &["Unpaid"]);

    world.sepay(&sepay_transfer(1, 40000, &number));
    browser.sees_in(".payment", &["Part paid", "25.000đ"]);
    is_told(&customer, &[bank::ACCOUNT, "Amount: 25.000đ"]);

    world.sepay(&sepay_transfer(2, 25000, &number));
    browser.sees_in(".payment .good", &["Paid"]);
    is_told(&customer, &[&number, "paid in full"]);
}

#[test]
fn staff_record_money_in_two_taps_that_a_double_tap_cannot_make() {
    let world = shop();
    let customer = world.messenger("7001");
    let number = place_and_approve(&world, &customer, two_coffees());
    let browser = opened_at(&world, ORDERS);

    for gap in GAPS {
        browser.double_tap(browser.aim_at(".money summary"), gap);
        browser.open(&world.url(ORDERS));
        browser.sees_in(".payment", &["Unpaid"]);
    }
    browser.press("Record…");
    browser.press("Received 65.000đ");

    browser.sees_in(".payment .good", &["Paid"]);
    is_told(&customer, &[&number, "paid in full"]);
}

#[test]
fn a_transfer_with_a_long_memo_fits_the_page_and_is_attached_with_one_tap() {
    let world = shop();
    let customer = world.messenger("7001");
    let number = place_and_approve(&world, &customer, two_coffees());
    let browser = opened_at(&world, "/console/payments");

    world.sepay(&sepay_transfer(1, 65000, &"MBVCB.0123456789.".repeat(8)));

    browser.sees_in("#transfers", &["65.000đ", &number]);
    assert_eq!(browser.overflowing(), [""; 0]);
    browser.press_beside(&number, "Attach");
    browser.sees_in("#transfers", &["There are none"]);
    is_told(&customer, &[&number, "paid in full"]);
}

#[test]
fn staff_detach_a_transfer_and_put_it_aside_in_two_taps_each() {
    let world = shop();
    let customer = world.messenger("7001");
    let number = place_and_approve(&world, &customer, two_coffees());
    world.sepay(&sepay_transfer(1, 65000, &number));
    let browser = opened_at(&world, ORDERS);

    browser.press("Record…");
    assert_eq!(browser.overflowing(), [""; 0]);
    browser.press("Detach");
    browser.sees_in(".payment", &["Unpaid"]);
    is_told(&customer, &[&number, "by mistake"]);

    browser.open(&world.url("/console/payments"));
    browser.sees_in("#transfers", &["Detached from", &number]);
    browser.press("Put aside…");
    browser.press("Put it aside");
    browser.sees_in("#transfers", &["There are none"]);
}
