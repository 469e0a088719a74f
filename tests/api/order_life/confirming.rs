//! What places an order, and what must not.

use jiff::SignedDuration;
use serde_json::json;

use super::{book, card, change, items, last_number, models_notes, placed};
use crate::{
    approvals::{HOME, approve, page_of},
    ordering::{answer, cafe, delivery, offered, order, refusal, tap, told},
    support::{
        Browser, Customer, Mishap, Reply, World, assert_has, assert_lacks, between,
        platforms::messenger, until,
    },
};

/// Where the draft's card posts to.
fn confirm_for(staff: &Browser, customer: &Customer) -> String {
    let page = staff.page(&page_of(staff, customer));
    between(between(&page, "class=\"ticket request draft\"", "</article>"), "action=\"", "\"")
        .to_owned()
}

fn send_screenshot(customer: &Customer) {
    let photo = messenger::attachment(
        &customer.id,
        "image",
        json!({"url": "https://cdn.example/transfer.jpg"}),
    );
    answer(customer, &messenger::batch([photo]));
}

fn sell_out(staff: &Browser, item: &str) {
    staff.post("/console/menu", &[("item", item), ("sold_out", "true")]);
}

fn reprice(world: &World, staff: &Browser) {
    world.write("shop.toml", world.read("shop.toml").replace("32000", "36000"));
    until("the new price", || staff.page("/console/menu").contains("36.000đ"));
}

#[test]
fn an_order_takes_one_model_call_and_has_its_number_from_the_yes() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    order(&world, &customer, 2);

    let reply = told(&customer, "chốt");

    let number = last_number(&customer);
    assert_eq!((world.model.calls(), customer.replies().len()), (1, 2));
    assert_has(&reply, &format!("{number}, 79.000đ in all, is placed"));
    assert_has(&card(&lan, &number), "Waiting to be accepted");
    assert_has(
        &models_notes(&world, &customer),
        &format!("order {number} is waiting to be accepted:\n• 2 × bạc xỉu (it da)"),
    );
    assert_has(&approve(&lan, &customer), &number);
}

#[test]
fn no_typed_word_undoes_a_placed_order() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    placed(&world, &customer);

    for text in ["Huy", "hủy", "Hủy đơn nhé shop", "cancel", "ko"] {
        assert_has(&told(&customer, text), "Heard");
    }

    assert_eq!(book(&lan), ["placed 79000"]);
    assert_has(&lan.page(HOME), "A request to approve");
}

#[test]
fn an_answer_to_the_models_own_question_neither_confirms_nor_drops_the_draft() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    order(&world, &customer, 1);
    let confirm = tap(&world, 0);
    world.model.queue([Reply::text("Đổi sang size L không?"), Reply::text("Thêm topping?")]);
    told(&customer, "có size lớn ko");

    assert_eq!(told(&customer, "dạ"), "Thêm topping?");
    assert_has(&told(&customer, "ko"), "Heard");

    assert_has(&world.model.last().question(), "has NOT confirmed this summary");
    assert!(book(&lan).is_empty());
    answer(&customer, &confirm());
    assert_eq!(book(&lan), ["placed 47000"]);
}

#[test]
fn the_models_words_come_before_the_summary_unless_they_ask_something() {
    let world = cafe().start();
    for (id, words, replies) in [
        ("7001", "We close at ten, see https://moc.vn/?a=1. Size L instead?", 2),
        ("7002", "A size L, 45.000đ?", 1),
        ("7003", "Bạn lấy size L không ạ.", 1),
    ] {
        let call =
            json!({"type": "tool_use", "name": "request_order", "input": delivery("bac xiu", 1)});
        world
            .model
            .queue([Reply::blocks([json!({"type": "text", "text": words}), call], "tool_use")]);
        let customer = world.messenger(id);
        customer.send("one, 0901000009");

        assert_has(&customer.reply(replies - 1), "Total: 47.000đ");
        assert_eq!(
            customer.replies().concat().contains("close at ten, see https://moc.vn/?a=1."),
            replies == 2
        );
        assert_lacks(&customer.replies().concat(), "ize L");
    }
}

