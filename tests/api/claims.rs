//! Replies that promise a person, or say of an order what its records do not.

use serde_json::json;

use crate::{
    order_life::accepted,
    ordering::{cafe, delivery, order, told},
    payments,
    support::{Customer, Reply, World, assert_has, assert_lacks, bank, shop, until},
};

const REWRITTEN: &str = "Let me put that another way.";

/// Whether the model's `reply` to `question` reaches the customer.
#[track_caller]
fn is_sent(world: &World, customer: &Customer, question: &str, reply: &str) -> bool {
    world.model.script(|_| Reply::text(REWRITTEN));
    world.model.queue([Reply::text(reply)]);
    let sent = told(customer, question);
    assert!(sent.contains(reply) != sent.contains(REWRITTEN), "{sent}");
    sent.contains(reply)
}

#[test]
fn a_reply_that_promises_a_person_calls_one_at_no_further_cost() {
    let world = World::running();
    let customer = world.messenger("7001");

    assert!(is_sent(&world, &customer, "ly bị vỡ", "Xin lỗi bạn. Tôi sẽ gọi nhân viên."));

    assert_eq!(customer.flagged("promised")["note"], "Tôi sẽ gọi nhân viên.");
    assert_eq!(world.model.calls(), 1);
    assert_has(&world.staff().page("/console/"), "The bot promised a person");
}

#[test]
fn another_orders_record_does_not_bear_out_a_claim_about_one_that_was_not_found() {
    let world = World::running();
    let customer = world.messenger("7001");
    let question = "orders #1041 and #1042, phone 0901000001";

    assert!(is_sent(&world, &customer, question, "Đơn 1041 đã được xác nhận."));
    assert!(!is_sent(&world, &customer, question, "Đơn 1042 đã được xác nhận."));
}

#[test]
fn an_offer_of_a_person_or_a_promise_of_one_who_was_called_flags_nothing_more() {
    let world = World::running();
    let [offered, called] = ["7001", "7002"].map(|id| world.messenger(id));
    world.model.queue([Reply::call("call_staff", json!({"reason": "a broken cup"}))]);

    assert!(is_sent(&world, &called, "my cup broke", "Our staff will reply soon."));
    assert!(is_sent(&world, &called, "hello?", "Our staff will reply soon."));
    assert!(is_sent(&world, &offered, "hm", "Shall I ask our staff to call you?"));

    assert_eq!((called.events("handover").len(), offered.events("handover").len()), (1, 0));
}

#[test]
fn a_false_claim_is_written_again_and_may_then_become_a_real_order() {
    let world = cafe().start();
    let customer = world.messenger("7001");
    world.model.queue([
        Reply::text("Dạ em đã lên đơn cho anh rồi ạ."),
        Reply::call("request_order", delivery("bac xiu", 2)),
    ]);

    let reply = told(&customer, "2 bac xiu, 0901000009");

    assert_has(&reply, "79.000");
    assert_lacks(&reply, "đã lên đơn");
    assert_has(&world.model.last().question(), "says that an order is placed");
    assert_has(&world.staff().page("/console/conversations/1"), "the bot did not send this");
}

#[test]
fn a_second_false_claim_or_one_with_no_call_left_goes_to_staff() {
    for (max_turns, calls) in [("5", 2), ("1", 1)] {
        let world = World::new().env("MAX_TURNS", max_turns).start();
        world.model.script(|_| Reply::text("Your order has been cancelled."));
        let customer = world.messenger("7001");

        assert_lacks(&told(&customer, "cancel it"), "cancelled");

        assert_has(&customer.flagged("no_answer")["note"].to_string(), "records do not show");
        assert_eq!(world.model.calls(), calls);
    }
}

#[test]
fn a_false_claim_beside_a_summary_is_left_out_without_another_call() {
    let world = cafe().start();
    let words = json!({"type": "text", "text": "Good choice! Your order has been placed."});
    let call =
        json!({"type": "tool_use", "name": "request_order", "input": delivery("bac xiu", 2)});
    world.model.queue([Reply::blocks([words, call], "tool_use")]);

    let reply = told(&world.messenger("7001"), "2 bac xiu, 0901000009");

    assert_has(&reply, "Good choice!");
    assert_lacks(&reply, "has been placed");
    assert_eq!(world.model.calls(), 1);
}

#[test]
fn a_lookup_bears_out_only_what_it_shows_of_the_order_that_is_named() {
    let placed = shop::minutes_ago(10);
    let orders = format!(
        "order_id,phone,items,status,placed_at,total,payment_status
1041,0901000001,tea,đã hủy,{placed},54000,chưa thanh toán
1042,0901000001,bun,đang giao,{placed},32000,đã thanh toán
1044,0901000004,bun,đang giao,{placed},32000,đã thanh toán"
    );
    let world = World::new().orders(&orders).start();
    let (both, by_phone) = (world.messenger("7001"), world.messenger("7004"));
    let is_sent_of_both = |reply| is_sent(&world, &both, "#1041 #1042 0901000001", reply);

    assert!(is_sent_of_both("Đơn 1041 đã hủy. Đơn 1042 đã thanh toán."));
    assert!(!is_sent_of_both("Đơn 1042 đã hủy."));
    assert!(!is_sent_of_both("Đơn 1041 đã thanh toán."));
    assert!(!is_sent_of_both("Mình đã đổi địa chỉ cho bạn."));
    assert!(is_sent(&world, &by_phone, "0901000004", "Your order is confirmed."));
    assert!(!is_sent(&world, &by_phone, "0901000004", "Your order is paid."));
}

#[test]
fn an_order_counts_as_placed_once_confirmed_and_a_new_summary_does_not() {
    let world = cafe().start();
    let customer = world.messenger("7001");
    let number = accepted(&world, &world.staff(), &customer);
    until("the chat to rest", || world.is_idle());

    assert!(is_sent(&world, &customer, "thanks a lot, my friend", "Your order is placed."));
    order(&world, &customer, 5);
    assert!(!is_sent(&world, &customer, "is that done?", "Your order is placed."));
    assert!(is_sent(&world, &customer, "and the first?", &format!("Order {number} is placed.")));
}

#[test]
fn an_order_counts_as_paid_only_when_all_of_the_money_has_come() {
    let world = payments::shop().start();
    let customer = world.messenger("7001");
    let number = payments::unpaid(&world, &world.staff(), &customer);
    let pay = |amount| {
        world.sepay(&bank::sepay_transfer(amount, amount, &number.replace('-', "")));
        until("the chat to rest", || world.is_idle());
    };
    let is_said = |reply| is_sent(&world, &customer, "I have paid, did it come?", reply);

    assert!(!is_said("Shop đã nhận được tiền rồi ạ."));
    pay(50_000);
    assert!(!is_said("Đơn của bạn đã thanh toán rồi ạ."));
    assert!(is_said("Bạn đã thanh toán 50.000đ, còn 29.000đ ạ."));
    pay(29_000);
    assert!(is_said("Đơn của bạn đã thanh toán rồi ạ."));
}
