//! What the summary of a change or a cancellation says of money.

use serde_json::json;

use super::{shop, told_after, unpaid};
use crate::{
    approvals::{add_banh_mi, approve, confirmed, ordered},
    ordering::offered,
    support::{assert_has, assert_lacks, bank::sepay_transfer},
};

const CHANGE: &str = "request_order_change";

#[test]
fn a_summary_says_what_has_been_paid_and_what_will_be_left() {
    let world = shop().start();
    let customer = world.messenger("7001");
    let number = unpaid(&world, &world.owner(), &customer);
    let summary = |input| offered(&world, &customer, "a change", CHANGE, input);
    assert_lacks(&summary(add_banh_mi("latest")), "You have paid");
    told_after(&world, &customer, || world.sepay(&sepay_transfer(1, 79000, &number)));

    let fewer = json!({"order_id": "latest", "items": [{"name": "bac xiu", "quantity": 1}]});
    for (input, rest) in [
        (add_banh_mi("latest"), "25.000đ will be left to pay."),
        (
            json!({"order_id": "latest", "address": "9 Hai Ba Trung"}),
            "nothing will be left to pay.",
        ),
        (fewer, "about refunding 32.000đ."),
        (json!({"order_id": "latest", "cancel": true}), "about refunding 79.000đ."),
    ] {
        let summary = summary(input);
        assert_has(&summary, "You have paid 79.000đ; ");
        assert_has(&summary, rest);
    }
}

#[test]
fn another_chat_is_told_with_the_number_and_the_phone_and_not_with_a_phone_alone() {
    let world = shop().start();
    let number = unpaid(&world, &world.owner(), &world.messenger("7001"));
    world.sepay(&sepay_transfer(1, 79000, &number));
    let summary = |id, text: &str, order: &str| {
        offered(&world, &world.messenger(id), text, CHANGE, add_banh_mi(order))
    };

    assert_has(&summary("7002", &format!("{number} 0901000009"), &number), "You have paid 79.000đ");
    assert_lacks(&summary("7003", "0901000009", "latest-1"), "79.000đ");
}

#[test]
fn a_waiting_change_is_built_on_after_the_order_has_turned_to_transfer() {
    let world = shop().start();
    let (customer, owner) = (world.messenger("7001"), world.owner());
    ordered(&world, &customer);
    approve(&owner, &customer);
    confirmed(&world, &customer, "one more", CHANGE, add_banh_mi("latest"));
    offered(&world, &customer, "the QR", "send_payment_details", json!({"order_id": "latest"}));

    let coffee =
        json!({"order_id": "latest", "add_items": [{"name": "black coffee", "quantity": 1}]});
    let summary = told_after(&world, &customer, || {
        offered(&world, &customer, "and a coffee", CHANGE, coffee)
    });

    assert_has(&summary, "egg banh mi");
    assert_has(&summary, "Payment: bank transfer");
}
