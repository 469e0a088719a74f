use serde_json::json;

use crate::support::{
    Channel, Marker, Mishap, Reply, Signal, World, assert_has, assert_lacks,
    platforms::{now_ms, zalo_bot, zalo_oa},
    post, shop, until,
};

fn refreshes(world: &World) -> u32 {
    world.platforms.zalo_tokens(|tokens| tokens.refreshes)
}

/// Several customers at once, so that every process needs the token at the same moment.
fn answer_a_crowd(world: &World) {
    let crowd: Vec<_> = (8001..8007).map(|id| world.zalo_oa(&id.to_string())).collect();
    let gate = world.model.hold();
    let markers: Vec<_> = crowd.iter().map(|customer| customer.say("hello")).collect();
    gate.wait_for(crowd.len());
    gate.open();
    for (customer, marker) in crowd.iter().zip(&markers) {
        customer.answer_to(marker);
    }
}

#[test]
fn the_probes_that_zalo_sends_when_a_webhook_is_saved_get_a_200() {
    let world = World::running();
    post(&world.url("/webhooks/zalo-oa"), &[], "{}").assert_ok();
    let message = json!({"message_id": "p", "date": now_ms() / 1000, "text": "only a probe"});
    let probe = json!({"event_name": "webhook.test", "message": message});
    world.platforms.post(Channel::ZaloBot, &probe).assert_ok();

    world.zalo_bot("7001").ask("hello");
    assert_eq!(world.model.calls(), 1);
    assert!(world.audit(&[]).iter().all(|line| line["event"] != "fault"));
}

#[test]
fn the_domain_verification_file_is_served_for_its_code_alone() {
    let world = World::new().env("ZALO_VERIFICATION_CODE", "Ab3-x_9").start();
    let page = world.get("/zalo_verifierAb3-x_9.html");
    page.assert_ok();
    assert_has(&page.body, "zalo-platform-site-verification");
    assert_has(&page.body, "Ab3-x_9");
    assert_eq!(world.get("/zalo_verifierOther.html").status, 404);
}

#[test]
fn events_for_another_oa_and_unknown_events_are_ignored() {
    let world = World::running();
    let customer = world.zalo_oa("7001");
    let mut foreign = customer.text_event("meant for elsewhere");
    foreign["recipient"]["id"] = "999".into();
    customer.post(&foreign);
    customer.post(&zalo_oa::event("7001", "invented_next_year", json!({})));

    customer.ask("hello");
    assert_eq!(customer.events("message_in").len(), 1);
    assert_eq!(customer.replies().len(), 1);
}

#[test]
fn the_refresh_token_is_spent_once_across_processes_and_restarts() {
    let mut world = World::running().start();
    answer_a_crowd(&world);
    assert_eq!(refreshes(&world), 1);

    world.platforms.zalo_tokens(|tokens| tokens.access_is_live = false);
    answer_a_crowd(&world);
    assert_eq!(refreshes(&world), 2);

    world.restart(Signal::SIGTERM);
    answer_a_crowd(&world);
    assert_eq!(refreshes(&world), 2);
}

#[test]
fn a_token_about_to_lapse_is_renewed_at_start_with_no_customer_writing() {
    let mut world = World::new();
    world.platforms.zalo_tokens(|tokens| tokens.lifetime_seconds = 1);
    world.start_bot();
    until("the first refresh", || refreshes(&world) >= 1);
    world.zalo_oa("7001").ask("hello");
    world.stop_bot(0, Signal::SIGTERM);
    let before = refreshes(&world);

    world.start_bot();
    until("a renewal", || refreshes(&world) > before);
}

#[test]
fn a_dead_refresh_token_is_reported_and_other_channels_go_on() {
    let world = World::new();
    world.platforms.zalo_tokens(|tokens| tokens.refresh_is_live = false);
    let world = world.start();
    world.zalo_oa("7001").say("hello");

    until("the fault", || world.audit(&[]).iter().any(|line| line["fault"] == "zalo_oa"));
    world.messenger("7001").ask("hello");
}

#[test]
fn an_expired_token_costs_no_second_model_call() {
    let world = World::running();
    world.platforms.queue([Mishap::Rejected(zalo_oa::error(-220))]);
    world.zalo_oa("7001").ask("hello");
    assert_eq!((refreshes(&world), world.model.calls()), (2, 1));
}

#[test]
fn an_oa_message_is_answered_within_48_hours_and_flagged_after() {
    let world = World::running();
    let send = |id: &str, hours_ago: i64| {
        let mut event = zalo_oa::text(id, "hello");
        event["timestamp"] = (now_ms() - hours_ago * 3_600_000).to_string().into();
        world.zalo_oa(id).post(&event);
    };

    send("7001", 49);
    world.zalo_oa("7001").flagged("undelivered");
    send("7002", 47);
    assert_has(&world.zalo_oa("7002").reply(0), "Heard");

    assert_eq!((world.model.calls(), world.platforms.attempts().len()), (1, 1));
}

#[test]
fn a_bot_update_may_be_wrapped_in_a_result() {
    let world = World::running();
    let (customer, marker) = (world.zalo_bot("0a1b2c"), Marker::new());
    customer.post(&json!({"ok": true, "result": customer.text_event(&marker.to_string())}));
    customer.answer_to(&marker);
}

#[test]
fn a_group_chat_is_answered_but_never_shown_an_order() {
    let placed = shop::minutes_ago(5);
    let orders =
        shop::orders() + &format!("1044,0901000004,taro tea,ready,{placed},9000,zalo-bot:g1\n");
    let world = World::new().orders(&orders).start();
    world.model.queue([Reply::calls([
        ("get_order", json!({"order_id": "1041"})),
        ("get_order", json!({"order_id": "1044"})),
        ("get_order", json!({"order_id": "latest"})),
        ("find_order_by_phone", json!({"phone": "0901000001"})),
    ])]);
    let (group, marker) = (world.zalo_bot("g1"), Marker::new());
    let mut event = zalo_bot::text("member1", &format!("order 1041, 0901000001 {marker}"));
    event["message"]["chat"] = json!({"id": "g1", "chat_type": "GROUP"});
    group.post(&event);

    let reply = group.answer_to(&marker);
    let calls = world.model.last().calls();
    assert!(calls.len() >= 4 && calls.iter().all(|call| call.is_error), "{calls:#?}");
    assert_lacks(&reply, "being made");
}

#[test]
fn doctor_takes_a_404_for_the_bots_webhook_as_none_being_set() {
    let zalo = crate::support::Server::start(|request| {
        let answer = match request.url.path().ends_with("/getMe") {
            true => json!({"ok": true, "result": {"id": "8080"}}),
            false => json!({"ok": false, "error_code": 404, "description": "Not Found"}),
        };
        Some(crate::support::Response::new(200, answer))
    });
    let world = World::new().env("ZALO_BOT_API_BASE", &zalo.url());

    assert_has(&world.cli(&["doctor"]).stdout, "the bot has no webhook; call setWebhook");
}
