//! What Messenger and Instagram say around a message: what it quotes, shares, replaces or came from.

use proptest::prelude::*;
use serde_json::{Value, json};
use shopbot::domain::{
    Answer, Attachment, AttachmentKind, Content, EchoAuthor, Inbound, InboundKind, Referral,
};

use crate::webhooks::*;

const PICTURE: &str = "https://lookaside.fbsbx.com/ig_messaging_cdn/?asset_id=7";

/// The events that the two platforms make of these fields, which must differ only in their channel.
fn read_all(fields: Value) -> Vec<Inbound> {
    let events = [event(fields)];
    let on_page = from_messenger(batch(&events)).unwrap();
    let mut on_instagram = from_instagram(instagram_batch(&events)).unwrap();
    for (event, twin) in on_instagram.iter_mut().zip(&on_page) {
        assert_eq!(event.customer.to_string(), "instagram:2002");
        event.customer = twin.customer.clone();
    }
    assert_eq!(on_instagram, on_page);
    on_page
}

fn read(fields: Value) -> Inbound {
    read_all(fields).remove(0)
}

fn content(fields: Value) -> Content {
    match read(fields).kind {
        InboundKind::Message(content) => content,
        other => panic!("not a message: {other:?}"),
    }
}

fn attachments(attached: Value) -> Vec<Attachment> {
    content(json!({ "message": { "mid": "m1", "attachments": [attached] } })).attachments
}

fn titled(kind: AttachmentKind, url: &str, title: &str) -> Attachment {
    Attachment { title: Some(title.into()), ..Attachment::new(kind, Some(url.into())) }
}

#[test]
fn each_platform_reads_only_its_own_object_and_account() {
    let hello = [event(json!({ "message": { "text": "hi" } }))];
    assert_eq!(from_messenger(instagram_batch(&hello).replace(INSTAGRAM, PAGE)), Ok(vec![]));
    assert_eq!(from_instagram(batch(&hello).replace(PAGE, INSTAGRAM)), Ok(vec![]));
    assert_eq!(from_instagram(instagram_batch(&hello).replace(INSTAGRAM, "0")), Ok(vec![]));
}

#[test]
fn a_message_its_edit_and_its_unsend_name_the_same_message() {
    let message = read(json!({ "message": { "mid": "m1", "text": "size M" } }));
    let edit = read(json!({ "message_edit": { "mid": "m1", "text": "size L", "num_edit": "1" } }));
    let unsend = read(json!({ "message": { "mid": "m1", "is_deleted": true } }));

    for event in [&message, &edit, &unsend] {
        assert_eq!(event.message_id.as_deref(), Some("m1"));
        assert_eq!(event.sent_at.as_second(), 1_700_000_000);
    }
    assert_eq!(
        edit.kind,
        InboundKind::Message(Content { edited: true, ..Content::text("size L") })
    );
    assert_eq!(unsend.kind, InboundKind::Unsent);
    assert!(message.id != edit.id && message.id != unsend.id);
}

#[test]
fn an_edit_without_a_text_replaces_nothing() {
    assert_eq!(read_all(json!({ "message_edit": { "mid": "m1", "num_edit": 0 } })), []);
}

#[test]
fn a_tap_has_a_message_id_and_a_reaction_has_none() {
    let tap = read(json!({ "postback": { "mid": "m2", "title": "Menu", "payload": "MENU" } }));
    assert_eq!(tap.message_id.as_deref(), Some("m2"));
    assert_eq!(read(json!({ "reaction": { "mid": "m2", "action": "react" } })).message_id, None);
}

#[test]
fn a_quote_names_its_message() {
    let reply_to = json!({ "mid": "m1", "is_self_reply": false });
    let quote = content(json!({ "message": { "text": "cái này còn ko", "reply_to": reply_to } }));
    assert_eq!(quote.quotes.as_deref(), Some("m1"));
}

#[test]
fn a_reply_to_a_story_carries_the_story_and_is_no_yes() {
    for (story, url) in [(json!({ "id": 179, "url": PICTURE }), Some(PICTURE)), (json!({}), None)] {
        let reply = content(json!({ "message": { "text": "ok", "reply_to": { "story": story } } }));
        let story = Attachment::new(AttachmentKind::Story, url.map(Into::into));
        assert_eq!(reply, Content { attachments: vec![story], ..Content::text("ok") });
        assert_eq!(Answer::in_message(&reply), None);
    }
}

#[test]
fn a_referral_is_read_alone_or_with_a_message_or_a_tap() {
    let ad = json!({ "ad_title": " Áo len giảm 20% ", "photo_url": PICTURE, "post_id": "5" });
    let source = json!({ "source": "ADS", "ref": "tet", "ad_id": 6, "ads_context_data": ad });
    let referral =
        Referral { ad_title: Some("Áo len giảm 20%".into()), reference: Some("tet".into()) };

    assert_eq!(read(json!({ "referral": source })).kind, InboundKind::Referral(referral.clone()));
    for fields in [
        json!({ "message": { "text": "giá?", "referral": source } }),
        json!({ "message": { "text": "giá?" }, "referral": source }),
        json!({ "postback": { "title": "giá?", "payload": "START", "referral": source } }),
    ] {
        let content = content(fields);
        assert_eq!((&*content.text, content.referral), ("giá?", Some(referral.clone())));
    }
    let plain_link = read(json!({ "referral": { "source": "SHORTLINK", "ads_context_data": 7 } }));
    assert_eq!(plain_link.kind, InboundKind::Referral(Referral::default()));
}

