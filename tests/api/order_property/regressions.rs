//! The faults that the property has found, each in its fewest steps.

use std::thread;

use serde_json::json;

use crate::{
    approvals::{approve, confirmed, number, ordered},
    ordering::{cafe, order, tap},
    support::{Channel, assert_has, assert_lacks, between, get, until},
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

#[test]
fn approving_a_change_that_staff_have_made_by_hand_does_not_announce_it_twice() {
    let world = cafe().start();
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    ordered(&world, &customer);
    approve(&minh, &customer);
    let add = json!({"order_id": "latest", "add_items": [{"name": "trà dừa", "quantity": 1}]});
    confirmed(&world, &customer, "and a tea", "request_order_change", add);

    let before = customer.replies().len();
    #[rustfmt::skip]
    let with_tea = [
        ("item", "bạc xỉu"), ("quantity", "2"), ("note", "it da"), ("item", "trà dừa"),
        ("phone", "0901000009"), ("address", "45 Le Loi"), ("version", "1"), ("do", "save"),
    ];
    minh.submit(&format!("/console/orders/{}/edit", number(&customer)), &with_tea);
    assert_has(&customer.reply(before), "Added: 1 × trà dừa");

    let approval = approve(&minh, &customer);
    assert_has(&approval, "already done as you asked");
    assert_lacks(&approval, "Added");
}

/// Nothing can hold the bot between its read and its write, so the two taps meet at many different moments.
#[test]
fn a_reply_that_says_what_stands_is_never_older_than_the_news_before_it() {
    let world = cafe().start();
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    order(&world, &customer, 1);
    let button = tap(&world, 0);
    customer.post(&button());
    customer.reply(1);
    approve(&minh, &customer);
    let (address, csrf) = (format!("/console/orders/{}", number(&customer)), minh.csrf());
    let (platforms, health) = (&world.platforms, world.url("/readyz"));

    for (round, stage) in (0..60).zip(["out_for_delivery", "being_made"].into_iter().cycle()) {
        let (before, used_button) = (customer.replies().len(), button());
        thread::scope(|scope| {
            scope.spawn(|| {
                (0..round % 5).for_each(|_| _ = get(&health));
                platforms.post(Channel::Messenger, &used_button).assert_ok();
            });
            minh.post_bare(&address, &[("stage", stage), ("csrf", &csrf)]);
        });
        assert_has(&customer.reply(before + 1), &stage.replace('_', " "));
        until("the queue to empty", || world.is_idle());
    }
}