#[test]
fn an_edit_or_a_quote_of_something_else_does_not_confirm() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let quoting =
        |mid: &str| messenger::message("7001", json!({"text": "ok", "reply_to": {"mid": mid}}));

    order(&world, &customer, 1);
    let edit = messenger::event(
        "7001",
        "message_edit",
        json!({"mid": "old", "text": "ok", "num_edit": 1}),
    );
    assert_has(&answer(&customer, &messenger::batch([edit])), "Heard");
    order(&world, &customer, 1);
    assert_has(&answer(&customer, &messenger::batch([quoting("old")])), "Heard");
    let on_zalo = world.zalo_oa("8001");
    order(&world, &on_zalo, 1);
    let mut quote = on_zalo.text_event("ok");
    quote["message"]["quote_msg_id"] = "old".into();
    assert_has(&answer(&on_zalo, &quote), "Heard");
    assert!(book(&lan).is_empty());

    order(&world, &customer, 1);
    let summary = world.platforms.delivered().pop().unwrap().message_id;
    assert_has(&answer(&customer, &messenger::batch([quoting(&summary)])), "is placed");
}

#[test]
fn a_like_after_a_second_thought_does_not_confirm() {
    let world = cafe().start();
    let customer = world.messenger("7001");
    order(&world, &customer, 1);

    let burst = messenger::batch([messenger::text("7001", "khoan"), messenger::text("7001", "👍")]);

    assert_has(&answer(&customer, &burst), "Heard");
    assert!(customer.events("request_confirmed").is_empty());
}

#[test]
fn a_tap_counts_behind_a_message_that_the_model_is_answering() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    order(&world, &customer, 1);
    let (confirm, gate) = (tap(&world, 0), world.model.hold());
    world.model.queue([Reply::call("request_order", delivery("bac xiu", 3))]);
    let question = customer.say("is it sweet");
    gate.wait_for(1);

    customer.post(&confirm());
    gate.open();

    customer.answer_to(&question);
    assert_has(&customer.reply(1), "is placed");
    assert_eq!(book(&lan), ["placed 47000"]);
}

#[test]
fn a_tap_or_a_plain_yes_counts_while_the_bot_is_paused_and_other_words_wait_for_staff() {
    let world = cafe().shop_setting("auto_accept_under = 300000").start();
    let lan = world.owner();
    let [tapper, typist, talker] = ["7001", "7002", "7003"].map(|id| world.messenger(id));
    order(&world, &tapper, 1);
    let confirm = tap(&world, 0);
    order(&world, &typist, 2);
    order(&world, &talker, 3);
    lan.submit(&page_of(&lan, &tapper), &[("text", "Anything else?"), ("nonce", "a")]);
    tapper.reply(1);

    assert_has(&answer(&tapper, &confirm()), "is placed");
    lan.submit("/console/status/pause", &[("paused", "true")]);
    assert_has(&told(&typist, "ok"), "is placed");
    talker.send("cảm ơn");

    talker.flagged("unanswered");
    assert_eq!(book(&lan), ["placed 47000", "placed 79000"]);
    assert_eq!((world.model.calls(), talker.replies().len()), (3, 1));
}

#[test]
fn staff_confirm_a_draft_that_their_reply_left_standing_once_and_for_a_day() {
    let world = cafe().movable_clock().start();
    let (lan, customer, slow) = (world.owner(), world.messenger("7001"), world.messenger("7002"));
    order(&world, &slow, 1);
    order(&world, &customer, 2);
    let button = tap(&world, 0);
    send_screenshot(&customer);
    lan.submit(&page_of(&lan, &customer), &[("text", "Got it, thanks"), ("nonce", "a")]);
    customer.reply(2);
    world.advance_clock(SignedDuration::from_hours(5));
    let (confirm, too_late) = (confirm_for(&lan, &customer), confirm_for(&lan, &slow));

    assert_has(&lan.submit(&confirm, &[]), "Confirmed. The customer is being told");
    assert_has(&lan.submit(&confirm, &[]), "your tap did nothing");

    assert_has(
        &customer.reply(3),
        "• 2 × bạc xỉu (it da): 64.000đ\nDelivery: 15.000đ\nTotal: 79.000đ",
    );
    assert_has(&answer(&customer, &button()), "stands, and is being made");
    world.advance_clock(SignedDuration::from_hours(20));
    assert_has(&lan.submit(&too_late, &[]), "your tap did nothing");
    assert_eq!(book(&lan), ["being made 79000"]);
}

#[test]
fn a_summary_written_while_staff_confirm_the_draft_is_not_sent_as_a_second_order() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    order(&world, &customer, 2);
    let gate = world.model.hold();
    world.model.queue([Reply::call("request_order", delivery("bac xiu", 3))]);
    let correction = customer.say("make it three");
    gate.wait_for(1);

    lan.submit(&confirm_for(&lan, &customer), &[]);
    gate.open();

    customer.answer_to(&correction);
    assert_has(&world.model.last().question(), "is being made");
    assert_eq!(customer.events("request_made").len(), 1);
}

