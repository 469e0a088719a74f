//! What each of Zalo's events means.

use serde_json::{Value, json};
use shopbot::{
    channel::Notice,
    domain::{AttachmentKind, Content, EchoAuthor, Inbound, InboundKind},
};

use crate::webhooks::*;

fn notice(name: &str, fields: Value) -> Option<Notice> {
    let base = json!({
        "app_id": "111", "event_name": name, "timestamp": "1700000000000", "user_id_by_app": "444",
        "sender": { "id": 8220000000000000123_u64 }, "recipient": { "id": OA },
    });
    from_zalo_oa(&overlay(base, fields)).unwrap()
}

fn read(name: &str, fields: Value) -> Inbound {
    match notice(name, fields) {
        Some(Notice::Event(event)) => event,
        other => panic!("not an event: {other:?}"),
    }
}

fn content(event: Inbound) -> Content {
    match event.kind {
        InboundKind::Message(content) => content,
        other => panic!("not a message: {other:?}"),
    }
}

#[test]
fn an_oa_reads_whatever_a_customer_sends() {
    let with =
        |text, kind| json!({ "message": { "text": text, "attachments": [{ "type": kind }] } });
    for (name, fields, described) in [
        ("user_send_text", json!({ "message": { "text": "chào" } }), "chào"),
        ("user_send_gif", with("", "gif"), "[sticker]"),
        ("user_send_image", with("ck rồi", "image"), "ck rồi [image]"),
        ("user_send_link", with("a.example", "link"), "a.example"),
        ("user_send_business_card", json!({}), "[other]"),
        ("user_submit_info", json!({ "info": { "phone": 84901000001_u64 } }), "84901000001"),
    ] {
        let event = read(name, fields);
        assert_eq!(event.customer.to_string(), "zalo-oa:8220000000000000123");
        assert_eq!(event.alias.as_deref(), Some("444"));
        assert_eq!(content(event).describe(), described);
    }
}

#[test]
fn an_oas_message_has_its_id_its_time_and_what_it_quotes() {
    let message = json!({ "msg_id": "z2", "quote_msg_id": "z1", "text": "cái này còn ko" });
    let event = read("user_send_text", json!({ "message": message }));
    assert_eq!(event.message_id.as_deref(), Some("z2"));
    assert_eq!(event.sent_at.as_second(), 1_700_000_000);
    assert_eq!(content(event).quotes.as_deref(), Some("z1"));

    let reaction = json!({ "message": { "msg_id": "z2", "react_icon": ":>" } });
    assert_eq!(read("user_reacted_message", reaction).message_id, None);
}

#[test]
fn an_oas_pin_is_a_map_link_and_its_link_has_words() {
    let attachment = |kind: &str, payload: Value| {
        let message = json!({ "attachments": [{ "type": kind, "payload": payload }] });
        let event = read(&format!("user_send_{kind}"), json!({ "message": message }));
        content(event).attachments.remove(0)
    };
    let pin = |latitude| {
        let coordinates = json!({ "latitude": latitude, "longitude": "106.7009" });
        attachment("location", json!({ "coordinates": coordinates }))
    };
    let link = "https://www.google.com/maps?q=10.776900,106.700900";
    assert_eq!(pin("10.7769").map_link(), Some(link));
    assert_eq!((pin("here").kind, pin("here").url), (AttachmentKind::Location, None));

    let link = attachment("link", json!({ "url": "https://a.example", "description": "Áo len" }));
    assert_eq!((link.kind, link.title.as_deref()), (AttachmentKind::Link, Some("Áo len")));
}

#[test]
fn an_oa_echo_is_staff_only_with_an_admin_id() {
    for (sender, author) in [
        (json!({ "id": OA, "admin_id": "5" }), EchoAuthor::Staff),
        (json!({ "id": OA }), EchoAuthor::Unsigned { message_id: "z1".into() }),
    ] {
        let message = json!({ "msg_id": "z1", "text": "hi" });
        let fields = json!({ "app_id": "222", "sender": sender, "recipient": { "id": "8" }, "message": message });
        let echo = read("oa_send_text", fields);
        assert_eq!(echo.customer.platform_id(), "8");
        assert_eq!(echo.kind, InboundKind::Echo { author, content: Content::text("hi") });
    }
}

#[test]
fn an_anonymous_visitor_is_known_by_both_ids() {
    let message = json!({ "conversation_id": "c9", "text": "hi" });
    let event =
        read("anonymous_send_text", json!({ "sender": { "id": "ab" }, "message": message }));
    assert_eq!(event.customer.platform_id(), "ab.c9");
}

#[test]
fn a_withdrawal_may_name_only_the_alias() {
    assert_eq!(
        notice("user_withdraw", json!({ "oa_id": OA, "user_id": "" })),
        Some(Notice::Withdrawal { platform: "Zalo", customer: None, alias: Some("444".into()) })
    );
}

#[test]
fn receipts_and_another_oas_events_are_dropped() {
    assert_eq!(notice("user_seen_message", json!({})), None);
    assert_eq!(notice("user_send_text", json!({ "recipient": { "id": "9" } })), None);
    assert_eq!(notice("user_withdraw", json!({ "oa_id": "9", "user_id": "8" })), None);
}

fn bot_update(fields: Value) -> Value {
    let message = json!({
        "message_id": "b1", "date": 1_700_000_000_000_u64, "text": "hi",
        "from": { "id": "a", "display_name": "Lan" }, "chat": { "id": "a", "chat_type": "PRIVATE" },
    });
    json!({ "event_name": "message.text.received", "message": overlay(message, fields) })
}

#[test]
fn a_bot_reads_both_body_shapes() {
    let flat = bot_update(json!({}));
    let event = from_zalo_bot(&flat).unwrap().unwrap();
    assert_eq!(from_zalo_bot(&json!({ "ok": true, "result": flat })), Ok(Some(event.clone())));
    assert_eq!(event.name.as_deref(), Some("Lan"));
    assert_eq!(event.message_id.as_deref(), Some("b1"));
    assert_eq!(event.sent_at.as_second(), 1_700_000_000);
    assert_eq!(content(event), Content::text("hi"));
}

#[test]
fn a_bots_chat_is_a_group_unless_known_to_be_private() {
    for (chat, group) in [
        (json!({ "id": "g", "chat_type": "GROUP" }), true),
        (json!({ "id": "g" }), true),
        (json!({ "id": "a" }), false),
    ] {
        let event = from_zalo_bot(&bot_update(json!({ "chat": chat }))).unwrap().unwrap();
        assert_eq!(content(event).group, group);
    }
}

#[test]
fn a_bot_ignores_probes_and_other_bots() {
    let probe = json!({ "event_name": "webhook.test", "message": { "text": "hi" } });
    assert_eq!(from_zalo_bot(&probe), Ok(None));
    assert_eq!(from_zalo_bot(&bot_update(json!({ "from": { "is_bot": true } }))), Ok(None));
}
