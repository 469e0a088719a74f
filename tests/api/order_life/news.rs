//! News of an order that crosses an answer.

use super::{ORDERS, accepted};
use crate::{
    ordering::cafe,
    support::{Reply, assert_has, until},
};

#[test]
fn an_answer_that_was_begun_before_staff_moved_the_order_is_written_afresh() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let number = accepted(&world, &lan, &customer);
    until("the queue to empty", || world.is_idle());
    let before = customer.replies().len();
    world.model.queue([Reply::text("It is being made."), Reply::text("It is on its way.")]);
    let gate = world.model.hold();
    customer.send("how far along is it?");
    gate.wait_for(1);

    lan.submit(&format!("{ORDERS}/{number}"), &[("stage", "out_for_delivery")]);
    gate.open();

    until("the queue to empty", || world.is_idle());
    let news = format!("Your order {number} is out for delivery.");
    assert_eq!(customer.replies()[before..], [&news, "It is on its way."]);
    assert_has(&world.model.last().question(), &format!("{number} is out for delivery:"));
}
