//! A tap acts on what its page showed, once, or is refused.

use serde_json::json;

use crate::{
    approvals::{HOME, add_banh_mi, approve, confirmed, form, number, ordered, page_of},
    ordering::{cafe, delivery},
    support::{Mishap, Reply, World, assert_has, assert_lacks, platforms::messenger, until},
};

const ORDERS: &str = "/console/orders";
const REFUSED: &str = "Your tap changed nothing";

#[test]
fn a_status_tap_is_refused_once_the_order_has_been_cancelled_or_added_to() {
    let world = cafe().start();
    let (lan, minh, customer) = (world.owner(), world.staff(), world.messenger("7001"));
    ordered(&world, &customer);
    approve(&minh, &customer);
    let order = format!("{ORDERS}/{}", number(&customer));
    let send_out = |page: &str| minh.submit_from(page, &order, &[("stage", "out_for_delivery")]);

    let before_the_addition = minh.page(ORDERS);
    confirmed(&world, &customer, "one more", "request_order_change", add_banh_mi("latest"));
    approve(&lan, &customer);
    assert_has(&send_out(&before_the_addition), "has just changed");

    let before_the_cancellation = minh.page(ORDERS);
    lan.submit_from(&lan.page(ORDERS), &order, &[("stage", "cancelled")]);
    assert_has(&send_out(&before_the_cancellation), "has just changed");

    assert_eq!(customer.events("staff_action").len(), 1);
    assert_has(&send_out(&minh.page(ORDERS)), "The customer is being told");
}

#[test]
fn a_form_of_a_conversation_that_is_sent_twice_acts_once() {
    let world = World::running();
    let customer = world.messenger("7001");
    world.model.queue([Reply::call("call_staff", json!({"reason": "A complaint"}))]);
    customer.ask("my drink was cold");
    let staff = world.staff();
    let address = page_of(&staff, &customer);
    let twice = |action: &str, fields: &[(&str, &str)]| {
        let (page, path) = (staff.page(&address), format!("{address}/{action}"));
        assert_lacks(&staff.submit_from(&page, &path, fields), REFUSED);
        assert_has(&staff.submit_from(&page, &path, fields), REFUSED);
    };

    twice("resolve", &[]);
    staff.submit(&format!("{address}/take_over"), &[]);
    for action in ["hand_back", "block", "unblock", "mark_wrong"] {
        twice(action, &[]);
    }
    twice("link", &[("link", "1042")]);

    assert_eq!(customer.events("staff_action").len(), 7);
}

#[test]
fn hand_back_is_refused_once_a_colleague_has_taken_the_chat_over() {
    let world = World::running();
    let customer = world.messenger("7001");
    customer.ask("hello");
    let (lan, minh) = (world.owner(), world.staff());
    let address = page_of(&lan, &customer);
    let (take_over, hand_back) = (format!("{address}/take_over"), format!("{address}/hand_back"));
    let lans_page = lan.page(&address);
    let minhs_page = minh.submit(&take_over, &[]);
    lan.submit_from(&lans_page, &take_over, &[]);

    let page = minh.submit_from(&minhs_page, &hand_back, &[]);

    assert_has(&page, REFUSED);
    assert_has(&page, "Bot paused until");
}

#[test]
fn blocking_a_customer_leaves_their_confirmed_order_to_be_decided() {
    let world = cafe().start();
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    ordered(&world, &customer);

    let page = minh.submit(&(page_of(&minh, &customer) + "/block"), &[]);

    assert_has(&page, "Their request still waits");
    assert_has(&minh.page(HOME), "45 Le Loi");
    assert_has(&approve(&minh, &customer), "79.000đ");
}

#[test]
fn every_event_of_a_conversation_has_a_place_on_its_page_for_a_link_to_land_on() {
    let world = World::running();
    let customer = world.messenger("7001");
    customer.ask("order 1041, phone 0901000001");
    customer.audited(json!({"event": "delivery"}));
    let staff = world.staff();

    let page = staff.page(&page_of(&staff, &customer));

    for event in customer.audit() {
        assert_has(&page, &format!("id=\"e{}\"", event["seq"]));
    }
}

