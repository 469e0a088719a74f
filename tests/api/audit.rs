//! What the audit log records, and `shopbot audit`.

use jiff::{Timestamp, ToSpan};
use serde_json::{Value, json};

use crate::support::{Reply, World, assert_has, assert_lacks, model::USAGE, until};

/// One answered order question from `messenger:7001`.
fn answered() -> World {
    let world = World::running();
    let customer = world.messenger("7001");
    customer.ask("order 1041, 0901000001");
    customer.audited(json!({"event": "delivery"}));
    world
}

fn names(lines: &[Value]) -> Vec<&str> {
    lines.iter().map(|line| line["event"].as_str().unwrap()).collect()
}

#[test]
fn an_answer_is_recorded_step_by_step_oldest_first() {
    let world = answered();
    let customer = world.messenger("7001");
    let lines = customer.audit();

    assert_eq!(names(&lines), ["message_in", "tool_call", "model_call", "reply", "delivery"]);
    let time = |line: &Value| line["time"].as_str().unwrap().parse::<Timestamp>().unwrap();
    assert!(lines.iter().map(time).is_sorted());
    assert!(lines.iter().all(|line| line["customer"] == "messenger:7001"));

    let [message, tool, _, reply, delivery] = &lines[..] else { unreachable!() };
    assert_has(message["text"].as_str().unwrap(), "order 1041, 0901000001");
    assert_eq!(
        (&tool["tool"], &tool["input"]),
        (&json!("get_order"), &json!({"order_id": "1041"}))
    );
    assert_eq!(tool["result"], world.model.last().calls()[0].result);
    assert_eq!([&tool["is_error"], &tool["look_ahead"]], [false, true]);
    assert_eq!(tool["proof"], "number_and_phone");
    assert_eq!(reply["text"], customer.reply(0));
    assert_eq!((&delivery["outcome"], &delivery["reply"]), (&json!("delivered"), &reply["seq"]));
}

#[test]
fn a_model_call_is_recorded_with_its_tokens_and_cost() {
    let call = answered().messenger("7001").events("model_call").remove(0);

    assert_eq!(call["model"], "claude-sonnet-5-6");
    assert_eq!([&call["stop_reason"], &call["request_id"]], ["end_turn", "req_1"]);
    assert_eq!(["input", "output", "cache_write", "cache_read"].map(|n| &call["tokens"][n]), USAGE);
    assert!(call["ms"].is_u64());
    // At 2, 10, 4 (the one-hour cache) and 0.10 dollars a million.
    assert!((call["cost_usd"].as_f64().unwrap() - 0.0048).abs() < 1e-9, "{call}");
}

#[test]
fn a_tool_call_is_recorded_before_the_model_sees_its_result() {
    let world = World::running();
    let customer = world.messenger("7003");
    world.model.queue([Reply::call("get_order", json!({"order_id": "1099"}))]);
    let gate = world.model.hold();
    customer.say("#1043");

    gate.wait_for(1);
    assert_eq!(names(&customer.audit()), ["message_in", "tool_call"]);
    gate.admit_one();
    gate.wait_for(2);
    let lines = customer.audit();
    assert_eq!(names(&lines), ["message_in", "tool_call", "model_call", "tool_call"]);
    assert_eq!(lines[3]["is_error"], true);
}

#[test]
fn the_log_can_be_narrowed_to_one_customer() {
    let world = answered();
    world.zalo_bot("7001").ask("hello");
    let customers = |args: &[&str]| {
        let mut all: Vec<_> =
            world.audit(args).iter().map(|line| line["customer"].clone()).collect();
        all.dedup();
        all
    };

    assert_eq!(customers(&[]), ["messenger:7001", "zalo-bot:7001"]);
    assert_eq!(customers(&["--customer", "zalo-bot:7001"]), ["zalo-bot:7001"]);
    assert!(customers(&["--customer", "messenger:7002"]).is_empty());
}

#[test]
fn since_takes_a_duration_a_date_or_a_time() {
    let world = answered();
    let count = |since: &str| world.audit(&["--since", since]).len();
    let all = world.audit(&[]).len();
    let day = |offset: i64| (Timestamp::now() + (24 * offset).hours()).strftime("%F").to_string();

    assert_eq!([count("2h"), count("30m"), count("7d"), count(&day(-2))], [all; 4]);
    assert_eq!(count(&day(2)), 0);

    let between = (Timestamp::now() + 1.millisecond()).to_string();
    assert_eq!(count(&between), 0);
    world.messenger("7002").ask("hello");
    let later = world.audit(&["--since", &between]);
    assert!(!later.is_empty() && later.iter().all(|line| line["customer"] == "messenger:7002"));
    assert!(world.audit(&["--since", &between, "--customer", "messenger:7001"]).is_empty());
}

#[test]
fn a_wrong_option_is_named() {
    let world = World::new();
    for (option, value) in [("--since", "lately"), ("--customer", "7001"), ("--format", "xml")] {
        assert_has(&world.cli(&["audit", option, value]).failure(), option);
    }
}

#[test]
fn the_text_format_shows_each_step_and_no_control_characters() {
    let world = answered();
    world.messenger("7002").ask("one\nline \u{1b}[2J cleared\r");

    let text = world.cli(&["audit"]).success();

    for part in ["messenger:7001", "order 1041, 0901000001", "get_order", "delivered", "cleared"] {
        assert_has(&text, part);
    }
    for control in ["\u{1b}", "\r", "\nline"] {
        assert_lacks(&text, control);
    }
}

#[test]
fn the_csv_format_has_a_row_for_each_event_and_no_formulas() {
    let world = World::running();
    let customer = world.messenger("7001");
    customer.ask("=SUM(1,2) \"chào\"\nshop");
    customer.audited(json!({"event": "delivery"}));

    let text = world.cli(&["audit", "--format", "csv"]).success();

    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let header = reader.headers().unwrap().clone();
    assert_eq!(Vec::from_iter(header.iter().take(3)), ["time", "customer", "event"]);
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row[2])), names(&world.audit(&[])));
    let cell = rows[0].iter().find(|cell| cell.contains("SUM(1,2)")).unwrap();
    assert!(cell.contains("chào") && !cell.starts_with('='), "{cell}");
}

#[test]
fn follow_prints_the_past_and_then_each_new_event_once() {
    let world = answered();
    let follower = world.spawn(&["audit", "--follow", "--format", "jsonl"]);
    let deliveries = || follower.stdout().matches(r#""event":"delivery""#).count();
    until("the past events", || deliveries() == 1);

    world.messenger("7002").ask("hello");
    until("the new events", || deliveries() == 2);

    assert_eq!(follower.stdout(), world.cli(&["audit", "--format", "jsonl"]).success());
}

#[test]
fn follow_keeps_to_the_customer_asked_for() {
    let world = answered();
    let follower = world.spawn(&["audit", "--follow", "--customer", "messenger:7001"]);
    until("the past events", || follower.stdout().contains("order 1041"));

    world.messenger("7002").ask("somebody else");
    let marker = world.messenger("7001").say("me again");

    until("the new message", || marker.is_in(&follower.stdout()));
    assert_lacks(&follower.stdout(), "somebody else");
}