#[test]
fn what_is_shared_keeps_its_kind_and_its_words() {
    let payload = json!({ "url": PICTURE, "title": "Áo len", "reel_video_id": 18 });
    for kind in ["post", "ig_post", "share", "reel", "ig_reel"] {
        let shared = attachments(json!({ "type": kind, "payload": payload }));
        assert_eq!(shared, [titled(AttachmentKind::Post, PICTURE, "Áo len")], "{kind}");
    }
    let older = json!({ "type": "fallback", "title": "Áo len", "url": PICTURE, "payload": null });
    assert_eq!(attachments(older), [titled(AttachmentKind::Link, PICTURE, "Áo len")]);
    let mention = attachments(json!({ "type": "story_mention", "payload": { "url": PICTURE } }));
    assert_eq!(mention, [Attachment::new(AttachmentKind::StoryMention, Some(PICTURE.into()))]);
}

#[test]
fn each_shared_product_has_its_name_and_code() {
    let elements = json!([
        { "id": "1", "retailer_id": "AL01", "image_url": PICTURE, "title": "Áo len", "subtitle": "₫9" },
        { "id": "2", "image_url": PICTURE, "title": "Khăn" },
    ]);
    let shared = json!({ "type": "template", "payload": { "product": { "elements": elements } } });
    let product = |title| titled(AttachmentKind::Product, PICTURE, title);
    assert_eq!(attachments(shared), ["Áo len (AL01)", "Khăn"].map(product));
}

#[test]
fn what_meta_withholds_is_left_for_a_person_to_look_at() {
    for message in [
        json!({ "is_unsupported": true }),
        json!({ "attachments": [{ "type": "ephemeral" }] }),
        json!({ "attachments": [{ "type": "unsupported_type", "payload": { "url": PICTURE } }] }),
    ] {
        let content = content(json!({ "message": message }));
        assert_eq!(content.attachments[0].kind, AttachmentKind::Other);
    }
}

#[test]
fn a_pin_becomes_a_map_link_if_it_is_on_earth() {
    let link = "https://www.google.com/maps?q=10.776900,106.700900";
    for (lat, link) in [
        (json!(10.7769), Some(link)),
        (json!("10.7769"), Some(link)),
        (json!(91), None),
        (json!("NaN"), None),
        (Value::Null, None),
    ] {
        let payload = json!({ "coordinates": { "lat": lat, "long": 106.7009 } });
        let pin = attachments(json!({ "type": "location", "payload": payload })).remove(0);
        assert_eq!((pin.kind, pin.map_link()), (AttachmentKind::Location, link));
    }
}

#[test]
fn an_instagram_echo_has_its_id_and_no_known_author() {
    let message = json!({ "mid": "m9", "text": "dạ còn ạ", "is_echo": true });
    let fields =
        json!({ "sender": { "id": INSTAGRAM }, "recipient": { "id": 7 }, "message": message });
    let echo = from_instagram(instagram_batch(&[event(fields)])).unwrap().remove(0);

    assert_eq!(echo.customer.to_string(), "instagram:7");
    assert_eq!(echo.message_id.as_deref(), Some("m9"));
    let author = EchoAuthor::Inbox { app: None };
    assert_eq!(echo.kind, InboundKind::Echo { author, content: Content::text("dạ còn ạ") });
}

#[test]
fn titles_and_ids_of_any_length_are_stored_short() {
    let long = "ạ".repeat(10_000);
    let event = read(json!({ "message": {
        "mid": long, "reply_to": { "mid": long },
        "referral": { "ref": long, "ads_context_data": { "ad_title": long } },
        "attachments": [{ "type": "post", "payload": { "title": long } }],
    } }));
    assert!(format!("{event:?}").chars().count() < 2500);
}

fn any_json() -> impl Strategy<Value = Value> {
    let names = "mid story url title ref ads_context_data ad_title type payload product elements \
        coordinates lat long";
    let name = proptest::sample::select(Vec::from_iter(names.split(' ')));
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        ".{0,8}".prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            proptest::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            proptest::collection::vec((name.clone(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn context_of_any_shape_never_costs_the_message_its_text(odd in any_json()) {
        let attachments = json!([{ "type": "template", "payload": odd }, odd]);
        let message =
            json!({ "text": "hi", "reply_to": odd, "referral": odd, "attachments": attachments });
        prop_assert_eq!(content(json!({ "message": message, "referral": odd })).text, "hi");
    }
}
