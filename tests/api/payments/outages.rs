//! A request for a transfer that waits to go out while its order changes.

use jiff::SignedDuration;
use serde_json::json;

use super::{ORDERS, PAYMENTS, PUBLIC_URL, by_transfer, shop, told_after, unpaid};
use crate::{
    approvals::{confirmed, form, page_of},
    order_life::last_number,
    ordering::offered,
    support::{
        Customer, Mishap, Reply, World, assert_has, assert_lacks,
        bank::{self, sepay_transfer},
        platforms::messenger,
        until,
    },
};

/// All that the customer is sent, when the platform refuses what `first` queues until `meanwhile` has happened.
#[track_caller]
fn told_after_outage<A, B>(
    world: &World,
    customer: &Customer,
    first: impl FnOnce() -> A,
    meanwhile: impl FnOnce() -> B,
) -> String {
    told_after(world, customer, || {
        let gate = world.platforms.hold();
        world.platforms.queue([Mishap::Rejected(messenger::error(500, 2, 0))]);
        first();
        gate.wait_for(1);
        meanwhile();
    })
}

#[test]
fn an_order_that_was_paid_or_cancelled_meanwhile_is_not_asked_for() {
    let world = shop().start();
    let lan = world.owner();
    for (id, news) in [("7001", "paid in full"), ("7002", "is cancelled")] {
        let customer = world.messenger(id);
        confirmed(&world, &customer, "hello", "request_order", by_transfer());
        let number = last_number(&customer);
        let accept = || lan.submit(&form(&lan, "approve"), &[]);

        let sent = told_after_outage(&world, &customer, accept, || match news {
            "is cancelled" => lan.submit(&format!("{ORDERS}/{number}"), &[("stage", "cancelled")]),
            _ => world.sepay(&sepay_transfer(1, 79000, &number)).body,
        });

        assert_has(&sent, "has accepted your order");
        assert_has(&sent, news);
        assert_lacks(&sent, bank::ACCOUNT);
        assert_lacks(&sent, PUBLIC_URL);
        assert_has(&lan.page(&page_of(&lan, &customer)), "The payment details were not sent");
        assert!(!lan.needs_attention(&page_of(&lan, &customer)));
    }
}

#[test]
fn only_the_amount_that_is_due_now_is_asked_for() {
    let world = shop().shop_setting("auto_accept_under = 300000").start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    offered(&world, &customer, "hello", "request_order", by_transfer());
    let pay_some = || world.sepay(&sepay_transfer(1, 30000, &last_number(&customer)));

    let sent = told_after_outage(&world, &customer, || customer.send("ok"), pay_some);

    assert_has(&sent, "Amount: 49.000đ");
    assert_eq!((sent.matches("Amount:").count(), sent.matches(PUBLIC_URL).count()), (1, 1));
    assert_lacks(&lan.page(&page_of(&lan, &customer)), "Not delivered");
}

#[test]
fn an_answer_that_is_only_a_request_for_what_has_been_paid_is_written_afresh() {
    let world = shop().start();
    let customer = world.messenger("7001");
    let number = unpaid(&world, &world.owner(), &customer);
    let details = Reply::call("send_payment_details", json!({"order_id": "latest"}));
    world.model.queue([details, Reply::text("Nothing is left to pay.")]);
    let pay = || world.sepay(&sepay_transfer(1, 79000, &number));

    let sent = told_after_outage(&world, &customer, || customer.send("the QR again?"), pay);

    assert_lacks(&sent, bank::ACCOUNT);
    assert!(sent.ends_with("thank you!\nNothing is left to pay."), "{sent}");
}

#[test]
fn staff_cannot_resend_a_request_for_money_that_came_while_the_window_was_closed() {
    let world = shop().movable_clock().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    confirmed(&world, &customer, "hello", "request_order", by_transfer());
    world.platforms.queue([Mishap::Rejected(messenger::error(400, 551, 1_545_041))]);
    lan.submit(&form(&lan, "approve"), &[]);
    until("the queue to empty", || world.is_idle());
    let (chat, number) = (page_of(&lan, &customer), last_number(&customer));
    assert_has(&lan.page(&chat), "Resend");
    world.advance_clock(SignedDuration::from_hours(25));
    let minh = world.staff();
    let received = [("amount", "79000"), ("revision", "0")];

    assert_has(&minh.submit(&format!("{PAYMENTS}/{number}/paid"), &received), "could not be told");

    minh.submit_from(&minh.page(&chat), &format!("{chat}/take_over"), &[]);
    customer.send("hello");
    assert_lacks(&minh.page(&chat), "Resend");
}
