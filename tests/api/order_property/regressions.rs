//! The faults that the property has found, each in its fewest steps.

use std::thread;

use html_escape::decode_html_entities;
use serde_json::json;

use crate::{
    approvals::{add_banh_mi, approve, confirmed, number, ordered, page_of},
    ordering::{cafe, offered, order, tap},
    support::{Browser, Channel, Reply, assert_has, assert_lacks, between, get, until},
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
    assert_has(&approval, "is now as you asked");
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

/// Gives an accepted order, which has not been edited yet, these two bạc xỉu and this address.
fn edit_address(staff: &Browser, number: &str, address: &str) {
    #[rustfmt::skip]
    let fields = [
        ("item", "bạc xỉu"), ("quantity", "2"), ("phone", "0901000009"), ("address", address),
        ("version", "1"), ("do", "save"),
    ];
    assert_has(&staff.submit(&format!("/console/orders/{number}/edit"), &fields), "Saved");
}

#[test]
fn staff_cannot_confirm_a_change_from_a_card_that_is_older_than_the_order() {
    let world = cafe().start();
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    ordered(&world, &customer);
    approve(&minh, &customer);
    let to_hang_bac = json!({"order_id": "latest", "address": "8 Hang Bac"});
    offered(&world, &customer, "send it elsewhere", "request_order_change", to_hang_bac);
    until("the queue to empty", || world.is_idle());
    let chat = page_of(&minh, &customer);
    let old_page = minh.page(&chat);
    let confirm = format!("{chat}/drafts/{}/confirm", between(&old_page, "/drafts/", "/"));

    edit_address(&minh, &number(&customer), "45 Le Loi");

    assert_has(&minh.submit_from(&old_page, &confirm, &[]), "Confirm for the customer");
    assert_has(&minh.submit_from(&minh.page(&chat), &confirm, &[]), "Confirmed");
}

#[test]
fn another_chats_new_address_can_be_approved_after_staff_have_typed_it_in() {
    let world = cafe().start();
    let (minh, owner, friend) = (world.staff(), world.messenger("7001"), world.messenger("7002"));
    let pick_up = json!({"items": [{"name": "bac xiu", "quantity": 2}], "phone": "0901000009"});
    confirmed(&world, &owner, "hello", "request_order", pick_up);
    approve(&minh, &owner);
    let number = number(&owner);
    let deliver = json!({"order_id": number, "address": "8 Hang Bac"});
    let words = format!("order {number}, phone 0901000009");
    confirmed(&world, &friend, &words, "request_order_change", deliver);

    edit_address(&minh, &number, "8 Hang Bac");

    assert_has(&approve(&minh, &friend), "is now as you asked");
}

#[test]
fn a_withdrawal_that_the_model_drops_does_not_say_that_a_decided_request_stands() {
    let world = cafe().start();
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    ordered(&world, &customer);
    approve(&minh, &customer);
    confirmed(&world, &customer, "and a banh mi", "request_order_change", add_banh_mi("latest"));
    let take_back = json!({"order_id": "latest", "cancel": false});
    offered(&world, &customer, "no banh mi after all", "request_order_change", take_back);
    approve(&minh, &customer);

    let drop = json!({"order_id": "draft", "cancel": true});
    world.model.queue([Reply::call("request_order_change", drop)]);
    let before = customer.replies().len();
    customer.send("forget about that");
    assert_has(&customer.reply(before), "have already decided");
}

#[test]
fn staffs_form_notices_a_chats_new_order_though_an_older_one_has_finished() {
    let world = cafe().start();
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    ordered(&world, &customer);
    approve(&minh, &customer);
    let new = page_of(&minh, &customer).replace("conversations/", "orders/new?chat=");
    let form = minh.page(&new);

    minh.submit(&format!("/console/orders/{}", number(&customer)), &[("stage", "delivered")]);
    until("the queue to empty", || world.is_idle());
    ordered(&world, &customer);

    let seen = decode_html_entities(between(&form, "name=\"orders_seen\" value=\"", "\""));
    let fields = [("orders_seen", &*seen), ("nonce", "1"), ("item", "bạc xỉu"), ("do", "save")];
    assert_has(&minh.post(&new, &fields).body, "has just got an order");
}
