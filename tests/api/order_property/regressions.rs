//! The faults that the property has found, each in its fewest steps.

use serde_json::json;

use crate::{
    approvals::{approve, confirmed, number},
    ordering::cafe,
    support::{assert_has, between},
};

#[test]
fn an_order_that_changes_between_pick_up_and_delivery_is_being_made_again_and_says_so() {
    let world = cafe().start();
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    let pick_up = json!({"items": [{"name": "bac xiu", "quantity": 1}], "phone": "0901000009"});
    confirmed(&world, &customer, "hello", "request_order", pick_up);
    approve(&minh, &customer);
    let number = number(&customer);
    let address = format!("/console/orders/{number}");
    let told_after = |path: &str, fields: &[(&str, &str)]| {
        let before = customer.replies().len();
        minh.submit(path, fields);
        customer.reply(before)
    };
    let stage =
        || between(&minh.page("/console/orders"), "name=\"from\" value=\"", "\"").to_owned();
    let being_made = format!("Your order {number} is being made.");

    told_after(&address, &[("stage", "ready")]);
    let deliver = json!({"order_id": "latest", "address": "45 Le Loi"});
    confirmed(&world, &customer, "deliver it", "request_order_change", deliver);
    assert_has(&approve(&minh, &customer), &being_made);
    assert_eq!(stage(), "being_made");

    told_after(&address, &[("stage", "out_for_delivery")]);
    let without_address = [("version", "2"), ("item", "bạc xỉu"), ("do", "save")];
    assert_has(&told_after(&format!("{address}/edit"), &without_address), &being_made);
    assert_eq!(stage(), "being_made");
}
