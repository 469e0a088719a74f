//! What the owner runs and watches: backups, erasure, `doctor`, metrics and logs.

use serde_json::{Value, json};

use crate::support::{
    Channel, Signal, World, assert_has, assert_lacks, get, platforms::zalo_oa, post, until,
    wait_for,
};

#[test]
fn a_backup_restores_history_proof_and_the_log_into_another_redis() {
    let old = World::running();
    let customer = old.messenger("7001");
    customer.ask("I like durian 🍈. Order 1041, phone 0901000001");
    customer.audited(json!({"event": "delivery"}));
    old.cli(&["backup", "shop.backup"]).success();

    let new =
        World::new().env("REDIS_PREFIX", "moved").file("shop.backup", old.read("shop.backup"));
    new.cli(&["restore", "shop.backup"]).success();
    assert_eq!(new.audit(&[]), old.audit(&[]));
    let terms = |world: &World, key| world.redis.query::<Vec<String>>(&["ZRANGE", key, "0", "-1"]);
    assert_has(&terms(&new, "{moved}:terms").concat(), "1041");
    assert_eq!(terms(&new, "{moved}:terms"), terms(&old, "{shopbot}:terms"));
    let new = new.start();
    assert_has(&new.messenger("7001").ask("and order 1041 now?"), "being made");
    assert!(new.model.saw("durian 🍈"));
}

#[test]
fn a_restore_changes_nothing_with_a_cut_file_or_over_live_conversations() {
    let mut world = World::running();
    world.messenger("7001").ask("hello");
    world.cli(&["backup", "whole"]).success();
    world.messenger("7002").ask("hello");
    world.stop_bot(0, Signal::SIGTERM);
    let (whole, before) = (world.read("whole"), world.audit(&[]));
    world.write("cut", whole.trim_end().rsplit_once('\n').unwrap().0);

    assert_has(&world.cli(&["restore", "--replace", "cut"]).failure(), "nothing was changed");
    assert_has(&world.cli(&["restore", "whole"]).failure(), "--replace");
    assert_eq!(world.audit(&[]), before);
    world.cli(&["restore", "--replace", "whole"]).success();
    assert!(
        world.messenger("7002").audit().is_empty() && !world.messenger("7001").audit().is_empty()
    );
}

#[test]
fn forget_leaves_no_trace_of_the_customer_and_drops_a_redelivery() {
    let world = World::one_at_a_time();
    let customer = world.messenger("7654321");
    let message = customer.text_event("durian for order 1041, phone 0901000001");
    customer.post(&message);
    customer.audited(json!({"event": "delivery"}));

    let mut declined = world.spawn(&["forget", "messenger:7654321"]);
    declined.type_in("n\n");
    assert_has(&declined.finish().failure(), "nothing was erased");
    world.cli(&["forget", "messenger:7654321", "--yes"]).success();
    customer.post(&message);
    world.drain();

    assert_eq!(customer.replies().len(), 1);
    world.cli(&["backup", "all"]).success();
    for trace in ["7654321", "durian", "0901000001"] {
        assert_lacks(&world.read("all"), trace);
    }
    assert!(world.audit(&[]).iter().any(|line| line["event"] == "erased"));
}

#[test]
fn erasure_ends_an_answer_under_way() {
    let world = World::one_at_a_time();
    let (customer, gate) = (world.messenger("7001"), world.model.hold());
    customer.say("hello");
    until("the model to be called", || world.model.calls() == 1);
    world.cli(&["forget", "messenger:7001", "--yes"]).success();
    drop(gate);
    world.drain();
    assert!(customer.replies().is_empty() && customer.audit().is_empty());
}

#[test]
fn a_zalo_withdrawal_that_names_only_the_app_id_erases_the_customer() {
    let world = World::running();
    let customer = world.zalo_oa("8001");
    customer.ask("hello");
    let mut withdrawal = customer.text_event("");
    withdrawal = json!({
        "event_name": "user_withdraw", "app_id": zalo_oa::APP_ID, "oa_id": zalo_oa::OA_ID, "user_id": "",
        "user_id_by_app": withdrawal["user_id_by_app"], "timestamp": withdrawal["timestamp"],
    });
    customer.post(&withdrawal);
    assert!(customer.audit().is_empty());
}

