//! An erased customer's money stays in front of staff.

use serde_json::json;

use super::{ORDERS, PAYMENTS, shop, unpaid};
use crate::{
    approvals::{HOME, confirmed, ordered, page_of},
    order_life::{book, last_number},
    support::{Browser, Signal, World, assert_has, assert_lacks, bank::sepay_transfer, until},
};

const PHONE: &str = "0901000009";

/// Gives what the command printed.
#[track_caller]
fn forget(world: &World) -> String {
    world.cli(&["forget", "messenger:7001", "--yes"]).success()
}

#[track_caller]
fn refund(staff: &Browser, number: &str) {
    staff.submit_from(&staff.page(PAYMENTS), &format!("{PAYMENTS}/{number}/refunded"), &[]);
}

#[test]
fn a_paid_order_needs_attention_until_it_is_decided_and_keeps_its_phone_until_it_is_refunded() {
    let world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    ordered(&world, &customer);
    let number = last_number(&customer);
    world.sepay(&sepay_transfer(1, 30000, &number)).assert_ok();
    assert_lacks(&lan.page(HOME), "order-tasks");

    assert_has(&forget(&world), "with 30.000đ of 79.000đ paid");

    assert_eq!(book(&lan), ["placed 79000"]);
    let home = lan.page(HOME);
    assert_has(&home, &format!("{ORDERS}#{number}"));
    assert_has(&home, "Waits for approval, 30.000đ paid");
    assert_lacks(&home, "Nobody is waiting");

    lan.submit(&format!("{ORDERS}/{number}/decline"), &[]);
    assert_has(&lan.page(HOME), "Refund of 30.000đ due");
    assert_has(&lan.page(PAYMENTS), PHONE);

    refund(&lan, &number);
    assert_has(&lan.page(HOME), "Nobody is waiting");
    assert_lacks(&lan.page(ORDERS), PHONE);
}

#[test]
fn a_refund_that_was_due_before_the_erasure_keeps_its_phone_through_the_clean_up() {
    let mut world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let (number, other) = (unpaid(&world, &lan, &customer), world.messenger("7002"));
    let unpaid_one = unpaid(&world, &lan, &other);
    world.sepay(&sepay_transfer(1, 79000, &number)).assert_ok();
    for number in [&number, &unpaid_one] {
        lan.submit(&format!("{ORDERS}/{number}"), &[("stage", "cancelled")]);
    }

    assert_has(&forget(&world), "is due a refund of 79.000đ");
    // The clean-up runs at the start. That it has run shows in the other order, which is queued for it here.
    let () = world.redis.query(&["ZADD", "{shopbot}:orders:expiring", "0", &unpaid_one]);
    world.restart(Signal::SIGTERM);
    let lan = lan.moved_to(&world.url(""));
    until("the clean-up", || lan.page(ORDERS).contains("details were erased"));

    assert_has(&lan.page(HOME), &format!("{PAYMENTS}#{number}"));
    assert_has(&lan.page(PAYMENTS), PHONE);
    refund(&lan, &number);
    assert_lacks(&lan.page(ORDERS), PHONE);
}

#[test]
fn a_waiting_cancellation_is_named_before_the_erasure_and_stays_on_the_order_after_it() {
    let world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let number = unpaid(&world, &lan, &customer);
    world.sepay(&sepay_transfer(1, 79000, &number)).assert_ok();
    until("the receipt to be sent", || world.is_idle());
    let cancel = json!({"order_id": "latest", "cancel": true});
    confirmed(&world, &customer, "cancel it", "request_order_change", cancel);
    let erase = page_of(&lan, &customer) + "/erase";
    let page = lan.page(&erase);
    assert_has(&page, &format!("“Cancel order {number}” has not been decided"));
    assert_has(&page, "with 79.000đ of 79.000đ paid");

    lan.submit_from(&page, &erase, &[]);

    assert_has(&lan.page(HOME), "Asked to cancel, 79.000đ paid");
    assert_has(&lan.page(ORDERS), "asked to cancel this order");
    lan.submit(&format!("{ORDERS}/{number}"), &[("stage", "cancelled")]);
    assert_has(&lan.page(HOME), "Refund of 79.000đ due");
}

#[test]
fn a_transfer_for_an_order_that_erasure_declined_needs_attention() {
    let world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    ordered(&world, &customer);
    let number = last_number(&customer);
    assert_has(&forget(&world), &format!("Order {number} is neither accepted nor paid"));

    world.sepay(&sepay_transfer(1, 79000, &number)).assert_ok();

    assert_has(&lan.page(HOME), "Refund of 79.000đ due");
}
