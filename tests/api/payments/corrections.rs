//! Undoing what was recorded by mistake, and putting a transfer aside.

use super::{ATTACH, ORDERS, PAYMENTS, REFUSED, money, shop, told_after, unpaid};
use crate::{
    approvals::{approve, ordered, page_of},
    order_life::{exported, last_number},
    support::{
        Browser, assert_has, assert_lacks,
        bank::{self, casso_transfer, sepay_transfer},
    },
};

const PUT_ASIDE: &str = "/console/payments/put-aside";

/// Taps a button on an order's card as it is now.
#[track_caller]
fn tap(staff: &Browser, number: &str, action: &str) -> String {
    staff.submit_from(&staff.page(ORDERS), &format!("{PAYMENTS}/{number}/{action}"), &[])
}

#[test]
fn a_wrong_received_is_undone_once_and_the_customer_is_asked_again() {
    let world = shop().start();
    let (lan, minh, customer) = (world.owner(), world.staff(), world.messenger("7001"));
    let number = unpaid(&world, &lan, &customer);
    let unpaid_page = lan.page(ORDERS);
    tap(&lan, &number, "paid");
    let (page, undo) = (lan.page(ORDERS), format!("{PAYMENTS}/{number}/undo/0"));

    let sent = told_after(&world, &customer, || minh.submit_from(&page, &undo, &[]));

    assert_has(&sent, &format!("recorded 79.000đ as received for order {number} by mistake"));
    assert_has(&sent, "Amount: 79.000đ");
    assert_has(&lan.submit_from(&page, &undo, &[]), REFUSED);
    assert_has(&lan.submit_from(&unpaid_page, &format!("{PAYMENTS}/{number}/paid"), &[]), REFUSED);
    assert_eq!(money(&lan), ["0 unpaid"]);
    assert_eq!((customer.events("correction").len(), customer.events("refund").len()), (1, 0));
    assert_has(&lan.page(&page_of(&lan, &customer)), "Minh undid a payment of 79.000đ");
    // No money is recorded by hand any more, so even too much is taken for the order.
    world.sepay(&sepay_transfer(1, 80000, &number));
    assert_eq!(money(&lan), ["80000 refund due"]);
}

#[test]
fn an_undo_from_a_page_that_did_not_show_the_latest_money_does_nothing() {
    let world = shop().start();
    let lan = world.owner();
    let number = unpaid(&world, &lan, &world.messenger("7001"));
    world.sepay(&sepay_transfer(1, 30000, &number));
    let page = lan.page(ORDERS);
    world.sepay(&sepay_transfer(2, 49000, &number));

    assert_has(&lan.submit_from(&page, &format!("{PAYMENTS}/{number}/undo/0"), &[]), REFUSED);
    assert_eq!(money(&lan), ["79000 paid"]);
}

#[test]
fn a_detached_transfer_is_listed_again_and_leaves_a_cash_order_as_it_was() {
    let world = shop().start();
    let (lan, cash, payer) = (world.owner(), world.messenger("7001"), world.messenger("7002"));
    ordered(&world, &cash);
    approve(&lan, &cash);
    let (wrong, right) = (last_number(&cash), unpaid(&world, &lan, &payer));
    let pay_by = exported(&lan)[0]["pay_by"].clone();
    let transfer = sepay_transfer(1, 79000, "tien cafe");
    world.sepay(&transfer);
    lan.submit(ATTACH, &[("transfer", "sepay:1"), ("order", &wrong)]);

    let sent = told_after(&world, &cash, || tap(&lan, &wrong, "undo/0"));

    assert_has(&sent, "by mistake, and has corrected that. 79.000đ is still to pay.");
    assert_lacks(&sent, bank::ACCOUNT);
    assert_eq!(exported(&lan)[0]["pay_by"], pay_by);
    assert_eq!(cash.events("correction")[0]["transfer"], "sepay:1");
    let page = lan.page(PAYMENTS);
    assert_has(&page, &format!("Detached from {wrong}"));
    assert_lacks(&page, &format!("attach-sepay:1-{wrong}"));
    assert_has(&lan.submit_from(&page, ATTACH, &[]), &format!("Added 79.000đ to {right}"));
    world.sepay(&transfer);
    assert_eq!(money(&lan), ["0 unpaid", "79000 paid"]);
}

#[test]
fn detaching_an_excess_ends_its_refund_and_a_redelivery_does_not_bring_it_back() {
    let world = shop().start();
    let lan = world.owner();
    let number = unpaid(&world, &lan, &world.messenger("7001"));
    let transfers = [1, 2].map(|id| sepay_transfer(id, 79000, &number));
    transfers.iter().for_each(|transfer| world.sepay(transfer).assert_ok());

    tap(&lan, &number, "undo/1");

    assert_eq!(world.sepay(&transfers[1]).json()["success"], false);
    assert_eq!(money(&lan), ["79000 paid"]);
    assert_lacks(&lan.page("/console/"), "A refund is due");
}

#[test]
fn a_transfer_that_has_expired_can_still_be_detached() {
    let world = shop().start();
    let lan = world.owner();
    let number = unpaid(&world, &lan, &world.messenger("7001"));
    world.sepay(&sepay_transfer(1, 30000, &number));
    assert_eq!(world.redis.query::<u64>(&["DEL", "{shopbot}:transfer:sepay:1"]), 1);

    tap(&lan, &number, "undo/0");

    assert_has(&lan.page(PAYMENTS), "30.000đ</h3>");
}

#[test]
fn a_refunded_payment_is_undone_only_after_its_refund() {
    let world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let number = unpaid(&world, &lan, &customer);
    tap(&lan, &number, "paid");
    tap(&lan, &number, "refunded");
    assert_has(&lan.submit(&format!("{PAYMENTS}/{number}/undo/0"), &[("revision", "2")]), REFUSED);

    let sent = told_after(&world, &customer, || tap(&lan, &number, "undo/1"));

    assert_has(&sent, "recorded 79.000đ as refunded");
    assert_eq!(money(&lan), ["79000 paid"]);
    tap(&lan, &number, "undo/0");
    assert_eq!(money(&lan), ["0 unpaid"]);
}

#[test]
fn a_transfer_is_put_aside_once_and_is_never_counted_afterwards() {
    let world = shop().start();
    let (lan, minh) = (world.owner(), world.staff());
    let [number, other] = [(); 2].map(|()| unpaid(&world, &lan, &world.messenger("7001")));
    tap(&lan, &number, "paid");
    world.sepay(&sepay_transfer(1, 79000, &number));
    let page = lan.page(PAYMENTS);

    assert_has(&minh.submit_from(&page, PUT_ASIDE, &[]), "Put 79.000đ aside");

    assert_has(&lan.submit_from(&page, PUT_ASIDE, &[]), REFUSED);
    assert_has(&lan.submit(ATTACH, &[("transfer", "sepay:1"), ("order", &other)]), REFUSED);
    world.sepay(&sepay_transfer(1, 79000, &number));
    world.casso(&casso_transfer(1, 79000, &number));
    assert_lacks(&lan.page(PAYMENTS), "<article");
    assert_eq!(money(&lan), ["79000 paid", "0 unpaid"]);
    assert_eq!(
        lan.page("/console/audit").matches("Minh put aside a transfer of 79.000đ").count(),
        1
    );
}
