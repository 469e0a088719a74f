//! Which messages answer a summary, and what they then mean.

use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use shopbot::{
    domain::{
        Answer, Attachment, AttachmentKind, Change, Content, Draft, Language, Link, OrderChange,
        Request, Ticket, WaitingMessage,
        audit::{ProofKind, Seq},
    },
    ordering::Consent,
    sentences::buttons,
};

const SHOWN: Timestamp = Timestamp::constant(1_800_000_000, 0);

fn order() -> Request {
    Request::Order(Box::default())
}

fn change(change: Change) -> Request {
    let identity = Link::Phone("0901000001".parse().unwrap());
    let (order_id, proof) = ("1041".to_owned(), ProofKind::ChatId);
    Request::Change(OrderChange { order_id, identity, proof, change, was: None, revised: None })
}

fn draft(request: Request) -> Draft {
    let message_ids = vec!["m.summary".to_owned()];
    Draft {
        seq: Seq(1),
        request,
        ticket: Ticket(7),
        shown_at: Some(SHOWN),
        is_last_said: true,
        message_ids,
    }
}

fn after_the_summary(contents: impl IntoIterator<Item = Content>) -> Vec<WaitingMessage> {
    let sent_at = SHOWN + SignedDuration::from_secs(5);
    contents
        .into_iter()
        .zip(10..)
        .map(|(content, seq)| WaitingMessage { seq: Seq(seq), sent_at, content })
        .collect()
}

/// Whether the messages, parted by `/`, confirm the request or drop it. `None` if they go to the model.
fn meaning(request: Request, texts: &str) -> Option<bool> {
    let waiting = after_the_summary(texts.split('/').map(Content::text));
    Consent::among(&waiting, Some(&draft(request))).map(|consent| consent.confirms)
}

#[test]
fn typed_words_mean_what_a_person_would_take_them_for() {
    let (yes, no) = (Some(true), Some(false));
    // After the summary of an order, of an addition and of a cancellation.
    let table = [
        (
            "ok|OK shop|Dạ|dạ ok ạ|đồng ý!|chốt|Chốt đơn nhé|đúng rồi|được|ừ|ok em|yes please|ok nha c|ok :)|👍|ok 👍🏻",
            [yes, yes, yes],
        ),
        (
            "ok/cảm ơn shop|cảm ơn/ok|ok/ok|dạ cảm ơn|o\u{200b}k|đo\u{302}\u{300}ng y\u{301}",
            [yes, yes, yes],
        ),
        ("hủy|Huỷ|HỦY|cancel|thôi hủy đi|dạ hủy", [no, no, yes]),
        ("Hủy đơn nhé shop|huy don|cancel my order", [no, None, yes]),
        ("giữ|giữ đơn nhé|keep", [None, no, no]),
        ("Huy|huy|anh Huy|ko|không|no|thôi|thôi được rồi|không hủy|đừng hủy|giữ hủy", [None; 3]),
        (
            "ok?|ok à|được không|ok nhưng ít đường|đá|vắng nhà|dạ bận|Dạ？|dạ 👎|đừng|cảm ơn|shop ơi|.",
            [None; 3],
        ),
        ("khoan/👍|ok/khoan đã|ok/đổi size L", [None; 3]),
        ("đặt đơn|ok đặt luôn", [yes, None, None]),
        ("dạ shop ơi|dạ chị ơi", [None; 3]),
        ("ok/hủy", [None, None, yes]),
    ];
    for (all, expected) in table {
        for texts in all.split('|') {
            let requests = [order(), change(Change::Add(Vec::new())), change(Change::Cancel)];
            assert_eq!(requests.map(|request| meaning(request, texts)), expected, "{texts}");
        }
    }
}

#[test]
fn a_typed_yes_counts_only_when_it_can_only_mean_the_summary() {
    let counts = |content: Content, draft: &Draft| {
        Consent::among(&after_the_summary([content]), Some(draft)).is_some()
    };
    let (ok, shown) = (Content::text("ok"), draft(order()));
    let quoting = |id: &str| Content { quotes: Some(id.to_owned()), ..ok.clone() };
    let with =
        |kind| Content { attachments: vec![Attachment::new(kind, None)], ..Content::default() };

    assert!(counts(ok.clone(), &shown));
    assert!(counts(quoting("m.summary"), &shown));
    assert!(counts(with(AttachmentKind::Like), &shown));
    assert!(!counts(with(AttachmentKind::Sticker), &shown));
    assert!(!counts(Content { text: "ok".into(), ..with(AttachmentKind::Image) }, &shown));
    assert!(!counts(quoting("m.other"), &shown));
    assert!(!counts(Content { edited: true, ..ok.clone() }, &shown));
    assert!(!counts(ok.clone(), &Draft { is_last_said: false, ..shown.clone() }));
    assert!(!counts(
        ok.clone(),
        &Draft { shown_at: Some(SHOWN + SignedDuration::from_secs(6)), ..shown.clone() }
    ));
    assert!(Consent::among(&after_the_summary([ok]), None).is_none());
}

proptest! {
    #![proptest_config(crate::seeded(64))]

    #[test]
    fn a_button_counts_for_its_own_summary_wherever_it_comes_in_a_burst(
        ticket: u32,
        before in prop::collection::vec(".{0,12}", 0..3),
        language in prop::sample::select(vec![Language::Vi, Language::En]),
    ) {
        for request in [order(), change(Change::Add(Vec::new())), change(Change::Cancel)] {
            for (button, confirms) in buttons(&request, Ticket(ticket), language).into_iter().zip([true, false]) {
                prop_assert!(button.title.chars().count() <= 20);
                let tap = Content { button: Some(button.payload), ..Content::text(button.title) };
                let waiting = after_the_summary(before.iter().map(Content::text).chain([tap]));

                let consent = Consent::among(&waiting, None).unwrap();

                prop_assert_eq!((consent.confirms, consent.tapped), (confirms, Some(Ticket(ticket))));
                prop_assert_eq!(consent.messages, [waiting.last().unwrap().seq]);
            }
        }
    }

    #[test]
    fn any_other_button_is_no_answer(payload in "(shopbot:)?(confirm:)?[a-z]{0,8}") {
        prop_assert_eq!(Answer::in_message(&Content { button: Some(payload), ..Content::text("ok") }), None);
    }
}
