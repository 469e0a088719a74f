//! What still goes out once Meta's reply window has closed: staff's replies, and an order's status.

use jiff::SignedDuration;
use serde_json::json;

use crate::{
    approvals::page_of,
    order_life::accepted,
    ordering::cafe,
    profile::{OpenForm, save},
    support::{
        Browser, Channel, Customer, Marker, Mishap, Response, World, assert_has, assert_lacks,
        platforms::messenger, status, until, wait_for,
    },
};

const PAGE: &str = "after-24-hours";

/// A running shop whose owner has turned these on, with all that they need from Meta.
fn shop_with(switches: &[&str]) -> (World, Browser) {
    let world = cafe().movable_clock().start();
    world.platforms.grants(|it| (it.human_agent, it.utility_messaging) = (true, true));
    let owner = world.owner();
    save(&owner, PAGE, &Vec::from_iter(switches.iter().map(|&switch| (switch, "on"))));
    (world, owner)
}

fn pass_hours(world: &World, hours: i64) {
    until("the queue to empty", || world.is_idle());
    world.advance_clock(SignedDuration::from_hours(hours));
}

fn reply(staff: &Browser, customer: &Customer, text: &str) -> Response {
    let nonce = Marker::new().to_string();
    staff.post(&page_of(staff, customer), &[("text", text), ("nonce", &nonce)])
}

/// Waits for the conversation's page to offer a resend, and gives the page.
fn with_failed_reply(staff: &Browser, customer: &Customer) -> String {
    let address = page_of(staff, customer);
    wait_for("a failed reply", || Some(staff.page(&address)).filter(|it| it.contains("/resend")))
}

fn move_order(staff: &Browser, number: &str, stage: &str) -> String {
    staff.submit(&format!("/console/orders/{number}"), &[("stage", stage)])
}

#[test]
fn staff_reply_for_seven_days_with_the_tag_only_after_the_first() {
    let (world, lan) = shop_with(&["staff_replies"]);
    let customers = [world.messenger("7001"), world.instagram("7002")];
    let on_zalo = world.zalo_oa("7003");
    on_zalo.ask("hello");
    customers.iter().for_each(|customer| drop(customer.ask("hello")));

    for (index, hours, tag) in [(1, 23, json!(null)), (2, 144, json!("HUMAN_AGENT"))] {
        pass_hours(&world, hours);
        for customer in &customers {
            assert_eq!(reply(&lan, customer, "Dạ còn ạ").status, 303);
            assert_eq!(customer.reply(index), "Dạ còn ạ");
            assert_eq!(world.platforms.delivered().pop().unwrap().body["tag"], tag);
        }
    }
    assert_has(&lan.page(&page_of(&lan, &customers[0])), "only staff may reply");
    assert_has(&reply(&lan, &on_zalo, "Dạ còn ạ").body, "reply window has closed");

    pass_hours(&world, 2);
    for customer in &customers {
        assert_has(&reply(&lan, customer, "Dạ còn ạ").body, "reply window has closed");
    }
}

#[test]
fn nothing_goes_out_late_until_the_owner_turns_it_on() {
    let (world, lan) = shop_with(&[]);
    let customer = world.messenger("7001");
    let number = accepted(&world, &lan, &customer);
    pass_hours(&world, 25);

    assert_has(&reply(&lan, &customer, "Dạ còn ạ").body, "reply window has closed");
    assert_has(&move_order(&lan, &number, "out_for_delivery"), "could not be told");
    assert!(world.platforms.grants(|it| it.templates.is_empty()));
}

#[test]
fn the_models_text_never_goes_out_late_even_when_staff_resend_it() {
    let (world, lan) = shop_with(&["staff_replies", "order_status"]);
    let customer = world.messenger("7001");
    world.platforms.script(|_| Some(Mishap::Rejected(messenger::error(400, 190, 0))));
    customer.say("hello");
    customer.audited(json!({"event": "delivery", "outcome": "retrying"}));

    world.advance_clock(SignedDuration::from_hours(25));
    let page = with_failed_reply(&lan, &customer);
    world.platforms.script(|_| None);
    let resent = lan.submit_from(&page, &format!("{}/resend", page_of(&lan, &customer)), &[]);

    assert_has(&resent, "Not sent: the reply window has closed");
    reply(&lan, &customer, "Dạ còn ạ");
    customer.reply(0);
    assert_eq!(customer.replies(), ["Dạ còn ạ"]);
}