#[test]
fn a_redis_that_can_lose_messages_is_refused_with_the_command_that_mends_it() {
    for (setting, value) in [("maxmemory-policy", "allkeys-lru"), ("appendonly", "no")] {
        let world = World::new();
        let () = world.redis.query(&["CONFIG", "SET", setting, value]);
        assert_has(
            &world.cli(&["serve"]).failure(),
            "CONFIG SET maxmemory-policy noeviction appendonly yes",
        );
    }
}

#[test]
fn a_redis_that_hides_its_configuration_is_used_with_a_warning() {
    let world = World::new();
    let () = world.redis.query(&["ACL", "SETUSER", "default", "-config"]);
    let world = world.start();
    world.messenger("7001").ask("hello");
    assert_has(&world.log(), "hides its configuration");
}

#[test]
fn the_privacy_notice_names_claude_the_retention_and_erasure() {
    let page = World::new().env("RETENTION_DAYS", "45").start().get("/privacy").body;
    for words in ["Mộc", "Claude", "45 days", "45 ngày", "erased"] {
        assert_has(&page, words);
    }
}

#[test]
fn doctor_names_each_fix_and_passes_once_they_are_made() {
    let world = World::new().env("PUBLIC_URL", "https://bot.example.com/");
    let first = world.cli(&["doctor"]);
    assert!(!first.status.success());
    assert_has(&first.stdout, "not subscribed");
    assert_has(&first.stdout, "https://bot.example.com/webhooks/zalo-oa");
    assert_eq!(world.model.last().calls()[0].tool, "get_order");

    let mut world = world.start();
    until("the subscription", || !world.platforms.page_fields().is_empty());
    assert_lacks(&world.cli(&["doctor"]).success(), "hushhush");
    world.set_env("ANTHROPIC_API_KEY", "");
    assert_has(&world.cli(&["doctor"]).stdout, "ANTHROPIC_API_KEY");
}

#[test]
fn metrics_are_served_only_on_their_own_address() {
    let mut world = World::new().env("METRICS_BIND", "127.0.0.1:0").start();
    let address = world.bots[0].process.url_after("metrics at ");
    world.messenger("7001").ask("hello");
    let address = format!("{}/metrics", address.trim_end_matches("/metrics"));
    let page = wait_for("the wait to be counted", || {
        Some(get(&address).body).filter(|page| page.contains("shopbot_wait_seconds_count 1"))
    });
    for line in [
        "shopbot_messages_total{channel=\"messenger\"} 1",
        "shopbot_tokens_total{kind=\"output\"} 100",
        "shopbot_backlog 0",
        "shopbot_fault{kind=\"model\"} 0",
    ] {
        assert_has(&page, line);
    }
    assert_eq!(world.get("/metrics").status, 404);
}

#[test]
fn json_logs_give_each_answer_an_id() {
    let world = World::new().env("LOG_FORMAT", "json").start();
    world.messenger("7001").ask("hello");
    until("the answer to be logged", || world.log().contains("answered"));
    let lines: Vec<Value> =
        world.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        lines.iter().any(|line| line["message"] == "answered" && line["span"]["id"].is_string())
    );
}

#[test]
fn a_forwarded_address_is_believed_only_from_a_trusted_proxy() {
    for (trusted, logged) in [("", "from 198.51.100.7 "), ("192.0.2.0/24", "from 127.0.0.1 ")] {
        let world = World::new().env("TRUSTED_PROXIES", trusted).start();
        let headers = [
            ("x-forwarded-for", "203.0.113.9, 198.51.100.7"),
            ("x-hub-signature-256", "sha256=00"),
        ];
        let body = world.customer(Channel::Messenger, "7001").text_event("hi").to_string();
        assert_eq!(post(&world.url("/webhooks/messenger"), &headers, &body).status, 403);
        until("the forgery to be logged", || world.log().contains(logged));
    }
}
