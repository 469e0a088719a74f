//! Reading comments from Meta's webhooks, and telling which say something.

use proptest::prelude::*;
use serde_json::{Value, json};
use shopbot::{
    channel::{CommentApi, comment_events},
    domain::{CommentEvent, Substance},
};

use crate::seeded;

const ACCOUNT: &str = "1001";
const APIS: [&CommentApi; 2] = [&CommentApi::PAGE, &CommentApi::INSTAGRAM];
#[rustfmt::skip]
const FIELDS: [&str; 14] = [
    "item", "verb", "id", "comment_id", "post_id", "post", "media", "from", "message", "text", "message_tags", "photo",
    "video", "created_time",
];

fn on_page(id: &str, text: &str) -> Value {
    json!({"field": "feed", "value": {
        "item": "comment", "verb": "add", "comment_id": id, "post_id": "1001_5", "parent_id": "1001_5",
        "from": {"id": "2002", "name": "Lan"}, "message": text, "created_time": 1_700_000_000,
    }})
}

fn on_instagram(id: &str, text: &str) -> Value {
    json!({"field": "comments", "value": {
        "id": id, "text": text, "from": {"id": "2002", "username": "lan.ng"}, "media": {"id": "5"},
    }})
}

/// Reads the changes as a Page's, and then as Instagram's.
fn read(changes: &[Value]) -> Vec<CommentEvent> {
    read_entry(&json!({"id": ACCOUNT, "time": 1_700_000_000, "changes": changes}))
}

fn read_entry(entry: &Value) -> Vec<CommentEvent> {
    let read = |(api, object)| {
        comment_events(
            api,
            ACCOUNT,
            json!({"object": object, "entry": [entry]}).to_string().as_bytes(),
        )
    };
    APIS.into_iter().zip(["page", "instagram"]).flat_map(read).collect()
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<String>().prop_map(Value::from),
        "(\\.\\./|javascript:|me|[0-9_/?]){1,6}".prop_map(Value::from),
    ];
    leaf.prop_recursive(2, 8, 3, |inner| {
        let key = "id|name|username|permalink_url";
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::btree_map(key, inner, 0..3).prop_map(|fields| json!(fields)),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_comments_text_is_read_as_it_was_written(text in any::<String>()) {
        let events = read(&[on_page("5_6", &text), on_instagram("7", &text)]);

        prop_assert_eq!(events.len(), 2);
        for event in events {
            prop_assert!(matches!(event, CommentEvent::Added(comment) if comment.text == text));
        }
    }

    #[test]
    fn an_odd_field_costs_only_its_own_comment_and_gives_no_unsafe_id_or_link(
        field in prop::sample::select(&FIELDS[..]),
        odd in any_json(),
    ) {
        for change in [on_page, on_instagram] {
            let mut spoiled = change("8", "giá?");
            spoiled["value"][field] = odd.clone();

            let events = read(&[spoiled, odd.clone(), change("9", "giá?")]);

            prop_assert_eq!(events.last().cloned(), read(&[change("9", "giá?")]).pop());
            for event in events {
                let CommentEvent::Added(comment) = event else { continue };
                let ids = format!("{}{}", comment.id.id, comment.post);
                prop_assert!(ids.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_'), "{ids}");
                let sites = ["https://www.facebook.com/", "https://www.instagram.com/"];
                prop_assert!(comment.link.is_none_or(|link| sites.iter().any(|it| link.starts_with(it))));
            }
        }
    }

    #[test]
    fn a_damaged_body_gives_at_most_its_one_comment(place in any::<prop::sample::Index>(), byte in any::<u8>()) {
        let entry = json!({"id": ACCOUNT, "changes": [on_page("5_6", "giá?")]});
        let mut body = json!({"object": "page", "entry": [entry]}).to_string().into_bytes();
        let place = place.index(body.len());
        body[place] = byte;

        prop_assert!(comment_events(&CommentApi::PAGE, ACCOUNT, &body).len() <= 1);
        prop_assert!(comment_events(&CommentApi::PAGE, ACCOUNT, &body[..place]).is_empty());
    }

    #[test]
    fn tags_and_emoji_say_nothing_until_a_word_joins_them(
        noise in "((@[a-z][a-z._]{0,9}|[😍🔥👍❤]{1,3}|<3|:D) ){1,5}",
        word in "giá|ib|size M|còn ko|2",
    ) {
        prop_assert_eq!(Substance::of(&noise, &[], false), Substance::Nothing);
        prop_assert_eq!(Substance::of(&format!("{noise}{word}"), &[], false), Substance::Words);
    }
}

#[test]
fn instagrams_other_shapes_are_read() {
    let mut change = on_instagram("7", "giá?");
    change["value"]["comment_id"] = change["value"]["id"].take();
    let on_the_entry =
        json!({"id": 1001, "time": 1_700_000_000, "field": "comments", "value": change["value"]});

    assert_eq!(read_entry(&on_the_entry), read(&[on_instagram("7", "giá?")]));
    assert_eq!(read_entry(&on_the_entry).len(), 1);
}

#[test]
fn another_accounts_comments_are_not_read() {
    assert_eq!(read_entry(&json!({"id": "1002", "changes": [on_page("5_6", "giá?")]})), []);
}

#[test]
fn a_bare_name_is_a_tag_and_a_capitalised_question_is_not() {
    for name in ["Nguyễn Văn An", "Thu Trần 😍", "Linh Pham, Lê Vy"] {
        assert_eq!(Substance::of(name, &[], false), Substance::Nothing, "{name}");
    }
    for words in
        ["Bao Nhiêu", "Màu Đỏ", "Nguyễn An Còn Không", "Trần Nam xem nè", "Lê Vy?", ".", "?"]
    {
        assert_eq!(Substance::of(words, &[], false), Substance::Words, "{words}");
    }
}
