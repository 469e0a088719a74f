//! What each of Meta's events means.

use serde_json::{Value, json};
use shopbot::domain::{Content, EchoAuthor, Inbound, InboundKind};

use crate::webhooks::*;

fn read(fields: Value) -> Inbound {
    from_messenger(batch(&[event(fields)])).unwrap().remove(0)
}

fn message(fields: Value) -> Content {
    match read(fields).kind {
        InboundKind::Message(content) => content,
        other => panic!("not a message: {other:?}"),
    }
}

#[test]
fn attachments_are_told_apart() {
    let like = json!({ "sticker_id": 369239263222822_u64 });
    for (text, kind, payload, described) in [
        ("", "sticker", like.clone(), "[like]"),
        ("", "image", like, "[like]"),
        ("", "image", json!({ "sticker_id": 5 }), "[sticker]"),
        ("paid", "image", json!({}), "paid [image]"),
        ("see a.example", "fallback", Value::Null, "see a.example"),
        ("", "fallback", json!("blob"), "[link]"),
        ("", "hologram", Value::Null, "[other]"),
    ] {
        let attachments = json!([{ "type": kind, "payload": payload }]);
        let content = message(json!({ "message": { "text": text, "attachments": attachments } }));
        assert_eq!(content.describe(), described);
    }
}

#[test]
fn only_a_web_address_is_kept_for_an_attachment() {
    for (url, kept) in [("https://cdn.example/a.png", true), ("javascript:void(0)", false)] {
        let attachments = json!([{ "type": "image", "payload": { "url": url } }]);
        let content = message(json!({ "message": { "attachments": attachments } }));
        assert_eq!(content.attachments[0].url.as_deref(), kept.then_some(url));
    }
}

#[test]
fn a_tap_is_its_title_and_its_payload() {
    for (fields, text) in [
        (json!({ "message": { "text": "Yes", "quick_reply": { "payload": "OK" } } }), "Yes"),
        (json!({ "postback": { "title": "Yes", "payload": "OK" } }), "Yes"),
        (json!({ "postback": { "title": "", "payload": "OK" } }), "OK"),
    ] {
        assert_eq!(message(fields), Content { button: Some("OK".into()), ..Content::text(text) });
    }
}

#[test]
fn events_about_one_message_have_ids_of_their_own_that_survive_redelivery() {
    let events = [
        json!({ "message": { "mid": "m1", "text": "a" } }),
        json!({ "message_edit": { "mid": "m1", "text": "b", "num_edit": 1 } }),
        json!({ "message_edit": { "mid": "m1", "text": "c", "num_edit": "2" } }),
        json!({ "reaction": { "mid": "m1", "action": "react" } }),
        json!({ "message": { "mid": "m1", "is_deleted": true } }),
    ];
    let ids = || events.clone().map(|fields| read(fields).id);
    assert_eq!(ids(), ids());
    assert_eq!(std::collections::HashSet::from(ids()).len(), events.len());
}

#[test]
fn an_echo_names_its_author_and_belongs_to_the_recipient() {
    let app = |id: &str| EchoAuthor::Inbox { app: Some(id.to_owned()) };
    for (message, expected) in [
        (json!({ "metadata": "shopbot:7" }), EchoAuthor::Bot("shopbot:7".parse().unwrap())),
        (json!({ "app_id": 263902037430900_u64 }), app("263902037430900")),
        (json!({ "app_id": "26390203743090" }), app("26390203743090")),
        (json!({ "text": "an instant reply" }), EchoAuthor::Inbox { app: None }),
        (json!({ "app_id": 3003 }), EchoAuthor::Automatic),
        (json!({ "app_id": 5, "metadata": "theirs" }), app("5")),
    ] {
        let echo =
            read(json!({ "sender": { "id": PAGE }, "recipient": { "id": 7 }, "message": message }));
        assert_eq!(echo.customer.to_string(), "messenger:7");
        assert!(matches!(echo.kind, InboundKind::Echo { author, .. } if author == expected));
    }
}

#[test]
fn standby_is_kept_apart_and_receipts_and_other_pages_are_dropped() {
    let hello = event(json!({ "message": { "text": "hi" } }));
    let receipts = [event(json!({ "read": {} })), event(json!({ "delivery": {} }))];
    let body = json!({ "object": "page", "entry": [
        { "id": PAGE, "standby": [hello], "messaging": receipts },
        { "id": "9", "messaging": [hello] },
    ] });
    let kinds = from_messenger(body.to_string()).unwrap().into_iter().map(|event| event.kind);
    assert_eq!(Vec::from_iter(kinds), [InboundKind::Standby(Content::text("hi"))]);
}

#[test]
fn a_time_is_read_in_seconds_or_milliseconds_quoted_or_not() {
    for time in [json!(1_700_000_000), json!("1700000000"), json!("1700000000000")] {
        let event = read(json!({ "timestamp": time, "message": { "text": "hi" } }));
        assert_eq!(event.sent_at.as_second(), 1_700_000_000);
    }
}

#[test]
fn a_huge_numeric_id_and_half_an_emoji_are_read() {
    let body = batch(&[event(json!({ "message": { "text": "hi HALF" } }))])
        .replace("\"2002\"", "98765432109876543210123")
        .replace("HALF", r"\ud83d");
    let event = from_messenger(body).unwrap().remove(0);
    assert_eq!(event.customer.platform_id(), "98765432109876543210123");
    assert!(
        matches!(event.kind, InboundKind::Message(said) if said.text.starts_with("hi \u{fffd}"))
    );
}
