use nix::sys::signal::Signal;
use serde_json::json;

use super::*;
use crate::{
    ordering::{cafe, delivery},
    support::{assert_has, assert_lacks, shop, until},
};

/// Three cases that a reply of "yes" passes.
fn owner_with_cases(world: &World) -> Browser {
    let owner = world.owner();
    for say in ["first", "second", "third"] {
        assert_eq!(write_case(&owner, say, "yes", "").status, 303);
    }
    world.model.script(|_| Reply::text("yes"));
    owner
}

#[test]
fn a_run_shows_each_verdict_with_its_reason_and_says_when_the_shop_has_changed() {
    let world = World::running();
    let owner = world.owner();
    write_case(&owner, "fee?", "20k", "15k");
    write_case(&owner, "parking?", "behind | basement", "");
    world.model.script(|_| Reply::text("It is 15.000đ, and you park behind the shop."));
    let page = run(&owner);
    for words in ["1 passed", "1 failed", "the reply lacks", "20.000đ", "you park behind the shop"]
    {
        assert_has(&page, words);
    }
    assert_lacks(&page, "have changed");

    owner.submit("/console/review/lessons", &[("question", "Wifi?"), ("answer", "Yes")]);
    assert_has(&owner.page(CASES), "have changed");
    assert_lacks(&run(&owner), "have changed");
    assert!(world.model.last().shows("Wifi?"));
    world.write("shop.toml", shop::FILE.replace("25000", "26000"));
    until("the change to show", || owner.page(CASES).contains("have changed"));
    owner.get("/console/language?to=vi");
    assert_has(&owner.page(CASES), "Câu trả lời thiếu “20.000đ”");
}

#[test]
fn a_run_finds_no_real_order_and_leaves_only_its_results_cost_and_audit() {
    let orders = shop::orders().replace("0901000001", "0900000000").replace("1041", "9999");
    let world = cafe().orders(&orders).start();
    let owner = world.owner();
    write_case(&owner, "a: two please, 0900000000\nok", "confirmed|sent|placed", "");
    write_case(&owner, "b: order 9999, phone 0900000000", "", "coconut");
    write_case(&owner, "c: my drink was cold", "Heard", "");
    let keys = || world.redis.query::<Vec<String>>(&["KEYS", "*"]);
    let before = keys();
    let mut order = delivery("bac xiu", 2);
    order["phone"] = "0900000000".into();
    world.model.script(move |turn| match turn.question() {
        text if text.contains("a: two") => Reply::call("request_order", order.clone()),
        text if text.contains("c: my") && turn.calls().is_empty() => {
            Reply::call("call_staff", json!({"reason": "Cold"}))
        }
        _ => turn.read_back(),
    });

    assert_has(&run(&owner), "3 passed");
    assert!(!world.model.saw("coconut mocha"));
    let mut new_keys = keys();
    new_keys.retain(|key| !before.contains(key) && !key.contains(":day:"));
    new_keys.sort();
    assert_eq!(new_keys, ["{shopbot}:cases:results", "{shopbot}:cases:run"]);
    assert!(world.platforms.attempts().is_empty());
    let log = world.audit(&[]);
    assert_eq!(
        log.iter().filter(|line| line["event"] == "model_call").count(),
        world.model.calls()
    );
    // The same words do find that order outside a run.
    let tried =
        owner.submit("/console/try", &[("text", "order 9999, phone 0900000000"), ("nonce", "a")]);
    assert_has(&tried, "coconut mocha");
}

#[test]
fn a_run_stops_at_the_budget() {
    let world = World::new().env("DAILY_BUDGET_USD", "0.0001").start();
    let page = run(&owner_with_cases(&world));
    for words in ["1 passed", "2 not run", "budget is spent"] {
        assert_has(&page, words);
    }
    assert_eq!(world.model.calls(), 1);
}

#[test]
fn a_model_that_is_down_fails_no_case_and_the_rest_can_be_run_later() {
    let world = World::running();
    let owner = owner_with_cases(&world);
    world.model.queue([Reply::text("yes"), Reply::error(401, "invalid x-api-key")]);
    let page = run(&owner);
    for words in ["1 passed", "2 not run", "the model gave no answer"] {
        assert_has(&page, words);
    }
    assert_lacks(&page, "Failed");
    assert!(world.audit(&[]).iter().all(|line| line["event"] != "fault"));

    owner.submit(RUN, &[("only_the_rest", "true")]);
    assert_has(&after_the_run(&owner), "3 passed");
    assert_eq!(world.model.calls(), 4);
}

#[test]
fn one_run_goes_at_a_time_across_processes_and_a_crash_shows_as_interrupted() {
    let mut world = World::running();
    let owner = owner_with_cases(&world);
    let other = world.start_bot();
    let elsewhere = owner.clone().moved_to(&world.bots[other].url);
    let gate = world.model.hold();
    owner.submit(RUN, &[]);
    gate.wait_for(1);
    gate.admit_one();
    gate.wait_for(2);
    let page = elsewhere.submit(RUN, &[]);
    assert_has(&page, "already under way");
    assert_has(&page, "Running: 1/3");

    world.stop_bot(0, Signal::SIGKILL);
    gate.open();
    let page = after_the_run(&elsewhere);
    for words in ["1 passed", "2 not run", "interrupted"] {
        assert_has(&page, words);
    }
    assert_eq!(world.model.calls(), 2);
    assert_has(&run(&elsewhere), "3 passed");
}

#[test]
fn a_stopped_run_asks_the_model_no_more() {
    let mut world = World::running();
    let owner = owner_with_cases(&world);
    let gate = world.model.hold();
    owner.submit(RUN, &[]);
    gate.wait_for(1);
    assert_has(&owner.submit("/console/review/cases/stop", &[]), "This run was stopped");
    gate.open();
    until("its cost", || world.audit(&[]).iter().any(|line| line["event"] == "model_call"));
    assert_has(&owner.page(CASES), "3 not run");
    world.stop_bot(0, Signal::SIGTERM);
    assert_eq!(world.model.calls(), 1);
}
