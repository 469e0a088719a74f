//! The rounds between the model and the tools, and every way in which they end.

use serde_json::{Value, json};

use crate::support::{Reply, World, assert_has, assert_lacks, model::MODELS, shop};

fn own_order() -> Reply {
    Reply::call("get_order", json!({"order_id": "1043"}))
}

#[test]
fn every_model_gets_only_what_it_accepts() {
    for model in MODELS {
        let world = World::new().env("MODEL", model).env("MAX_TURNS", "3").start();
        world.model.queue([own_order(), own_order()]);
        let customer = world.messenger("7003");

        assert_has(&customer.ask("#1043"), "ginger soda");
        customer.ask("thank you");

        let effort = if model == "claude-haiku-4-5" { Value::Null } else { "low".into() };
        for turn in world.model.turns() {
            assert_eq!(turn.request["model"], model);
            assert_eq!(turn.request["output_config"]["effort"], effort, "{model}");
        }
    }
}

#[test]
fn the_tools_are_described_and_all_but_the_largest_are_strict() {
    let world = World::running();
    world.messenger("7001").ask("hello");
    let request = world.model.last().request;
    let tools = request["tools"].as_array().unwrap();

    for name in ["get_order", "find_order_by_phone", "call_staff"] {
        assert!(tools.iter().any(|tool| tool["name"] == name), "{name} is not offered");
    }
    for tool in tools {
        assert_eq!(tool["strict"], tool["name"] != "request_order_change");
        assert!(tool["description"].as_str().is_some_and(|text| !text.is_empty()));
    }
}

#[test]
fn all_customers_share_one_cached_prompt_that_holds_the_shop_and_nothing_of_theirs() {
    let world = World::running();
    world.messenger("7001").ask("call me Quỳnh");
    world.zalo_bot("7002").ask("order 1042, 0901000002");
    world.messenger("7003").ask("giao chưa?");

    let turns = world.model.turns();
    let prefix = |index: usize| [&turns[index].request["tools"], &turns[index].request["system"]];
    assert!(prefix(0) == prefix(1) && prefix(0) == prefix(2));
    let system = &turns[0].request["system"];
    assert_eq!(
        system.as_array().unwrap().last().unwrap()["cache_control"],
        json!({"type": "ephemeral", "ttl": "1h"})
    );
    let system = system.to_string();
    for fact in ["Mộc", "6:30 to 22:00", "black coffee"] {
        assert_has(&system, fact);
    }
    assert_lacks(&system, &shop::minutes_ago(0)[..10]);
}

#[test]
fn a_rounds_results_go_back_together_and_bad_calls_spoil_no_good_one() {
    let world = World::running();
    world.model.queue([Reply::calls([
        ("get_order", json!({"order_id": {"nested": true}})),
        ("get_order", json!({})),
        ("get_order", json!({"order_id": "1043"})),
        ("get_order", json!({"order_id": "9".repeat(5000)})),
        ("find_order_by_phone", json!({"phone": "not a phone"})),
        ("call_staff", json!({"reason": 7})),
        ("refund_everything", json!({})),
    ])]);

    world.messenger("7003").ask("What time do you open?");

    let turn = world.model.last();
    let failed: Vec<_> = turn.calls().iter().map(|call| call.is_error).collect();
    assert_eq!(failed, [true, true, false, true, true, true, true]);
    assert_eq!((turn.messages().len(), world.model.calls()), (3, 2));
}

#[test]
fn only_the_final_text_reaches_the_customer() {
    let world = World::running();
    let text = |text| json!({"type": "text", "text": text});
    let call = json!({"type": "tool_use", "name": "get_order", "input": {"order_id": "1043"}});
    world.model.queue([
        // The API writes blank text that it would refuse to read back.
        Reply::blocks([text("Let me look."), text("\n\n"), call], "tool_use"),
        Reply::blocks([text("It has arrived."), text(" Enjoy!")], "end_turn"),
    ]);

    let reply = world.messenger("7003").exchange("hello");

    assert_has(&reply, "It has arrived.");
    assert_has(&reply, "Enjoy!");
    assert_lacks(&reply, "Let me look");
}

