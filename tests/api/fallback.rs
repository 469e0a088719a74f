//! A second model that answers while the first is failing.

use jiff::SignedDuration;
use serde_json::json;

use crate::support::{Reply, World, assert_has, assert_lacks, model::Model, status, until};

const FALLBACK: &str = "claude-haiku-5-5";

fn with_fallback(world: World) -> (World, Model) {
    let fallback = Model::start();
    (world.env("FALLBACK_MODEL", FALLBACK).env("FALLBACK_BASE_URL", &fallback.url()), fallback)
}

fn running() -> (World, Model) {
    let (world, fallback) = with_fallback(World::new());
    (world.start(), fallback)
}

/// How many calls to the model were for customers, and not probes.
fn customers_calls(model: &Model) -> usize {
    model.turns().iter().filter(|turn| !turn.shows("Order #0?")).count()
}

#[test]
fn only_one_customer_meets_a_failing_model_and_it_is_taken_back_when_it_works() {
    let (world, fallback) = running();
    let staff = world.staff();
    assert_has(&status::part(&staff, "fallback_model"), "standing by");
    world.model.script(|_| Reply::error(400, "Your credit balance is too low"));
    let customers = ["7001", "7002", "7004"].map(|id| world.messenger(id));

    customers.iter().for_each(|customer| drop(customer.ask("hello")));

    assert_eq!((customers_calls(&world.model), fallback.calls()), (1, 3));
    customers[2].audited(json!({"model": FALLBACK, "is_fallback": true}));
    assert!(customers[0].events("handover").is_empty());
    assert_has(&status::faulty_part(&staff, "model"), "credit has run out");
    assert_has(&status::part(&staff, "fallback_model"), "answering in the first");

    world.model.script(|turn| turn.read_back());
    until("the fault to end", || !status::part(&staff, "model").contains("<pre"));
    customers[0].ask("hello again");
    assert_eq!((customers_calls(&world.model), fallback.calls()), (2, 3));
}

#[test]
fn a_model_that_hangs_leaves_the_fallback_time_to_answer() {
    let (world, fallback) = running();
    let _hanging = world.model.hold();

    world.messenger("7001").ask("hello");
    world.messenger("7002").ask("hello");

    assert_eq!((customers_calls(&world.model), fallback.calls()), (1, 2));
}

#[test]
fn a_passing_failure_that_the_fallback_covers_raises_no_fault() {
    let (world, _fallback) = running();
    world.model.queue([Reply::error(529, "overloaded")]);

    world.messenger("7001").ask("hello");

    until("a probe", || world.model.calls() == 2);
    assert!(world.audit(&[]).iter().all(|event| event["event"] != "fault"));
}

#[test]
fn a_fallback_that_takes_over_a_turn_is_told_its_lookups_as_text() {
    let (world, fallback) = running();
    world
        .model
        .queue([Reply::call("get_order", json!({"order_id": "1043"})), Reply::error(500, "down")]);

    world.messenger("7003").ask("when do you open?");

    let turn = fallback.last();
    assert!(turn.calls().is_empty() && !turn.shows("signature"));
    assert_has(&turn.question(), "ginger soda");
}

#[test]
fn with_both_down_the_customer_gets_an_apology_and_either_can_come_back_first() {
    let (world, fallback) = running();
    let (staff, customer) = (world.staff(), world.messenger("7001"));
    world.model.script(|_| Reply::error(402, "pay"));
    fallback.script(|_| Reply::error(404, "no such model"));

    assert_lacks(&customer.exchange("hello"), "Heard");

    customer.flagged("no_answer");
    assert_has(&status::faulty_part(&staff, "fallback_model"), "check FALLBACK_MODEL");
    assert_has(&world.cli(&["doctor"]).stdout, "FAIL  fallback model");
    world.model.script(|turn| turn.read_back());
    customer.ask("hello again");
}

#[test]
fn a_fallbacks_fault_ends_by_a_probe() {
    let (world, fallback) = with_fallback(World::new().movable_clock());
    let world = world.start();
    world.model.queue([Reply::error(402, "pay")]);
    fallback.queue([Reply::error(402, "pay")]);
    world.messenger("7001").exchange("hello");

    world.advance_clock(SignedDuration::from_mins(2));

    let recovered = |event: &serde_json::Value| {
        event["event"] == "recovered" && event["fault"] == "fallback_model"
    };
    until("the fault to end", || world.audit(&[]).iter().any(recovered));
}

#[test]
fn eval_does_not_let_the_fallback_pass_cases_for_a_model_that_fails() {
    let (world, fallback) = with_fallback(World::new());
    let world = world
        .file("cases.toml", "[[case]]\nname = \"a\"\nsay = [\"hello\"]\nreply_has = [[\"Heard\"]]");
    world.cli(&["eval", "cases.toml"]).success();
    world.model.script(|_| Reply::error(404, "no such model"));

    world.cli(&["eval", "cases.toml"]).failure();

    assert_eq!(fallback.calls(), 0);
}

#[test]
fn a_request_that_only_the_first_refuses_is_answered_and_sets_nothing_aside() {
    let (world, fallback) = running();
    world.model.queue([Reply::error(400, "not this one")]);

    world.messenger("7001").ask("hello");
    world.messenger("7002").ask("hello");

    assert_eq!((world.model.calls(), fallback.calls()), (2, 1));
}
