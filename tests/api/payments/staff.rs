//! Attaching a transfer, and marking an order paid or refunded.

use super::{ATTACH, ORDERS, PAYMENTS, REFUSED, money, shop, told_after, unpaid};
use crate::{
    approvals::{approve, ordered},
    order_life::{exported, last_number},
    support::{
        alerts::{self, AlertUrl},
        assert_has, assert_lacks,
        bank::sepay_transfer,
        between, until,
    },
};

#[test]
fn staff_attach_a_transfer_with_one_tap_and_only_once() {
    let world = shop().start();
    let (lan, minh, customer) = (world.owner(), world.staff(), world.messenger("7001"));
    let number = unpaid(&world, &lan, &customer);
    world.sepay(&sepay_transfer(1, 79000, "tien cafe"));
    let page = minh.page(PAYMENTS);
    assert_has(
        &minh.submit(ATTACH, &[("transfer", "sepay:1"), ("order", "SB9999-999")]),
        "No order has that number",
    );

    let sent = told_after(&world, &customer, || minh.submit_from(&page, ATTACH, &[]));

    assert_has(&sent, "paid in full");
    assert_has(&lan.submit(ATTACH, &[("transfer", "sepay:1"), ("order", &number)]), REFUSED);
    assert_eq!(money(&lan), ["79000 paid"]);
    assert_eq!(customer.events("payment")[0]["staff"], "Minh");
    assert_lacks(&minh.page(PAYMENTS), "tien cafe");
}

#[test]
fn marking_paid_acts_once_and_not_on_an_order_that_the_bank_has_paid_meanwhile() {
    let world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let [first, second] = [(); 2].map(|()| unpaid(&world, &lan, &customer));
    let page = lan.page(ORDERS);
    let tap = |number: &str| lan.submit_from(&page, &format!("{PAYMENTS}/{number}/paid"), &[]);
    world.sepay(&sepay_transfer(1, 30000, &second));

    assert_has(&tap(&first), "79.000đ received");
    assert_has(&tap(&first), REFUSED);
    assert_has(&tap(&second), REFUSED);

    assert_eq!(money(&lan), ["79000 paid", "30000 part paid"]);
    assert_has(&lan.page(&format!("{ORDERS}/{second}/slip")), "<b>To collect</b><b>49.000đ</b>");
}

#[test]
fn a_double_tap_on_refunded_gives_back_the_excess_and_no_more() {
    let world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let number = unpaid(&world, &lan, &customer);
    for id in [1, 2] {
        world.sepay(&sepay_transfer(id, 79000, &number));
    }
    let (page, path) = (lan.page(PAYMENTS), format!("{PAYMENTS}/{number}/refunded"));
    assert_has(&lan.page("/console/"), "A refund is due");

    let sent = told_after(&world, &customer, || lan.submit_from(&page, &path, &[]));

    assert_has(&lan.submit_from(&page, &path, &[]), REFUSED);
    assert_eq!(sent, format!("The shop has refunded 79.000đ of order {number}."));
    assert_eq!(money(&lan), ["79000 paid"]);
    assert_eq!(customer.events("refund")[0]["staff"], "Lan");
    assert_lacks(&lan.page(PAYMENTS), "Refunds due");
    assert_lacks(&lan.page("/console/"), "A refund is due");
}

#[test]
fn cancelling_a_paid_order_flags_its_refund_or_without_a_chat_alerts_it() {
    let url = AlertUrl::start();
    let world = shop().env("ALERT_URL", &url.url()).env("ALERT_SECRET", alerts::SECRET).start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let of_chat = unpaid(&world, &lan, &customer);
    lan.submit(&format!("{ORDERS}/new"), &[("item", "black coffee"), ("do", "save")]);
    let walk_in = exported(&lan)[1]["order_id"].as_str().unwrap().to_owned();
    world.sepay(&sepay_transfer(1, 79000, &of_chat));
    world.sepay(&sepay_transfer(2, 25000, &walk_in));

    for number in [&of_chat, &walk_in] {
        lan.submit(&format!("{ORDERS}/{number}"), &[("stage", "cancelled")]);
    }

    customer.flagged("refund");
    until("the alert", || {
        url.accepted().iter().any(|post| post.body.contains(&format!("A refund is due: {walk_in}")))
    });
    assert_eq!(lan.page(PAYMENTS).matches("<article").count(), 2);
    lan.submit_from(&lan.page(PAYMENTS), &format!("{PAYMENTS}/{walk_in}/refunded"), &[]);
    assert_eq!(money(&lan), ["79000 refund due", "0 refunded"]);
}

