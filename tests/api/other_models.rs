//! Models other than Claude, behind any server with the Messages API.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::{Reply, Request, Response, Server, World, assert_has, assert_lacks};

/// A server that takes any request, and keeps them.
fn server(usage: Value) -> (Server, Arc<Mutex<Vec<Request>>>) {
    let requests = Arc::<Mutex<Vec<Request>>>::default();
    let kept = requests.clone();
    let server = Server::start(move |request| {
        kept.lock().unwrap().push(request);
        let content = [json!({"type": "text", "text": "Xin chào"})];
        Some(Response::new(
            200,
            json!({"content": content, "stop_reason": "end_turn", "usage": usage}),
        ))
    });
    (server, requests)
}

fn tokens() -> Value {
    json!({"input_tokens": 1000, "output_tokens": 100})
}

#[test]
fn a_model_on_the_shops_own_server_needs_no_key_and_the_privacy_page_says_where_it_runs() {
    let (server, requests) = server(tokens());
    let world = World::new().env("MODEL", "qwen3:8b").env("ANTHROPIC_API_KEY", "");
    let world = world.env("ANTHROPIC_BASE_URL", &format!("{}/v1/", server.url())).start();

    assert_has(&world.messenger("7001").exchange("hello"), "Xin chào");

    let privacy = world.get("/privacy").body;
    assert_has(&privacy, "the AI model qwen3:8b, which runs on the shop");
    assert_lacks(&privacy, "Anthropic");
    let request = &requests.lock().unwrap()[0];
    assert_eq!(request.url.path(), "/v1/messages");
    assert_eq!(request.header("anthropic-version"), Some("2023-06-01"));
    assert!(request.header("x-api-key").is_none() && request.json()["output_config"].is_null());
}

#[test]
fn a_call_costs_the_set_price_or_the_listed_one_or_what_the_server_reports() {
    let reported = json!({"input_tokens": 1000, "output_tokens": 100, "cost": 0.0007});
    let cases = [
        ("qwen3:8b", "", tokens(), 0.0),
        ("qwen3:8b", "", reported.clone(), 0.0007),
        ("qwen3:8b", "0.2, 1, 0", reported, 0.0003),
        ("anthropic/claude-sonnet-5.6", "", tokens(), 0.003),
        ("claude-future-9", "", tokens(), 0.015),
    ];
    for (model, prices, usage, cost) in cases {
        let (server, _) = server(usage);
        let world = World::new().env("MODEL", model).env("MODEL_PRICES", prices);
        let world = world.env("ANTHROPIC_BASE_URL", &server.url()).start();
        let customer = world.messenger("7001");

        customer.exchange("hello");

        assert_eq!(customer.events("model_call")[0]["cost_usd"], cost, "{model} {prices}");
    }
}

#[test]
fn claudes_key_never_goes_to_another_providers_fallback() {
    for key in [None, Some("its-own-key")] {
        let (server, requests) = server(tokens());
        let world = World::new().env("FALLBACK_MODEL", "qwen3:8b");
        let world = world.env("FALLBACK_API_KEY", key.unwrap_or_default());
        let world = world.env("FALLBACK_BASE_URL", &server.url()).start();
        world.model.queue([Reply::error(402, "pay")]);

        assert_has(&world.messenger("7001").exchange("hello"), "Xin chào");

        assert_has(&world.get("/privacy").body, "replies are written by the AI model qwen3:8b");
        let request = &requests.lock().unwrap()[0];
        assert_eq!((request.header("x-api-key"), request.bearer()), (key, key));
    }
}

#[test]
fn a_key_of_anthropics_does_not_follow_the_first_model_to_another_provider() {
    let (server, requests) = server(tokens());
    let world = World::new().env("MODEL", "qwen3:8b").env("ANTHROPIC_API_KEY", "sk-ant-api03-x");
    let world = world.env("ANTHROPIC_BASE_URL", &server.url()).start();

    world.messenger("7001").exchange("hello");

    let request = &requests.lock().unwrap()[0];
    assert_eq!((request.header("x-api-key"), request.bearer()), (None, None));
}

#[test]
fn a_request_is_given_up_after_the_set_time_and_made_again() {
    let world = World::new().env("MODEL_TIMEOUT_SECONDS", "1").start();
    let (slow, customer) = (world.model.hold(), world.messenger("7001"));
    let marker = customer.say("hello");

    slow.wait_for(2);
    slow.open();

    customer.answer_to(&marker);
    assert!(customer.events("model_call")[0]["ms"].as_u64().unwrap() < 20_000);
}

#[test]
fn a_setting_that_makes_no_sense_is_named() {
    let slips = [
        ("MODEL_PRICES", "1,2", "MODEL_PRICES must be"),
        ("MODEL_PRICES", "1,-2,NaN", "MODEL_PRICES must be"),
        ("MODEL_TIMEOUT_SECONDS", "0", "MODEL_TIMEOUT_SECONDS must be"),
        ("FALLBACK_BASE_URL", "http://127.0.0.1:9", "needs FALLBACK_MODEL"),
    ];
    for (name, value, error) in slips {
        assert_has(&World::new().env(name, value).cli(&["serve"]).failure(), error);
    }
}