#[test]
fn an_item_that_sells_out_is_refused_at_the_yes_and_after_it_only_warns_staff() {
    let world = cafe().start();
    let (lan, early, late) = (world.owner(), world.messenger("7001"), world.messenger("7002"));
    let number = placed(&world, &early);
    order(&world, &late, 1);

    sell_out(&lan, "bạc xỉu");

    assert_has(&told(&late, "ok"), "bạc xỉu has just sold out, so nothing was ordered");
    assert_has(&lan.page(HOME), "bạc xỉu is sold out now");
    assert_has(&card(&lan, &number), "bạc xỉu is sold out now");
    approve(&lan, &early);
    assert_eq!(book(&lan), ["being made 79000"]);
    let more = json!({"order_id": "latest", "items": items(&[("bac xiu", 3)])});
    assert_has(&refusal(&world, &early, "one more", "request_order_change", more), "sold out");
    assert_has(
        &change(&world, &early, json!({"items": items(&[("bac xiu", 1)])})),
        "Total: 47.000đ",
    );
}

#[test]
fn a_new_price_asks_again_before_the_yes_and_leaves_a_placed_order_alone() {
    let world = cafe().start();
    let (lan, early, late) = (world.owner(), world.messenger("7001"), world.messenger("7002"));
    placed(&world, &early);
    order(&world, &late, 2);

    reprice(&world, &lan);

    assert_has(&told(&late, "ok"), "the price has just changed");
    assert_has(&late.reply(2), "Total: 87.000đ");
    until("the summary's delivery", || world.is_idle());
    assert_eq!(book(&lan), ["placed 79000"]);
    told(&late, "ok");
    let three = json!([{"name": "bac xiu", "quantity": 3, "note": "it da"}]);
    let summary = change(&world, &early, json!({"items": three}));
    assert_has(&summary, "• 2 × bạc xỉu (it da): 64.000đ\n• 1 × bạc xỉu (it da): 36.000đ");
    assert_eq!(book(&lan), ["placed 79000", "placed 87000"]);
}

#[test]
fn of_two_orders_in_one_round_only_one_succeeds_and_the_customer_is_told_so() {
    let world = cafe().start();
    let customer = world.messenger("7001");
    world
        .model
        .queue([Reply::calls([1, 2].map(|count| ("request_order", delivery("bac xiu", count))))]);

    customer.send("two orders, 0901000009");

    assert_has(&customer.reply(0), "one thing at a time");
    assert_has(&customer.reply(1), "1 × bạc xỉu");
    let errors: Vec<_> =
        customer.events("tool_call").iter().map(|call| call["is_error"].clone()).collect();
    assert_eq!(errors, [false, true]);
}

#[test]
fn a_second_order_stands_beside_the_first_and_dropping_a_third_says_what_stands() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let first = placed(&world, &customer);
    let mut elsewhere = delivery("black coffee", 1);
    elsewhere["address"] = "7 Hai Ba Trung".into();

    assert_has(
        &offered(&world, &customer, "and", "request_order", elsewhere),
        &format!("besides your order {first}"),
    );
    told(&customer, "ok");
    order(&world, &customer, 5);
    let reply = told(&customer, "hủy");

    assert_eq!(book(&lan), ["placed 79000", "placed 40000"]);
    assert_has(&reply, &format!("Your order {first} (2 × bạc xỉu, 79.000đ in all) stands"));
    assert_has(&reply, "(1 × black coffee, 40.000đ in all) stands");
}

#[test]
fn the_model_drops_a_draft_that_the_customer_turns_down_in_other_words() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.zalo_bot("7001"));
    let number = placed(&world, &customer);
    order(&world, &customer, 1);

    let reply = offered(
        &world,
        &customer,
        "never mind",
        "request_order_change",
        json!({"order_id": "draft", "cancel": true}),
    );

    assert_has(&reply, &format!("it is not ordered.\nYour order {number} "));
    assert_lacks(&lan.page(&page_of(&lan, &customer)), "Confirm for the customer");
    assert_eq!(book(&lan), ["placed 79000"]);
}

#[test]
fn a_summary_that_does_not_arrive_leaves_the_earlier_draft_standing() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    order(&world, &customer, 2);
    world.platforms.queue([Mishap::Rejected(messenger::error(400, 551, 0))]);
    world.model.queue([Reply::call("request_order", delivery("bac xiu", 3))]);
    customer.send("three");
    customer.flagged("undelivered");

    assert_has(&told(&customer, "ok"), "Heard");
    lan.submit(&confirm_for(&lan, &customer), &[]);

    assert_eq!(book(&lan), ["being made 79000"]);
}
