//! The work of reading an input grows no faster than the input. Allocations stand in for time.

use allocation_counter::measure;
use serde_json::json;
use shopbot::{
    channel::{
        plain_text,
        zalo_oa::{self, Notice},
    },
    domain::{Content, InboundKind, text::fold},
};

use crate::{awkward::readers, webhooks::*};

#[test]
fn ten_times_the_input_allocates_about_ten_times_as_much_at_most() {
    // A list that doubles may have just done so.
    const MAX_GROWTH: u64 = 25;
    for reader in readers() {
        for shape in &reader.shapes {
            let allocated = |length| {
                let input = shape.input(length);
                measure(|| (reader.read)(&input)).bytes_total
            };
            // The first reading also builds what later ones share.
            let [_, short, long] = [400, 400, 4000].map(allocated);
            let name = format!("{} of {}", reader.name, shape.name());
            assert!(long <= MAX_GROWTH * short.max(4000), "{name}: {short} bytes, then {long}");
        }
    }
}

#[test]
fn no_character_folds_to_more_than_seven() {
    for character in '\0'..='\u{1ffff}' {
        assert!(fold(character.encode_utf8(&mut [0; 4])).chars().count() <= 7, "{character:?}");
    }
}

#[test]
fn a_table_of_short_rows_is_not_filled_out() {
    let table = ["|a".repeat(300), "|-".repeat(300), "|a\n".repeat(300)].join("\n");
    assert!(plain_text(&table).len() <= table.len());
}

#[test]
fn a_message_keeps_fifty_attachments_and_no_endless_address() {
    let image = |length| json!({ "type": "image", "payload": { "url": format!("https://{}", "a".repeat(length)) } });
    let attachments = [vec![image(5000)], vec![image(10); 2000]].concat();
    let message = json!({ "attachments": attachments });
    let on_messenger = from_messenger(batch(&[event(json!({ "message": message }))])).unwrap();
    let Ok(Some(Notice::Event(on_zalo))) = from_zalo_oa(&zalo_image(message)) else {
        panic!("no event");
    };

    for event in [&on_messenger[0], &on_zalo] {
        let InboundKind::Message(Content { attachments, .. }) = &event.kind else {
            panic!("{event:?}");
        };
        assert_eq!(attachments.len(), 50);
        assert_eq!((attachments[0].url.is_some(), attachments[1].url.is_some()), (false, true));
    }
}

#[test]
fn a_forged_zalo_event_takes_less_memory_than_its_body() {
    let body = zalo_image(json!({ "attachments": vec![json!({}); 20_000] })).to_string();
    let receive = || drop(zalo_oa::receive(&zalo_oa_settings(), Some(b"mac=0"), body.as_bytes()));
    assert!(measure(receive).bytes_max < body.len() as u64);
}

fn zalo_image(message: serde_json::Value) -> serde_json::Value {
    json!({
        "app_id": "111",
        "event_name": "user_send_image",
        "sender": { "id": "2002" },
        "recipient": { "id": OA },
        "message": message,
    })
}
