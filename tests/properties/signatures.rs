use proptest::{prelude::*, sample::Index};
use serde_json::json;
use shopbot::channel::{Rejection, messenger, zalo_bot, zalo_oa};

use crate::{seeded, webhooks::*};

#[test]
fn messenger_signs_the_raw_bytes() {
    let signature = b"sha256=a2323c6e104875d154e49192f8994827c73d93da9c25e1b7c2b16988e585a6d5";
    let receive =
        |body: &str| messenger::receive(&messenger_settings(), Some(signature), body.as_bytes());
    assert_eq!(receive(r#"{"text":"ch\u00e0o \/"}"#), Ok(vec![]));
    assert_eq!(receive(r#"{"text":"chào /"}"#), Err(Rejection::Unsigned));
}

#[test]
fn zalo_oa_signs_app_body_time_and_key() {
    let body =
        r#"{"event_name":"user_send_text","message":{"text":"chào"},"timestamp":"1798880000000"}"#;
    let digest = "453fefcd2e798b7f391f2c4d248dbba6c0a00d9f5ce090b9f731164f9fa1f352";
    let receive = |signature: &str| {
        zalo_oa::receive(&zalo_oa_settings(), Some(signature.as_bytes()), body.as_bytes())
    };
    assert_eq!(receive(&format!("mac={digest}")), Ok(None));
    assert_eq!(receive(digest), Ok(None));
    for wrong in ["", "mac=", &digest[..62], &digest.replace('4', "5")] {
        assert_eq!(receive(wrong), Err(Rejection::Unsigned));
    }
}

#[test]
fn only_an_event_for_this_shop_counts_as_forged() {
    let ours = batch(&[event(json!({ "message": { "mid": "m1", "text": "hi" } }))]);
    let receive = |body: &str| messenger::receive(&messenger_settings(), None, body.as_bytes());
    assert_eq!(receive(&ours), Err(Rejection::Forged));
    assert_eq!(receive(&ours.replace(PAGE, "9")), Err(Rejection::Unsigned));

    let ours =
        json!({ "event_name": "follow", "oa_id": OA, "follower": { "id": "8" } }).to_string();
    let receive = |body: &str| zalo_oa::receive(&zalo_oa_settings(), Some(b"0"), body.as_bytes());
    assert_eq!(receive(&ours), Err(Rejection::Forged));
    assert_eq!(receive("{}"), Err(Rejection::Unsigned));

    let ours = r#"{"event_name":"message.text.received","message":{"chat":{"id":"a"}}}"#;
    let receive = |body: &str| zalo_bot::receive(&zalo_bot_settings(), Some(b""), body.as_bytes());
    assert_eq!(receive(ours), Err(Rejection::Forged));
    assert_eq!(receive("{}"), Err(Rejection::Unsigned));
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn one_changed_bit_breaks_a_messenger_signature(at: Index, bit in 0..8_u8) {
        let mut body = batch(&[event(json!({ "message": { "text": "hi" } }))]).into_bytes();
        let signature = messenger_signature(&body);
        *at.get_mut(&mut body) ^= 1_u8 << bit;
        let outcome = messenger::receive(&messenger_settings(), Some(signature.as_bytes()), &body);
        prop_assert!(matches!(outcome, Err(Rejection::Forged | Rejection::Unsigned)));
    }
}
