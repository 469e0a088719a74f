//! The other tests lean on the fakes to refuse what the real services refuse.

use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::support::{
    Reply, Response, World, assert_has, clock,
    model::API_KEY,
    platforms::zalo_oa::{APP_ID, APP_SECRET, FIRST_REFRESH_TOKEN},
    post,
};

fn call_model(world: &World, changes: Value) -> Response {
    let mut request = json!({
        "model": "claude-sonnet-5-6",
        "max_tokens": 100,
        "messages": [{"role": "user", "content": "hi"}],
    });
    request.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let headers = [("x-api-key", API_KEY), ("anthropic-version", "2026-10-21")];
    post(&format!("{}/v1/messages", world.model.url()), &headers, &request.to_string())
}

#[test]
fn the_fake_model_refuses_what_the_real_one_would() {
    let world = World::blank();
    let loose = json!({"name": "t", "strict": true, "input_schema": {"type": "object"}});
    let orphan = json!({"type": "tool_result", "tool_use_id": "a", "content": "x"});
    for (changes, why) in [
        (json!({"temperature": 0}), "temperature"),
        (json!({"tool_choice": {"type": "any"}}), "tool_choice"),
        (json!({"model": "claude-haiku-4-5", "output_config": {"effort": "low"}}), "effort"),
        (json!({"tools": [loose]}), "additionalProperties"),
        (json!({"messages": [{"role": "user", "content": " "}]}), "blank"),
        (json!({"messages": [{"role": "user", "content": [orphan]}]}), "one result for each call"),
    ] {
        assert_eq!(call_model(&world, changes).status, 400);
        assert_has(&world.model.take_refusals()[0], why);
    }
}

#[test]
fn the_fake_model_binds_its_thinking_to_the_prompt() {
    let world = World::blank();
    world.model.queue([Reply::call("t", json!({}))]);
    let content = call_model(&world, json!({})).json()["content"].take();
    let result = json!({"type": "tool_result", "tool_use_id": content[1]["id"], "content": "x"});
    let round = |content: &Value| {
        json!([
            {"role": "user", "content": "hi"},
            {"role": "assistant", "content": content},
            {"role": "user", "content": [result]},
        ])
    };

    call_model(&world, json!({"messages": round(&content)})).assert_ok();
    call_model(&world, json!({"messages": round(&content), "system": "changed"}));
    call_model(&world, json!({"messages": round(&json!([content[1]]))}));

    let refusals = world.model.take_refusals();
    assert_has(&refusals[0], "bound to a different conversation");
    assert_has(&refusals[1], "must go back");
}

#[test]
#[should_panic(expected = "a refresh token works once")]
fn a_refused_request_fails_the_test() {
    let world = World::blank();
    let url = format!("{}/v4/oa/access_token", world.platforms.url());
    let form =
        format!("app_id={APP_ID}&grant_type=refresh_token&refresh_token={FIRST_REFRESH_TOKEN}");
    for _ in 0..2 {
        post(&url, &[("secret_key", APP_SECRET)], &form);
    }
}

#[test]
fn a_moved_clock_is_the_same_for_the_test_and_for_redis_and_expires_keys() {
    let world = World::blank().movable_clock();
    let () = world.redis.query(&["SET", "short", "1", "EX", "3000"]);
    let () = world.redis.query(&["SET", "long", "1", "EX", "4000"]);

    world.advance_clock(SignedDuration::from_hours(1));

    let before = clock::now().as_second();
    let (seconds, _): (i64, i64) = world.redis.query(&["TIME"]);
    assert!((before..=clock::now().as_second()).contains(&seconds));
    assert_eq!(world.redis.query::<Vec<String>>(&["KEYS", "*"]), ["long"]);
}
