//! What all channels do alike.

use serde_json::{Value, json};

use crate::support::{
    Channel, Customer, Marker, World, assert_has, assert_lacks,
    platforms::{instagram, messenger, zalo_bot, zalo_oa},
    post, until,
};

/// Nothing listens there, and nothing should ask.
const MEDIA: &str = "http://127.0.0.1:9/media";

fn sticker(customer: &Customer) -> Value {
    let id = &customer.id;
    match customer.channel {
        Channel::Messenger => {
            let payload = json!({"url": MEDIA, "sticker_id": 126_361_874_215_276_u64});
            messenger::batch([messenger::attachment(id, "sticker", payload)])
        }
        Channel::Instagram => {
            instagram::batch([messenger::attachment(id, "sticker", json!({"url": MEDIA}))])
        }
        Channel::ZaloOa => zalo_oa::attachment(id, "sticker", json!({"id": "41", "url": MEDIA})),
        Channel::ZaloBot => zalo_bot::event(id, "sticker", json!({"sticker": "41", "url": MEDIA})),
    }
}

/// `kind` is `image`, `audio` or `file`.
fn media(customer: &Customer, kind: &str) -> Value {
    let (id, payload) = (&customer.id, json!({"url": MEDIA}));
    match (customer.channel, kind) {
        (Channel::Messenger, _) => messenger::batch([messenger::attachment(id, kind, payload)]),
        (Channel::Instagram, _) => instagram::batch([messenger::attachment(id, kind, payload)]),
        (Channel::ZaloOa, _) => zalo_oa::attachment(id, kind, payload),
        (Channel::ZaloBot, "image") => zalo_bot::event(id, kind, json!({"photo_url": MEDIA})),
        (Channel::ZaloBot, "audio") => zalo_bot::event(id, "voice", json!({"voice_url": MEDIA})),
        (Channel::ZaloBot, _) => zalo_bot::event(id, "unsupported", json!({})),
    }
}

#[test]
fn a_signed_question_is_answered_on_its_own_channel() {
    let world = World::running();
    for channel in Channel::ALL {
        // Past 2^53, where an id that is read as a float changes.
        let customer = world.customer(channel, "8220000000000000123");
        let reply = customer.ask("Đơn 1041 tới đâu rồi ạ? ☕ a/c gọi 0901000001");
        assert_has(&reply, "coconut mocha");
        assert_has(&world.model.last().question(), "tới đâu rồi ạ? ☕ a/c");
    }
    assert_eq!(world.platforms.delivered().len(), Channel::ALL.len());
}

#[test]
fn a_forged_or_unsigned_event_is_dropped() {
    let world = World::running();
    // Zalo OA's own probe is unsigned, and must get a 200.
    for (channel, status) in Channel::ALL.into_iter().zip([403, 200, 403, 403]) {
        let customer = world.customer(channel, "7001");
        let event = customer.text_event("this text is a forgery");
        let forged = world.platforms.post_signed_with(channel, &event, "not-the-secret");
        let unsigned = post(&world.url(&channel.webhook_path()), &[], &event.to_string());
        assert_eq!([forged.status, unsigned.status], [status; 2], "{channel}");

        customer.ask("hello");
        assert_eq!(customer.events("message_in").len(), 1);
    }
    assert!(!world.model.saw("forgery"));
}

#[test]
fn a_redelivered_message_is_answered_once() {
    let world = World::running().start();
    for channel in Channel::ALL {
        let (customer, marker) = (world.customer(channel, "7001"), Marker::new());
        let event = customer.text_event(&format!("hello {marker}"));
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| customer.post(&event));
            }
        });
        customer.answer_to(&marker);
        customer.post(&event);

        let last = customer.ask("that is all");
        assert!(!marker.is_in(&last));
        assert_eq!(customer.replies().len(), 2);
        assert_eq!(customer.events("message_in").len(), 2);
    }
}

#[test]
fn the_same_words_sent_twice_are_two_messages() {
    let world = World::running();
    for channel in Channel::ALL {
        let customer = world.customer(channel, "7001");
        for index in 0..2 {
            customer.send("are you there?");
            assert_has(&customer.reply(index), "Heard");
        }
    }
}

#[test]
fn a_run_of_stickers_gets_one_fixed_sentence_and_no_model_call() {
    let world = World::one_at_a_time();
    for channel in Channel::ALL {
        let customer = world.customer(channel, "7001");
        customer.post(&sticker(&customer));
        assert_lacks(&customer.reply(0), "Heard");
        customer.post(&sticker(&customer));
        customer.post(&sticker(&customer));

        world.drain();
        assert_eq!(customer.replies().len(), 1);
        assert!(customer.events("model_call").is_empty() && customer.events("handover").is_empty());
    }
}

#[test]
fn a_photo_voice_note_or_file_goes_to_staff_and_the_customer_is_told() {
    let world = World::running();
    for channel in Channel::ALL {
        for (id, kind) in [("7001", "image"), ("7002", "audio"), ("7004", "file")] {
            let customer = world.customer(channel, id);
            customer.post(&media(&customer, kind));
            customer.reply(0);
            customer.flagged("attachment");
        }
    }
    assert_eq!(world.model.calls(), 0);
}

#[test]
fn a_run_of_photos_is_acknowledged_once_and_the_bot_goes_on_helping() {
    let world = World::one_at_a_time();
    for channel in Channel::ALL {
        let customer = world.customer(channel, "7001");
        customer.post(&media(&customer, "image"));
        customer.reply(0);
        customer.post(&media(&customer, "image"));
        customer.post(&media(&customer, "image"));
        world.drain();

        customer.ask("hello");
        assert_eq!(customer.replies().len(), 2);
        let first = customer.events("message_in").remove(0);
        assert_eq!(
            first["attachments"],
            json!([{"kind": "image", "url": MEDIA, "problem": "foreign_host"}])
        );
    }
}

#[test]
fn a_photo_with_a_caption_is_both_answered_and_flagged() {
    let world = World::running();
    let (customer, marker) = (world.zalo_bot("7001"), Marker::new());
    let caption = format!("I have paid {marker}");
    customer.post(&zalo_bot::event(
        "7001",
        "image",
        json!({"photo_url": MEDIA, "caption": caption}),
    ));
    customer.answer_to(&marker);
    customer.flagged("attachment");
}

#[test]
fn the_customer_sees_typing_while_the_model_works() {
    let world = World::running();
    let _gate = world.model.hold();
    for channel in [Channel::Messenger, Channel::ZaloBot, Channel::Instagram] {
        world.customer(channel, "7001").say("hello");
        until("typing", || world.platforms.showed_typing(channel, "7001"));
    }
}

#[test]
fn a_channel_without_settings_takes_no_events() {
    let world = World::new().env("ZALO_BOT_TOKEN", "").env("ZALO_BOT_SECRET", "").start();
    let refused = world.platforms.post(Channel::ZaloBot, &zalo_bot::text("7001", "hello"));
    assert_eq!(refused.status, 404);
    world.messenger("7001").ask("hello");
}
