//! Only a plain yes confirms an order.

use shopbot::{
    domain::{Attachment, AttachmentKind, Content, Language, Ticket},
    ordering::{
        Answer::{self, Cancel, No, Yes},
        Consent, buttons,
    },
};
use unicode_normalization::UnicodeNormalization;

#[rustfmt::skip]
const TYPED: &[(Option<Answer>, &str)] = &[
    (Some(Yes), "ok|oke|okie|okay|oki|yes|confirm|dạ|da|vâng|đồng ý|dong y|xác nhận|xac nhan|dạ vâng|dạ ok ạ|\
        da ok a|ok shop nhé|ok nha bạn|ok!|ok.|dạ, đồng ý ạ|ok 👍|ok ❤️|ok👌🏻|👍|👍🏽|👍👍"),
    (Some(No), "no|không|khong|ko|thôi|thoi|không đồng ý|dạ không ạ|thôi shop|không 👍"),
    (Some(Cancel), "cancel|hủy|huỷ|huy|hủy đơn|huỷ đơn|huy don|dạ hủy đơn nhé shop"),
    // A question, a condition or a change is for the model to read.
    (None, "ok?|ok 👎|👎|ok nhưng ít đá|ok 2 ly|yes but no ice|not ok|không ok|chưa xác nhận|ok hủy|không hủy|\
        đừng hủy|hủy đơn 1041"),
    // Words that only look like an answer.
    (None, "vắng nhà|vang|đá|đã|dạ dày|đồng|book|Huy ơi"),
    // Politeness alone, and a button's payload typed as text.
    (None, "|ạ|shop|nhé bạn|...|😊|shopbot:confirm:7"),
];

fn typed(answer: Option<Answer>) -> Option<Consent> {
    answer.map(|answer| Consent { answer, tapped: None })
}

fn tap(payload: &str, text: &str) -> Option<Consent> {
    Consent::in_message(&Content { button: Some(payload.to_owned()), ..Content::text(text) })
}

#[test]
fn a_typed_answer_is_read_in_any_case_spacing_and_encoding() {
    for &(answer, texts) in TYPED {
        for text in texts.split('|') {
            let spaced = format!(" {}\n", text.replace(' ', "  "));
            for text in [text.to_owned(), text.to_uppercase(), text.nfd().collect(), spaced] {
                assert_eq!(Consent::in_message(&Content::text(&text)), typed(answer), "{text:?}");
            }
        }
    }
}

#[test]
fn a_like_is_a_yes_and_any_other_attachment_is_no_answer() {
    use AttachmentKind::{Audio, Image, Like, Sticker};
    for (text, kinds, answer) in [
        ("", &[Like][..], Some(Yes)),
        ("ok", &[Like], Some(Yes)),
        ("không", &[Like], Some(No)),
        ("thêm 1 ly", &[Like], None),
        ("", &[Sticker], None),
        ("", &[Audio], None),
        ("ok", &[Image], None),
        ("", &[Like, Image], None),
    ] {
        let attachments = kinds.iter().map(|&kind| Attachment { kind, url: None }).collect();
        let content = Content { attachments, ..Content::text(text) };
        assert_eq!(Consent::in_message(&content), typed(answer), "{text:?} with {kinds:?}");
    }
}

#[test]
fn a_button_answers_its_own_request_whether_tapped_or_typed() {
    for language in [Language::Vi, Language::En] {
        let buttons = buttons(Ticket(7), language);
        assert_eq!(buttons.len(), 2);
        for (button, answer) in buttons.iter().zip([Yes, Cancel]) {
            let tapped = Some(Consent { answer, tapped: Some(Ticket(7)) });
            assert_eq!(tap(&button.payload, &button.title), tapped);
            assert_eq!(Consent::in_message(&Content::text(&button.title)), typed(Some(answer)));
        }
    }
}

#[test]
fn any_other_button_is_no_answer_whatever_its_title() {
    for payload in [
        "",
        "GET_STARTED",
        "shopbot:confirm:",
        "shopbot:confirm:-1",
        "shopbot:confirm:7x",
        "other:confirm:7",
    ] {
        assert_eq!(tap(payload, "ok"), None, "{payload:?}");
    }
}
