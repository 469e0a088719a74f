//! Where llama.cpp's server differs from Claude. The errors are as its build 9222 gives them.

use serde_json::json;

use crate::{
    media::{png, with_files},
    ordering::answer,
    support::{Reply, Response, World, assert_has, assert_lacks, model::Model},
};

const READ: &str = "/console/shop/products/read";
const PDF: &[u8] = b"%PDF-1.7 a menu";

fn local() -> World {
    World::new().env("MODEL", "qwen3-8b")
}

fn error(status: u16, kind: &str, message: &str) -> Reply {
    let error = json!({"code": status, "message": message, "type": kind});
    Reply::Raw(Response::new(status, json!({"error": error})))
}

fn cannot_see() -> Reply {
    let message = "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj";
    error(500, "server_error", message)
}

fn context_exceeded() -> Reply {
    let message =
        "request (2047 tokens) exceeds the available context size (1024 tokens), try increasing it";
    error(400, "exceed_context_size_error", message)
}

#[test]
fn the_look_ahead_is_text_from_the_first_call_since_a_chat_template_may_drop_a_round() {
    let world = local().start();

    world.messenger("7001").ask("order 1041, phone 0901000001");

    let [turn] = &world.model.turns()[..] else { panic!("not one call") };
    assert!(turn.calls().is_empty());
    assert_has(&turn.question(), "coconut mocha");
}

#[test]
fn the_last_call_has_no_tools_since_tool_choice_is_ignored() {
    let world = local().env("MAX_TURNS", "3").start();
    world.model.script(|turn| match turn.request.get("tools") {
        Some(_) => Reply::call("get_order", json!({"order_id": "1043"})),
        None => turn.read_back(),
    });

    world.messenger("7003").ask("hello");

    let [_, second, last] = &world.model.turns()[..] else { panic!("not three calls") };
    assert_has(&second.calls()[0].result, "ginger soda");
    assert!(last.calls().is_empty() && last.request.get("tool_choice").is_none());
    assert_has(&last.question(), "ginger soda");
}

#[test]
fn a_500_for_a_photo_is_a_refusal_and_is_not_tried_again() {
    let world = local().start();
    world
        .model
        .script(|turn| if turn.images().is_empty() { turn.read_back() } else { cannot_see() });
    let customer = world.messenger("7001");

    let reply = answer(&customer, &with_files(&world, &customer, "image", &[png(40, 20)], "this?"));

    assert_has(&reply, "Heard");
    assert_eq!((world.model.calls(), customer.events("handover").len()), (2, 1));
    let page = world.owner().post_with_named_file(READ, &[], "scan", &png(40, 20)).body;
    assert_has(&page, "cannot read this kind of file");
}

#[test]
fn a_pdf_is_never_sent_since_it_would_be_dropped_and_a_fallback_may_read_it() {
    let mut world = local().start();
    let owner = world.owner();
    let page = owner.post_with_named_file(READ, &[], "scan", PDF).body;
    assert_has(&page, "cannot read this kind of file");

    let claude = Model::start();
    claude.queue([Reply::text("That is no menu")]);
    world.set_env("FALLBACK_MODEL", "claude-haiku-5-5");
    world.set_env("FALLBACK_BASE_URL", &claude.url());
    world.set_env("FALLBACK_API_KEY", crate::support::model::API_KEY);
    world.start_bot();
    let page = owner.moved_to(&world.url("")).post_with_named_file(READ, &[], "scan", PDF).body;

    assert_lacks(&page, "cannot read this kind of file");
    assert_eq!((world.model.calls(), claude.calls()), (0, 1));
}

#[test]
fn a_chat_that_outgrows_the_context_is_answered_without_its_history() {
    let world = local().start();
    let customer = world.messenger("7001");
    let first = customer.say("hello");
    customer.answer_to(&first);
    world.model.queue([context_exceeded()]);

    customer.ask("are you open?");

    assert!(!world.model.last().shows(&first.to_string()));
    assert_has(&customer.events("model_call")[1]["error"].to_string(), "does not fit");
}

#[test]
fn a_context_that_holds_no_question_is_named_by_doctor() {
    let world = local();
    world.model.script(|_| context_exceeded());

    assert_has(&world.cli(&["doctor"]).stdout, "raise --ctx-size");
}