#[test]
fn the_last_allowed_call_cannot_use_tools_and_its_answer_is_sent() {
    let world = World::new().env("MAX_TURNS", "3").start();
    world.model.script(|turn| if turn.may_call_tools() { own_order() } else { turn.read_back() });

    assert_has(&world.messenger("7003").ask("hello"), "ginger soda");

    let allowed: Vec<_> = world.model.turns().iter().map(|turn| turn.may_call_tools()).collect();
    assert_eq!(allowed, [true, true, false]);
}

#[test]
fn a_model_that_never_stops_calling_tools_ends_in_an_apology_after_five_calls() {
    let world = World::running();
    world.model.script(|_| own_order());
    let customer = world.messenger("7003");

    customer.exchange("hello");

    customer.flagged("no_answer");
    assert_eq!(world.model.calls(), 5);
}

fn unfinished_answers() -> Vec<Reply> {
    let cut_off = |reason| Reply::text("Your refund is appro").stopped_by(reason);
    let call = |reason| Reply::call("call_staff", json!({"reason": "half"})).stopped_by(reason);
    vec![
        cut_off("max_tokens"),
        call("max_tokens"),
        call("schema_enforcement_failed"),
        cut_off("model_context_window_exceeded"),
        Reply::text(" \n"),
        Reply::blocks([], "end_turn"),
        Reply::blocks([], "tool_use"),
        cut_off("refusal"),
        call("refusal"),
        cut_off("invented_next_year"),
        call("invented_next_year"),
    ]
}

#[test]
fn an_answer_that_never_finishes_gets_an_apology_and_leaves_the_conversation_healthy() {
    let world = World::running();
    for (index, unfinished) in unfinished_answers().into_iter().enumerate() {
        let customer = world.messenger(&format!("71{index}"));
        world.model.script(move |_| unfinished.clone());

        assert_lacks(&customer.exchange("hello"), "appro");
        customer.flagged("no_answer");
        assert!(customer.events("tool_call").is_empty(), "a call of answer {index} was run");

        world.model.script(|turn| turn.read_back());
        customer.ask("hello again");
        assert!(!world.model.last().shows("refund is appro"));
    }
}

#[test]
fn an_answer_cut_by_the_token_limit_is_asked_for_again_with_more_room() {
    let world = World::running();
    world.model.queue([Reply::text("Your refund is appro").stopped_by("max_tokens")]);

    assert_lacks(&world.messenger("7001").ask("hello"), "appro");

    let limits: Vec<_> =
        world.model.turns().iter().map(|t| t.request["max_tokens"].as_u64()).collect();
    assert!(limits[1] > limits[0], "{limits:?}");
}

#[test]
fn a_call_that_failed_its_schema_is_asked_for_again() {
    let world = World::running();
    world.model.queue([own_order().stopped_by("schema_enforcement_failed")]);
    let customer = world.messenger("7001");

    customer.ask("hello");

    assert!(customer.events("tool_call").is_empty() && customer.events("handover").is_empty());
}

#[test]
fn a_refusal_is_not_retried_and_the_apology_is_in_the_shops_language() {
    let apologies = ["en", "vi"].map(|language| {
        let shop = shop::FILE.replace("\"en\"", &format!("{language:?}"));
        let world = World::new().file("shop.toml", shop).start();
        world.model.queue([Reply::blocks([], "refusal")]);
        let apology = world.messenger("7001").exchange("hello");
        assert_eq!(world.model.calls(), 1);
        apology.to_lowercase()
    });
    assert_has(&apologies[0], "sorry");
    assert_has(&apologies[1], "xin lỗi");
}

#[test]
fn calling_staff_flags_the_conversation_and_the_bot_goes_on_helping() {
    let world = World::running();
    world.model.queue([Reply::call("call_staff", json!({"reason": "the drink was spilled"}))]);
    let customer = world.messenger("7001");

    customer.ask("I want my money back");

    assert!(!world.model.last().calls()[0].is_error);
    assert_eq!(customer.flagged("staff_called")["note"], "the drink was spilled");
    customer.ask("and when do you close?");
}

#[test]
fn a_message_that_the_model_refused_is_kept_out_of_later_turns() {
    let world = World::running();
    world.model.queue([Reply::blocks([], "refusal")]);
    let customer = world.messenger("7001");
    customer.exchange("something unspeakable");

    customer.ask("hello again");

    assert!(!world.model.last().shows("unspeakable"));
}
