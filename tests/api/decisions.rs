//! A decision is made whole or not at all, and finds an order in the book even after it was anonymised.

use crate::{
    approvals::{HOME, add_banh_mi, approve, confirmed, form, number, ordered, page_of},
    ordering::cafe,
    support::{Browser, Customer, World, assert_has, assert_lacks},
};

const ORDERS: &str = "/console/orders";

fn set_stage(staff: &Browser, number: &str, stage: &str) {
    staff.submit(&format!("{ORDERS}/{number}"), &[("stage", stage)]);
}

/// Books an order for a customer who is to be erased, and gives its number.
fn book(world: &World, staff: &Browser) -> String {
    let customer = world.messenger("7001");
    ordered(world, &customer);
    approve(staff, &customer);
    number(&customer)
}

fn deliver_and_anonymise(world: &World, staff: &Browser, number: &str) {
    set_stage(staff, number, "delivered");
    world.cli(&["forget", "messenger:7001", "--yes"]).success();
}

fn ask_for_more(world: &World, customer: &Customer, text: &str, number: &str) {
    confirmed(world, customer, text, "request_order_change", add_banh_mi(number));
}

#[test]
fn an_approval_that_fails_accepts_nothing_and_can_be_made_again() {
    let world = cafe().start();
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    ordered(&world, &customer);
    let address = form(&minh, "approve");
    // An approval writes this key after the order.
    let () = world.redis.query(&["SET", "{shopbot}:alerts:url", "not a sorted set"]);

    assert!(minh.post(&address, &[]).status >= 500);

    let () = world.redis.query(&["DEL", "{shopbot}:alerts:url"]);
    assert_has(&minh.page(ORDERS), "tag placed");
    assert_has(&minh.page(HOME), "A request to approve");
    approve(&minh, &customer);
    assert_eq!(minh.page(ORDERS).matches("tag being_made").count(), 1);
}

#[test]
fn a_change_to_an_order_that_was_delivered_and_anonymised_meanwhile_is_too_late() {
    let world = cafe().start();
    let (minh, friend) = (world.staff(), world.zalo_oa("8001"));
    let number = book(&world, &minh);
    ask_for_more(&world, &friend, &format!("{number}, 0901000009"), &number);
    deliver_and_anonymise(&world, &minh, &number);

    assert_has(&minh.submit(&form(&minh, "approve"), &[]), "has left the shop");
    assert!(friend.events("request_approved").is_empty());
}

#[test]
fn a_change_reaches_an_anonymised_order_that_was_reopened_and_leaves_it_anonymous() {
    let world = cafe().start();
    let (minh, friend) = (world.staff(), world.zalo_oa("8001"));
    let number = book(&world, &minh);
    deliver_and_anonymise(&world, &minh, &number);
    set_stage(&minh, &number, "being_made");
    friend.ask("hello");
    minh.submit(&(page_of(&minh, &friend) + "/link"), &[("link", &number)]);
    ask_for_more(&world, &friend, "one more thing", &number);

    approve(&minh, &friend);

    let page = minh.page(ORDERS);
    assert_has(&page, "104.000đ");
    assert_lacks(&page, "no chili");
}

#[test]
fn the_second_to_decide_is_told_who_decided_and_how() {
    let world = cafe().start();
    let (lan, minh, customer) = (world.owner(), world.staff(), world.messenger("7001"));
    ordered(&world, &customer);
    let decline = form(&minh, "decline");
    approve(&lan, &customer);

    for address in [decline, format!("{ORDERS}/{}/decline", number(&customer))] {
        assert_has(&minh.submit(&address, &[]), "already decided: Lan approved it.");
    }
}

#[test]
fn orders_that_wait_for_approval_come_before_older_ones_that_are_being_made() {
    let world = cafe().start();
    let minh = world.staff();
    book(&world, &minh);
    ordered(&world, &world.messenger("7002"));

    let page = minh.page(ORDERS);

    assert!(page.find("tag placed").unwrap() < page.find("tag being_made").unwrap());
}
