//! Try it: the owner's chat with the real bot.

use serde_json::json;

use crate::{
    ordering::{cafe, delivery},
    support::{Browser, Reply, World, assert_has, assert_lacks, between},
};

const TRY: &str = "/console/try";

#[track_caller]
fn say(owner: &Browser, text: &str) -> String {
    owner.submit(TRY, &[("text", text), ("nonce", "a")])
}

#[test]
fn a_try_uses_the_real_tools_and_leaves_only_its_cost_and_its_audit() {
    let world = cafe().start();
    let owner = world.owner();
    let keys = || world.redis.query::<Vec<String>>(&["KEYS", "*"]);
    let before = keys();

    for _double_tap in 0..2 {
        let page = say(&owner, "order 1041, phone 0901000001");
        for part in ["Look-ahead", "get_order", "coconut mocha", "Model call"] {
            assert_has(&page, part);
        }
    }
    assert_eq!(world.model.calls(), 1);
    say(&owner, "order 9999, phone 0901000002");
    assert!(world.model.last().shows("order 1041, phone"));
    world.model.queue([Reply::call("call_staff", json!({"reason": "A complaint"}))]);
    assert_has(&say(&owner, "my drink was cold"), "staff would be told");

    world.model.queue([Reply::call("request_order", delivery("bac xiu", 2))]);
    assert_has(&say(&owner, "two, to 0901000009"), "79.000");
    assert_has(&say(&owner, "ok"), "would now wait for staff to approve it");
    world.model.queue([Reply::call("request_order", delivery("bac xiu", 1))]);
    let summary = say(&owner, "one more");
    let button = between(&summary, r#"name="button" value=""#, "\"");
    let placed = owner.submit(TRY, &[("text", "Yes"), ("button", button), ("nonce", "b")]);
    assert_has(&placed, "an order of 47.000");

    let mut new_keys = keys();
    new_keys.retain(|key| !before.contains(key) && !key.contains(":day:"));
    assert_eq!(new_keys, ["{shopbot}:trial:lan"]);
    assert!(world.platforms.attempts().is_empty());
    let log = world.audit(&[]);
    let count = |event| log.iter().filter(|line| line["event"] == event).count();
    assert_eq!(count("model_call"), world.model.calls());
    assert!(count("tool_call") >= 5 && count("handover") == 0);
    assert_lacks(&json!(log).to_string(), "0901000001");

    world.messenger("7001").ask("hello");
    world.cli(&["forget", "messenger:7001", "--yes"]).success();
    assert_lacks(&owner.page(TRY), "coconut mocha");
}

#[test]
fn a_try_is_the_owners_says_when_the_model_fails_and_stops_at_the_budget() {
    let world = World::new().env("DAILY_BUDGET_USD", "0.0001").start();
    let (owner, staff) = (world.owner(), world.staff());
    assert_eq!(staff.get(TRY).status, 403);
    assert_eq!(staff.post(TRY, &[("text", "hello"), ("nonce", "a")]).status, 403);
    assert_lacks(&staff.page("/console/more"), TRY);

    world.model.queue([Reply::error(401, "invalid x-api-key")]);
    assert_has(&say(&owner, "hello"), "The AI model gave no answer");
    assert!(world.audit(&[]).iter().all(|line| line["event"] != "fault"));
    assert_has(&owner.submit("/console/try/clear", &[]), "Write as a customer would");

    assert_lacks(&say(&owner, "hello"), "The AI model gave no answer");
    let over = owner.post(TRY, &[("text", "and now?"), ("nonce", "b")]);
    assert_eq!(over.status, 422);
    assert_has(&over.body, "budget is spent");
    assert_has(&over.body, "and now?</textarea>");
}
