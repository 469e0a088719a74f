//! The Claude key and the banks' secrets.

use serde_json::json;

use super::{connect, paste, refused, said_at};
use crate::support::{
    PASSWORD, Reply, World, assert_has,
    model::API_KEY,
    platforms::{messenger::hmac_hex, now_ms},
    post, status, until,
};

const KEY: [(&str, &str); 1] = [("ANTHROPIC_API_KEY", API_KEY)];

#[test]
fn customers_go_to_staff_until_a_key_is_pasted_and_then_every_process_and_command_has_it() {
    let world = World::new().env("ANTHROPIC_API_KEY", "").start().start();
    let (owner, customer) = (world.owner(), world.messenger("7001"));

    assert_has(&customer.exchange("hello, are you open?"), "staff");
    let second = customer.say("is anyone there?");
    until("both turns to end", || world.is_idle());
    assert_eq!(customer.replies().len(), 1);
    assert_has(&customer.flagged("no_answer").to_string(), "no Claude key");
    assert!(owner.needs_attention("/console/conversations/2"));
    assert_has(&owner.page("/console/conversations/2"), &second.to_string());
    assert_has(&status::part(&owner, "model"), "no Claude key");
    assert_has(&world.cli(&["doctor"]).stdout, "no Claude key");

    connect(&owner, "claude", &KEY);
    assert_eq!(world.model.calls(), 1);
    // Webhooks go to the processes in turn.
    world.zalo_bot("7002").ask("hello");
    world.zalo_bot("7003").ask("hello");
    assert_has(&world.cli(&["doctor"]).stdout, "answered a look-ahead request");
    world.cli(&["chat", "any lychee tea?"]).success();
    assert!(world.model.saw("any lychee tea?"));

    let remove = |password| owner.post("/console/setup/claude/remove", &[("password", password)]);
    assert_has(&refused(remove("a guess")), "Wrong password");
    assert_eq!(remove(PASSWORD).status, 303);
    for id in ["7004", "7005"] {
        assert_has(&world.zalo_bot(id).exchange("hello, are you open?"), "staff");
    }
}

#[test]
fn a_key_is_kept_only_with_her_password_and_once_it_has_worked() {
    let world = World::new().env("ANTHROPIC_API_KEY", "").start();
    let owner = world.owner();
    let page = refused(owner.post("/console/setup/claude", &[KEY[0], ("password", "a guess")]));
    assert_eq!((said_at(&page, "password").as_str(), world.model.calls()), ("Wrong password.", 0));

    world.model.require_workspace("wrkspc_1");
    let page = refused(paste(&owner, "claude", &KEY));
    assert_has(&said_at(&page, "ANTHROPIC_WORKSPACE_ID"), "needs the ID");
    let workspace = ("ANTHROPIC_WORKSPACE_ID", "wrkspc_1");
    world.model.queue([Reply::error(400, "Your credit balance is too low")]);
    assert_has(&refused(paste(&owner, "claude", &[KEY[0], workspace])), "credit has run out");
    connect(&owner, "claude", &[KEY[0], workspace]);

    for (key, words) in [("sk-hushhush-2", "does not accept"), ("khóa hushhush", "right form")] {
        let page = refused(paste(&owner, "claude", &[("ANTHROPIC_API_KEY", key), workspace]));
        assert_has(&said_at(&page, "ANTHROPIC_API_KEY"), words);
    }
    assert_eq!(world.model.take_refusals().len(), 2);
    world.messenger("7001").ask("hello");
}

#[test]
fn a_banks_secret_is_in_force_at_once_on_another_process_and_comes_back_from_a_backup() {
    let world = World::new().start().start();
    let report = |world: &World, secret: &str| {
        let body = json!({"id": 1, "transferType": "out", "transferAmount": 5000}).to_string();
        let time = (now_ms() / 1000).to_string();
        let signature = format!("sha256={}", hmac_hex(secret, &format!("{time}.{body}")));
        let headers = [("x-sepay-signature", signature.as_str()), ("x-sepay-timestamp", &time)];
        post(&format!("{}/webhooks/sepay", world.bots[0].url), &headers, &body).status
    };
    let owner = world.owner();
    assert_eq!(report(&world, "first-hushhush"), 404);

    for secret in ["first-hushhush", "second-hushhush"] {
        connect(&owner, "sepay", &[("SEPAY_SECRET", secret)]);
        assert_eq!(report(&world, secret), 200);
    }
    assert_eq!(report(&world, "first-hushhush"), 403);

    world.cli(&["backup", "backup"]).success();
    let restored = World::new();
    restored.cli(&["restore", world.path("backup").to_str().unwrap()]).success();
    assert_eq!(report(&restored.start(), "second-hushhush"), 200);
}
