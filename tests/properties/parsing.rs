//! Whatever a platform sends, the adapters neither panic nor lose a good event to a bad one.

use jiff::Timestamp;
use proptest::{collection::vec, prelude::*, sample::select};
use serde_json::{Value, json};
use shopbot::{
    channel::{Rejection, zalo_bot, zalo_oa},
    domain::{Content, InboundKind},
};

use crate::{seeded, webhooks::*};

const KEYS: &str = "id sender recipient timestamp message mid text attachments type payload url \
    is_echo is_deleted app_id metadata quick_reply postback reaction message_edit sticker_id \
    messaging standby event_name msg_id oa_id user_id follower info phone result chat from date";
const WORDS: &str = "1001 3330000000000000003 user_send_text oa_send_image anonymous_send_text \
    user_withdraw user_submit_info message.text.received message.image.received fallback shopbot:1";

/// JSON in the platforms' own words, so that it reaches deep into the parsers.
fn odd_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        ".{0,8}".prop_map(Value::from),
        select(Vec::from_iter(WORDS.split(' '))).prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 32, 5, |inner| {
        prop_oneof![1 => vec(inner.clone(), 0..3).prop_map(Value::from), 3 => object_of(inner)]
    })
}

fn object_of(value: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    vec((select(Vec::from_iter(KEYS.split(' '))), value), 0..5).prop_map(Value::from_iter)
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn bytes_that_are_no_json_are_refused(tail: Vec<u8>) {
        let body = [b"{\"entry\":[}", &tail[..]].concat();
        prop_assert_eq!(from_messenger(&body), Err(Rejection::Malformed));
        let from_bot = zalo_bot::receive(&zalo_bot_settings(), Some(b"bot-secret"), &body);
        prop_assert_eq!(from_bot, Err(Rejection::Malformed));
        let from_oa = zalo_oa::receive(&zalo_oa_settings(), Some(&tail), &body);
        prop_assert_eq!(from_oa, Err(Rejection::Unsigned));
    }

    #[test]
    fn an_odd_event_never_costs_its_batch(
        odd in odd_json(),
        fields in object_of(odd_json()),
        text in ".{1,20}",
    ) {
        let good = event(json!({ "message": { "mid": "the good one", "text": text } }));
        let entry = json!({ "id": PAGE, "messaging": [odd, event(fields.clone()), good, odd] });
        let odd_entry = overlay(json!({ "id": PAGE }), fields);
        let body = json!({ "object": "page", "entry": [odd, odd_entry, entry] });
        let events = from_messenger(body.to_string()).unwrap();
        let good = events.iter().find(|event| event.id == "the good one").unwrap();
        prop_assert_eq!(&good.kind, &InboundKind::Message(Content::text(text)));
        prop_assert!(events.is_sorted_by_key(|event| event.sent_at));
        prop_assert!(events.iter().all(|event| event.sent_at <= Timestamp::now()));
    }

    #[test]
    fn an_odd_field_never_costs_a_message(odd in odd_json()) {
        let message = json!({ "text": "hi", "attachments": odd, "quick_reply": odd, "mid": odd });
        let body = batch(&[event(json!({ "timestamp": odd, "message": message }))]);
        let events = from_messenger(body).unwrap();
        prop_assert!(matches!(&events[0].kind, InboundKind::Message(content) if content.text == "hi"));
    }

    #[test]
    fn a_signed_zalo_oa_event_of_any_shape_is_taken(fields in object_of(odd_json())) {
        let base = json!({
            "event_name": "user_send_text", "sender": { "id": "8" }, "recipient": { "id": OA },
        });
        let signed_fields = json!({ "app_id": "111", "timestamp": "1700000000000" });
        prop_assert!(from_zalo_oa(&overlay(overlay(base, fields), signed_fields)).is_ok());
    }

    #[test]
    fn a_zalo_bot_message_of_any_shape_is_taken(fields in object_of(odd_json())) {
        let message = overlay(json!({ "chat": { "id": "a" } }), fields);
        let update = json!({ "event_name": "message.text.received", "message": message });
        prop_assert!(from_zalo_bot(&update).is_ok());
    }
}

#[test]
fn an_event_nested_beyond_reason_costs_only_itself() {
    let deep = format!("{}{}", "[".repeat(50_000), "]".repeat(50_000));
    let body = batch(&[json!("DEEP"), event(json!({ "message": { "text": "hi" } }))]);
    assert_eq!(from_messenger(body.replace("\"DEEP\"", &deep)).unwrap().len(), 1);
}
