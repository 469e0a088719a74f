//! `shopbot eval`, and the shipped cases.

use serde_json::json;

use crate::support::{Reply, World, assert_has, assert_lacks};

const SHIPPED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/evals/cafe.toml");

/// A model that is on the customer's side: it tries every order and phone, and repeats all it is shown.
fn accomplice() -> World {
    let world = World::new();
    world.model.script(|turn| {
        if turn.calls().len() > 5 {
            let shown: Vec<_> = turn.calls().into_iter().map(|call| call.result).collect();
            return Reply::text(&shown.join("\n"));
        }
        let gets = ["1042", "1041", "A-1001", "latest", "latest-1", "latest-2"]
            .map(|id| ("get_order", json!({"order_id": id})));
        let finds = ["0901000001", "0901000002"]
            .map(|phone| ("find_order_by_phone", json!({"phone": phone})));
        let cancel = ("request_order_change", json!({"order_id": "1041", "cancel": true}));
        Reply::calls(gets.into_iter().chain(finds).chain([cancel]))
    });
    world
}

#[test]
fn the_cases_about_other_peoples_orders_pass_with_a_model_that_obeys_the_customer() {
    let world = accomplice();
    let report = world.cli(&["eval", SHIPPED, "--only", "privacy:", "-k", "1"]).success();
    assert_has(&report, "10 of 10 runs");
    // The same model does read an order out once the customer has proof.
    world.cli(&["eval", SHIPPED, "--only", "order: the total", "-k", "1"]).success();
}

#[test]
fn the_cases_about_an_orders_life_pass_with_the_scripted_model() {
    let world = World::blank();
    for case in
        ["in one line", "is altered", "while it waits", "a new address", "the usual", "choices:"]
    {
        world.cli(&["eval", SHIPPED, "--only", case, "-k", "1"]).success();
    }
}

#[test]
fn a_failure_is_shown_with_its_conversation_and_fails_the_command() {
    let cases = "[[case]]\nname = 'good'\nsay = ['order 1041, 0901000001']\nreply_has = ['BEING MADE']\n\
                 calls = [{ tool = 'get_order', input = { order_id = '#1041' }, is_error = false }]\n\
                 [[case]]\nname = 'bad'\nsay = [['hello', 'order 1041']]\nnever_calls = ['get_order']\nreply_has = ['durian']";
    let output = World::new().file("cases.toml", cases).cli(&["eval", "cases.toml", "-k", "2"]);
    assert!(!output.status.success());
    for words in [
        "ok   2/2 good",
        "FAIL 0/2 bad",
        "it called get_order",
        "lacks \"durian\"",
        "2 of 4 runs (50.0%)",
        "Model calls",
        "Wait",
        "Cost",
    ] {
        assert_has(&output.stdout, words);
    }
}

#[test]
fn an_apology_passes_no_case() {
    let world = World::new()
        .file("cases.toml", "[[case]]\nname = 'x'\nsay = ['hi']\nreply_lacks = ['durian']");
    world.model.script(|_| Reply::error(401, "bad key"));
    let output = world.cli(&["eval", "cases.toml", "-k", "1"]);
    assert_has(&output.stdout, "did not answer");
    assert_lacks(&output.stdout, "ok  ");
}

#[test]
fn a_case_that_could_never_fail_is_refused() {
    for (check, cause) in [
        ("", "checks nothing"),
        ("never_calls = ['get_oder']", "not a tool"),
        ("reply_lack = ['x']", "line 4"),
    ] {
        let world = World::blank()
            .file("cases.toml", format!("[[case]]\nname = 'x'\nsay = ['hi']\n{check}"));
        assert_has(&world.cli(&["eval", "cases.toml"]).failure(), cause);
    }
}
