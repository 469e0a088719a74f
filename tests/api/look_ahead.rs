//! Lookups that code makes before the first model call.

use crate::support::{
    Reply, World, assert_has,
    model::Call,
    shop::{COLUMNS, minutes_ago},
};

/// The calls that the model's last request already held, as `tool argument`.
fn prepared(world: &World) -> Vec<String> {
    let describe = |call: Call| {
        let argument = call.input["order_id"].as_str().unwrap_or_default();
        format!("{} {argument}", call.tool).trim().to_owned()
    };
    world.model.last().calls().into_iter().map(describe).collect()
}

#[test]
fn a_number_is_tried_again_after_a_mistyped_phone() {
    let world = World::running();
    let customer = world.messenger("7001");
    customer.ask("đơn 1041");
    customer.ask("0901000091");

    assert_has(&customer.ask("nhầm 0901000001"), "coconut mocha");
}

#[test]
fn a_marked_number_costs_one_model_call() {
    let world = World::running();
    let texts = ["#1041", "đơn 1041", "ĐƠN HÀNG số 1041", "don 1041", "mã 1041", "Order 1041"];
    for (index, text) in texts.into_iter().enumerate() {
        let reply = world.messenger(&format!("71{index}")).ask(&format!("{text}, 0901000001"));
        assert_has(&reply, "coconut mocha");
        assert_eq!(prepared(&world), ["get_order 1041"], "{text}");
    }
    assert_eq!(world.model.calls(), texts.len());
}

#[test]
fn a_typed_phone_costs_one_model_call() {
    let world = World::running();
    assert_has(&world.messenger("7002").ask("you can reach me on 0901000002"), "out for delivery");
    assert_eq!(prepared(&world), ["find_order_by_phone", "get_order latest-1"]);
    assert_eq!(world.model.calls(), 1);
}

#[test]
fn a_known_chat_costs_one_model_call() {
    let world = World::running();
    assert_has(&world.messenger("7003").ask("giao chưa shop?"), "ginger soda");
    assert_eq!(world.model.calls(), 1);
}

#[test]
fn a_marked_number_that_misses_is_shown_instead_of_the_chats_own_order() {
    let world = World::running();
    world.messenger("7003").ask("where is #1099?");
    assert_eq!(prepared(&world), ["get_order 1099"]);
    assert!(world.model.last().calls()[0].is_error && !world.model.saw("ginger"));
}

#[test]
fn up_to_three_marked_numbers_are_fetched_in_one_round() {
    let world = World::running();
    world.messenger("7003").ask("#1043, #9999, #1043, #9998 and #9997");
    assert_eq!(prepared(&world), ["get_order 1043", "get_order 9999", "get_order 9998"]);
    let turn = world.model.last();
    let failed: Vec<_> = turn.calls().iter().map(|call| call.is_error).collect();
    assert_eq!(failed, [false, true, true]);
    assert_eq!(turn.messages().len(), 3);
}

#[test]
fn nothing_is_fetched_when_no_order_is_in_question() {
    let world = World::running();
    for (psid, text) in [
        ("7001", "hello"),
        ("7002", "is 25000 the price for 2 cups?"),
        ("7003", "What time do you open?"),
        ("7003", "cho mình xem menu"),
    ] {
        world.messenger(psid).ask(text);
        assert_eq!(prepared(&world), [""; 0], "{text}");
    }
}

#[test]
fn an_order_over_a_day_old_is_not_offered_unasked() {
    let placed = minutes_ago(26 * 60);
    let orders =
        format!("{COLUMNS}\n1043,0901000003,ginger soda,mislaid,{placed},1,messenger:7003\n");
    let world = World::new().orders(&orders).start();

    world.messenger("7003").ask("giao chưa shop?");
    world.messenger("7001").ask("0901000003");
    assert!(!world.model.saw("mislaid"));
    assert_has(&world.messenger("7003").ask("#1043"), "mislaid");
}

#[test]
fn a_server_that_refuses_the_prepared_round_gets_its_results_as_text_from_then_on() {
    let world = World::running();
    world.model.queue([Reply::error(400, "this round is not accepted")]);

    for _ in 0..2 {
        world.messenger("7003").ask("#1043");
        assert_has(&world.model.last().question(), "ginger soda");
    }

    let rounds: Vec<_> = world.model.turns().iter().map(|turn| turn.calls().len()).collect();
    assert_eq!(rounds, [1, 0, 0]);
}

#[test]
fn a_request_that_is_refused_either_way_says_nothing_about_the_prepared_round() {
    let world = World::running();
    world.model.queue([Reply::error(400, "no"), Reply::error(400, "no")]);
    world.messenger("7003").exchange("#1043");

    assert_has(&world.messenger("7003").ask("#1043"), "ginger soda");
}