#[test]
fn a_reply_that_was_not_delivered_can_be_sent_again_once() {
    let world = World::running();
    let customer = world.messenger("7001");
    world.platforms.queue([Mishap::Rejected(messenger::error(400, 551, 0))]);
    let marker = customer.say("hello");
    customer.flagged("undelivered");
    let staff = world.staff();
    let address = page_of(&staff, &customer);
    let (page, resend) = (staff.page(&address), format!("{address}/resend"));

    staff.submit_from(&page, &resend, &[]);
    assert_has(&staff.submit_from(&page, &resend, &[]), REFUSED);

    customer.answer_to(&marker);
    until("the delivery", || world.is_idle());
    assert_lacks(&staff.page(&address), "Not delivered");
    assert!(!staff.needs_attention(&address));
    customer.ask("thank you");
    assert_eq!(customer.replies().len(), 2);
}

#[test]
fn erasing_says_what_becomes_of_an_open_order_which_keeps_its_address_until_delivered() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    customer.ask("hello");
    let erase = page_of(&lan, &customer) + "/erase";
    let before_the_order = lan.page(&erase);
    ordered(&world, &customer);
    assert_has(
        &lan.submit_from(&before_the_order, &erase, &[]),
        "neither accepted nor paid, so it is declined",
    );
    approve(&lan, &customer);
    let number = number(&customer);
    assert_has(&lan.page(&erase), &format!("Order {number} is still open"));

    lan.submit_from(&lan.page(&erase), &erase, &[]);

    let page = lan.page(ORDERS);
    assert_has(&page, "45 Le Loi");
    let order = format!("{ORDERS}/{number}");
    assert_lacks(&lan.submit_from(&page, &order, &[("stage", "delivered")]), "45 Le Loi");
}

#[test]
fn a_summary_that_was_not_delivered_cannot_be_sent_again() {
    let world = cafe().start();
    let customer = world.messenger("7001");
    world.platforms.queue([Mishap::Rejected(messenger::error(400, 551, 0))]);
    world.model.queue([Reply::call("request_order", delivery("bac xiu", 1))]);
    customer.say("one coffee, 0901000009");
    customer.flagged("undelivered");
    let staff = world.staff();
    let address = page_of(&staff, &customer);

    assert_lacks(&staff.page(&address), "Resend");
    let reply = customer.events("reply")[0]["seq"].to_string();
    assert_has(&staff.submit(&format!("{address}/resend"), &[("reply", &reply)]), REFUSED);
}

#[test]
fn a_staff_reply_cancels_a_reply_of_the_bots_that_is_being_sent_again() {
    let world = World::running();
    let customer = world.messenger("7001");
    world.platforms.queue([Mishap::Rejected(messenger::error(400, 551, 0))]);
    customer.say("hello");
    customer.flagged("undelivered");
    let staff = world.staff();
    let address = page_of(&staff, &customer);
    let refusal = Mishap::Rejected(messenger::error(500, 2, 0));
    world.platforms.script(move |sent| sent.text.contains("Heard").then(|| refusal.clone()));
    let page = staff.submit_from(&staff.page(&address), &format!("{address}/resend"), &[]);
    customer.audited(json!({"event": "delivery", "outcome": "retrying"}));

    staff.submit_from(&page, &address, &[("text", "Let me help")]);

    customer.audited(json!({"event": "delivery", "outcome": "cancelled"}));
    assert_eq!(customer.reply(0), "Let me help");
}

#[test]
fn news_of_an_order_cannot_be_sent_again_once_later_news_has_gone_out() {
    let world = cafe().start();
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    ordered(&world, &customer);
    world.platforms.queue([Mishap::Rejected(messenger::error(400, 551, 0))]);
    minh.submit(&form(&minh, "approve"), &[]);
    customer.flagged("undelivered");
    let address = page_of(&minh, &customer);
    let page = minh.page(&address);

    minh.submit(&format!("{ORDERS}/{}", number(&customer)), &[("stage", "cancelled")]);

    assert_has(&minh.submit_from(&page, &format!("{address}/resend"), &[]), REFUSED);
}