#[test]
fn a_transfer_that_staff_have_already_recorded_is_listed_and_not_counted_again() {
    let world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let number = unpaid(&world, &lan, &customer);
    lan.submit_from(&lan.page(ORDERS), &format!("{PAYMENTS}/{number}/paid"), &[]);

    let sent = told_after(&world, &customer, || world.sepay(&sepay_transfer(1, 79000, &number)));

    assert_eq!((sent.as_str(), money(&lan)), ("", vec!["79000 paid".to_owned()]));
    assert_has(&lan.page(PAYMENTS), "transfer-sepay:1");
}

#[test]
fn a_transfer_is_not_attached_to_an_order_that_has_been_paid() {
    let world = shop().start();
    let lan = world.owner();
    let number = unpaid(&world, &lan, &world.messenger("7001"));
    world.sepay(&sepay_transfer(1, 79000, "tien cafe"));
    let page = lan.page(PAYMENTS);
    world.sepay(&sepay_transfer(2, 79000, &number));

    assert_has(&lan.submit_from(&page, ATTACH, &[]), REFUSED);
    assert_has(&lan.submit(ATTACH, &[("transfer", "sepay:1"), ("order", &number)]), REFUSED);
    assert_eq!(money(&lan), ["79000 paid"]);
}

#[test]
fn a_page_from_before_a_payment_and_its_refund_records_nothing() {
    let world = shop().start();
    let lan = world.owner();
    let number = unpaid(&world, &lan, &world.messenger("7001"));
    let old_page = lan.page(ORDERS);
    for action in ["paid", "refunded"] {
        lan.submit_from(&lan.page(ORDERS), &format!("{PAYMENTS}/{number}/{action}"), &[]);
    }

    assert_has(&lan.submit_from(&old_page, &format!("{PAYMENTS}/{number}/paid"), &[]), REFUSED);
    assert_eq!(money(&lan), ["0 refunded"]);
    assert_has(&lan.page(&format!("{ORDERS}/{number}/slip")), "<b>To collect</b><b>79.000đ</b>");
}

#[test]
fn an_order_that_is_delivered_before_its_transfer_is_listed_until_that_has_come() {
    let world = shop().start();
    let (lan, customer, cash) = (world.owner(), world.messenger("7001"), world.messenger("7002"));
    let number = unpaid(&world, &lan, &customer);
    ordered(&world, &cash);
    approve(&lan, &cash);
    let set_stage =
        |number: &str, stage| lan.submit(&format!("{ORDERS}/{number}"), &[("stage", stage)]);
    let listed = || lan.page(PAYMENTS).matches("<article").count();
    assert_lacks(&set_stage(&last_number(&cash), "delivered"), "listed on Payments");
    assert_eq!(listed(), 0);

    let page = set_stage(&number, "delivered");

    assert_has(&page, "79.000đ has yet to be transferred, so the order is listed on Payments");
    assert_has(between(&lan.page(PAYMENTS), "Delivered, not yet paid", "</section>"), &number);
    set_stage(&number, "out_for_delivery");
    assert_eq!(listed(), 0);
    set_stage(&number, "delivered");
    world.sepay(&sepay_transfer(1, 30000, &number));
    assert_eq!(listed(), 1);
    world.sepay(&sepay_transfer(2, 49000, &number));
    assert_eq!(listed(), 0);
    lan.submit_from(&lan.page(ORDERS), &format!("{PAYMENTS}/{number}/refunded"), &[]);
    assert_eq!(listed(), 0);
}