#[test]
fn a_refused_late_reply_says_why_breaks_nothing_else_and_can_be_resent() {
    let (world, lan) = shop_with(&["staff_replies"]);
    world.platforms.grants(|it| it.human_agent = false);
    let customer = world.messenger("7001");
    customer.ask("hello");
    pass_hours(&world, 25);

    reply(&lan, &customer, "Dạ còn ạ");

    let page = with_failed_reply(&lan, &customer);
    assert_has(&page, "approval of Human Agent");
    assert!(lan.needs_attention(&page_of(&lan, &customer)));
    assert_has(&status::part(&lan, "messenger"), "No faults");

    world.platforms.grants(|it| it.human_agent = true);
    lan.submit_from(&page, &format!("{}/resend", page_of(&lan, &customer)), &[]);
    assert_eq!(customer.reply(1), "Dạ còn ạ");
}

#[test]
fn an_orders_status_goes_by_template_only_after_24_hours_and_only_on_messenger() {
    let (world, lan) = shop_with(&["order_status"]);
    let (customer, on_instagram) = (world.messenger("7001"), world.instagram("7002"));
    let [number, other] = [&customer, &on_instagram].map(|it| accepted(&world, &lan, it));
    let told = customer.replies().len();
    move_order(&lan, &number, "out_for_delivery");
    assert_eq!(customer.reply(told), format!("Your order {number} is out for delivery."));
    pass_hours(&world, 25);

    assert_has(&move_order(&lan, &number, "delivered"), "is told only the order");

    let text = customer.reply(told + 1);
    assert_has(&text, &format!("Order update: your order {number} is delivered."));
    customer.audited(json!({"event": "reply", "text": text}));
    assert_has(&move_order(&lan, &other, "delivered"), "could not be told");
    customer.ask("thank you");
    assert_eq!(world.platforms.delivered_to(Channel::Messenger, "7001").len(), told + 3);
}

#[test]
fn a_template_that_meta_has_dropped_is_explained_to_staff_and_made_again_by_a_save() {
    let (world, lan) = shop_with(&["order_status"]);
    let customer = world.messenger("7001");
    let number = accepted(&world, &lan, &customer);
    let told = customer.replies().len();
    pass_hours(&world, 25);
    world.platforms.grants(|it| it.templates.clear());

    move_order(&lan, &number, "out_for_delivery");

    customer.flagged("undelivered");
    assert_has(&lan.page(&page_of(&lan, &customer)), "Meta refused the order status template");
    assert_has(&status::part(&lan, "messenger"), "No faults");

    save(&lan, PAGE, &[]);
    move_order(&lan, &number, "delivered");
    assert_has(&customer.reply(told), "is delivered");
}

#[test]
fn order_status_is_turned_on_only_once_meta_has_approved_the_template() {
    let world = World::running();
    let lan = world.owner();
    let refusal = || {
        let response = OpenForm::at(&lan, PAGE).send(&[("order_status", "on")]);
        assert_eq!(response.status, 400);
        assert_lacks(&lan.page(&format!("/console/shop/{PAGE}")), " checked");
        response.body
    };

    assert_has(&refusal(), "lacks pages_utility_messaging");
    world.platforms.grants(|it| (it.utility_messaging, it.review) = (true, Some("PENDING")));
    assert_has(&refusal(), "still reviewing");
    world.platforms.grants(|it| it.review = Some("REJECTED"));
    assert_has(&refusal(), "has not approved");

    world.platforms.grants(|it| it.review = None);
    save(&lan, PAGE, &[("order_status", "on")]);
    assert_has(&lan.page("/console/shop/history"), "After 24 hours › Send order status");
    let languages = world
        .platforms
        .grants(|it| json!([it.templates[0]["language"], it.templates[1]["language"]]));
    assert_eq!(languages, json!(["vi", "en"]));
}
