use serde_json::{Value, json};

use crate::support::{
    Channel, Marker, World, assert_has,
    platforms::{
        messenger::{
            APP_SECRET, PAGE_ID, VERIFY_TOKEN, attachment, batch, event, hmac_hex, message, text,
        },
        now_ms,
    },
    post, wait_for,
};

const HOUR_MS: i64 = 3_600_000;

#[test]
fn the_handshake_repeats_the_challenge_only_for_the_right_token() {
    let world = World::running();
    let shake = |mode: &str, token: &str| {
        let query = format!("hub.mode={mode}&hub.verify_token={token}&hub.challenge=007315");
        world.get(&format!("/webhooks/messenger?{query}"))
    };
    let accepted = shake("subscribe", VERIFY_TOKEN);
    assert_eq!((accepted.status, &*accepted.body), (200, "007315"));
    assert_eq!(shake("subscribe", "guess").status, 403);
    assert_eq!(shake("subscribe", "").status, 403);
    assert_eq!(shake("unsubscribe", VERIFY_TOKEN).status, 403);
}

#[test]
fn the_signature_covers_the_bytes_as_they_were_sent() {
    let world = World::running();
    let marker = Marker::new();
    let body = format!("{:#}", batch([text("7001", &format!("chào shop {marker}"))]));
    let signature = format!("sha256={}", hmac_hex(APP_SECRET, &body));
    let deliver = |body: &str| {
        post(&world.url("/webhooks/messenger"), &[("x-hub-signature-256", &signature)], body)
    };

    assert_eq!(deliver(&format!("{body} ")).status, 403);
    deliver(&body).assert_ok();
    world.messenger("7001").answer_to(&marker);
}

#[test]
fn every_message_of_a_batch_is_answered_whatever_else_it_holds() {
    let world = World::running();
    let markers = [(); 3].map(|()| Marker::new());
    let mut body = batch([
        json!({"policy_enforcement": {"action": "warning"}}),
        text("7001", &markers[0].to_string()),
        json!("not an event"),
        event("7008", "invented_next_year", json!({})),
        event("7008", "message", json!({"mid": 5, "text": ["not", "text"], "attachments": 7})),
        attachment("7009", "fallback", Value::Null),
        attachment("7009", "unheard_of", Value::Null),
        text("7002", &markers[1].to_string()),
    ]);
    let entries = body["entry"].as_array_mut().unwrap();
    entries.push(json!({"id": PAGE_ID, "changes": [{"field": "feed", "value": {"item": "like"}}]}));
    entries.push(batch([text("7004", &markers[2].to_string())])["entry"][0].take());

    world.platforms.post(Channel::Messenger, &body).assert_ok();

    for (psid, marker) in ["7001", "7002", "7004"].into_iter().zip(&markers) {
        world.messenger(psid).answer_to(marker);
    }
}

#[test]
fn ids_may_be_numbers_and_the_time_may_be_missing() {
    let world = World::running();
    let (customer, marker) = (world.messenger("9007199254740993"), Marker::new());
    let page: u64 = PAGE_ID.parse().unwrap();
    let event = json!({
        "sender": {"id": 9_007_199_254_740_993_u64},
        "recipient": {"id": page},
        "message": {"mid": "m_1", "text": marker.to_string()},
    });
    customer.post(&json!({"object": "page", "entry": [{"id": page, "messaging": [event]}]}));
    customer.answer_to(&marker);
}

#[test]
fn a_tapped_quick_reply_or_button_is_answered_like_its_title() {
    let world = World::running();
    let customer = world.messenger("7001");
    let [quick, button] = [(); 2].map(|()| Marker::new());

    let tap = json!({"text": quick.to_string(), "quick_reply": {"payload": "HOURS"}});
    customer.post(&batch([message("7001", tap)]));
    customer.answer_to(&quick);

    let tap = json!({"mid": "m_tap", "title": button.to_string(), "payload": "MENU"});
    customer.post(&batch([event("7001", "postback", tap)]));
    customer.answer_to(&button);

    let payloads: Vec<_> =
        customer.events("message_in").iter().map(|m| m["button"].clone()).collect();
    assert_eq!(payloads, ["HOURS", "MENU"]);
}

#[test]
fn a_like_costs_no_model_call_and_calls_no_staff() {
    let world = World::running();
    let like = json!({"url": "http://127.0.0.1:9/like", "sticker_id": 369_239_263_222_822_u64});
    // Older payloads give a like the type of a photo.
    for (psid, kind) in [("7001", "sticker"), ("7002", "image")] {
        let customer = world.messenger(psid);
        customer.post(&batch([attachment(psid, kind, like.clone())]));
        customer.reply(0);
        assert!(customer.events("handover").is_empty());
    }
    assert_eq!(world.model.calls(), 0);
}

#[test]
fn receipts_and_reactions_get_no_answer() {
    let world = World::running();
    let customer = world.messenger("7001");
    customer.post(&batch([
        event("7001", "read", json!({"watermark": now_ms()})),
        event("7001", "delivery", json!({"mids": ["m_1"], "watermark": now_ms()})),
        event("7001", "reaction", json!({"mid": "m_1", "action": "react", "emoji": "❤"})),
    ]));

    customer.ask("hello");
    assert_eq!(customer.replies().len(), 1);
    assert_eq!(customer.events("message_in").len(), 1);
}

#[test]
fn a_standby_message_is_recorded_and_never_answered() {
    let world = World::one_at_a_time();
    let (customer, marker) = (world.messenger("7001"), Marker::new());
    let entry = json!({"id": PAGE_ID, "standby": [text("7001", &marker.to_string())]});
    customer.post(&json!({"object": "page", "entry": [entry]}));
    customer.audited(json!({"event": "standby", "text": marker.to_string()}));

    world.drain();
    assert!(!world.model.saw(&marker.to_string()));
    assert!(customer.replies().is_empty() && customer.events("message_in").is_empty());
}

#[test]
fn events_for_another_page_or_product_are_ignored() {
    let world = World::running();
    let customer = world.messenger("7001");
    let mut other_page = customer.text_event("meant for elsewhere");
    other_page["entry"][0]["id"] = "999".into();
    other_page["entry"][0]["messaging"][0]["recipient"]["id"] = "999".into();
    let mut instagram = customer.text_event("meant for elsewhere");
    instagram["object"] = "instagram".into();
    customer.post(&other_page);
    customer.post(&instagram);

    customer.ask("hello");
    assert_eq!(customer.events("message_in").len(), 1);
    assert!(!world.model.saw("elsewhere"));
}

#[test]
fn a_message_is_answered_within_24_hours_and_flagged_after() {
    let world = World::running();
    let send = |psid: &str, hours_ago: i64| {
        let mut event = text(psid, "hello");
        event["timestamp"] = (now_ms() - hours_ago * HOUR_MS).into();
        world.messenger(psid).post(&batch([event]));
    };

    send("7001", 25);
    world.messenger("7001").flagged("undelivered");
    send("7002", 23);
    assert_has(&world.messenger("7002").reply(0), "Heard");

    assert_eq!((world.model.calls(), world.platforms.attempts().len()), (1, 1));
}

#[test]
fn an_app_that_is_not_subscribed_to_the_page_subscribes_itself() {
    let world = World::running();
    let fields = wait_for("the subscription", || {
        Some(world.platforms.page_fields()).filter(|fields| !fields.is_empty())
    });
    for needed in ["messages", "message_echoes", "messaging_postbacks"] {
        assert!(fields.contains(&needed.to_owned()), "{fields:?}");
    }
}
