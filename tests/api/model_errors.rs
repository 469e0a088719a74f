//! Which failures of the Messages API are tried again, and what the customer hears when none helps.

use std::time::Duration;

use crate::support::{Reply, Response, World, assert_lacks};

fn retry_at_once(status: u16) -> Reply {
    Reply::error(status, "try again").with_header("retry-after-ms", "1")
}

#[test]
fn a_passing_failure_is_retried_and_the_customer_never_knows() {
    let world = World::running();
    let failures = [408, 409, 429, 500, 529].map(retry_at_once).into_iter().chain([
        retry_at_once(400).with_header("x-should-retry", "true"),
        Reply::Raw(Response::new(502, "<html>Bad Gateway</html>")),
        Reply::Cut,
    ]);
    let customer = world.messenger("7001");
    for failure in failures {
        world.model.queue([failure]);
        customer.ask("hello");
    }
    assert!(customer.events("handover").is_empty());
    assert_eq!(customer.replies().len(), 8);
}

#[test]
fn a_retry_waits_as_long_as_the_api_asks() {
    let world = World::running();
    world.model.queue([Reply::error(429, "slow down").with_header("retry-after", "1")]);

    world.messenger("7001").ask("hello");

    let turns = world.model.turns();
    assert!(turns[1].at - turns[0].at >= Duration::from_secs(1));
}

#[test]
fn a_lasting_failure_gets_an_apology_at_the_first_try() {
    let world = World::running();
    let failures = [400, 401, 402, 403, 404].map(retry_at_once).into_iter().chain([
        Reply::error(400, "You have reached your specified API usage limits"),
        retry_at_once(500).with_header("x-should-retry", "false"),
    ]);
    for (index, failure) in failures.enumerate() {
        let customer = world.messenger(&format!("71{index}"));
        world.model.queue([failure]);

        assert_lacks(&customer.exchange("hello"), "Heard");

        customer.flagged("no_answer");
        assert_eq!(world.model.calls(), index + 1);
    }
}

#[test]
fn with_the_model_down_the_customer_gets_an_apology_and_later_an_answer() {
    let world = World::running();
    world.model.script(|_| retry_at_once(529));
    let customer = world.messenger("7001");

    customer.exchange("hello");
    customer.flagged("no_answer");
    assert!(world.model.calls() >= 3);

    world.model.script(|turn| turn.read_back());
    customer.ask("hello again");
}

#[test]
fn past_the_days_budget_customers_get_a_fixed_sentence_and_staff_are_called() {
    let world = World::new().env("DAILY_BUDGET_USD", "0.001").start();
    world.messenger("7001").ask("hello");
    let customer = world.zalo_bot("7002");

    customer.exchange("hello");

    customer.flagged("budget");
    assert_eq!(world.model.calls(), 1);
}
