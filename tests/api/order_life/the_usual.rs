//! "Như cũ", and whose phone an order may have.

use jiff::SignedDuration;

use super::{ORDERS, accepted};
use crate::{
    approvals::page_of,
    ordering::{cafe, delivery, refusal, told},
    support::{Reply, assert_has, assert_lacks},
};

#[test]
fn the_usual_is_ordered_with_one_model_call_weeks_later() {
    let world = cafe().movable_clock().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let numbers = [(); 2].map(|()| accepted(&world, &lan, &customer));
    for number in &numbers {
        lan.submit(&format!("{ORDERS}/{number}"), &[("stage", "delivered")]);
    }
    customer.reply(7);
    world.advance_clock(SignedDuration::from_hours(20 * 24));
    world.model.take_turns();
    world.model.queue([Reply::call("request_order", delivery("bac xiu", 2))]);

    assert_has(&told(&customer, "như cũ nha shop"), "79.000đ");

    let [turn] = &world.model.turns()[..] else { panic!("not one call") };
    let last = turn.calls().pop().unwrap().json();
    assert_eq!(last["order_id"], numbers[1]);
    for detail in ["2 × bạc xỉu (it da)", "45 Le Loi", "0901000009"] {
        assert_has(last["details"].as_str().unwrap(), detail);
    }
    assert_has(last["other_orders"][0].as_str().unwrap(), &numbers[0]);
}

#[test]
fn an_orders_phone_is_one_that_the_customer_typed_or_has_ordered_with() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let made_up = refusal(
        &world,
        &customer,
        "my phone is 0901000008",
        "request_order",
        delivery("bac xiu", 1),
    );
    assert_has(&made_up, "neither typed that phone");

    let form =
        format!("{ORDERS}/new?chat={}", page_of(&lan, &customer).rsplit('/').next().unwrap());
    let fields = [
        ("item", "black coffee"),
        ("phone", "0901000009"),
        ("staff_note", "pays late"),
        ("do", "save"),
    ];
    lan.submit_from(&lan.page(&form), &form, &fields);
    customer.reply(1);
    world.model.queue([Reply::call("request_order", delivery("bac xiu", 1))]);

    assert_has(&told(&customer, "the usual"), "Phone: 0901000009");
    assert_lacks(&world.model.last().request.to_string(), "pays late");
}
