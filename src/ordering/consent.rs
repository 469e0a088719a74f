//! Reading a customer's yes or no. Only their own message counts, never anything that the model says.

use unicode_normalization::UnicodeNormalization;

use crate::domain::{AttachmentKind, Button, Content, Language, Ticket};

const CONFIRM: &str = "shopbot:confirm:";
const WITHDRAW: &str = "shopbot:withdraw:";
// Each spelling is listed, since without its diacritics "vắng nhà" (not at home) would read as a yes.
const YES: [&str; 14] = [
    "ok",
    "oke",
    "okie",
    "okay",
    "oki",
    "yes",
    "confirm",
    "dạ",
    "da",
    "vâng",
    "đồng ý",
    "dong y",
    "xác nhận",
    "xac nhan",
];
const CANCEL: [&str; 7] = ["cancel", "hủy", "huỷ", "huy", "hủy đơn", "huỷ đơn", "huy don"];
const NO: [&str; 7] = ["no", "không", "khong", "ko", "thôi", "thoi", "không đồng ý"];
/// Words that may stand around an answer: "dạ ok ạ", "ok shop nhé".
const POLITE_WORDS: [&str; 7] = ["ạ", "a", "nha", "nhé", "nhe", "shop", "bạn"];
/// Punctuation and emoji that do not change an answer. Any other, such as ? or 👎, makes a message more than a plain yes.
const IGNORED_CHARS: &str = ".,!👍👌❤😊🙂🥰\u{fe0f}\u{1f3fb}\u{1f3fc}\u{1f3fd}\u{1f3fe}\u{1f3ff}";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Consent {
    pub answer: Answer,
    /// The request whose button was tapped. `None` if the answer was typed.
    pub tapped: Option<Ticket>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Yes,
    No,
    /// Unlike a mere no, it takes back a request that was confirmed.
    Cancel,
}

impl Consent {
    /// `None` unless the whole message is a yes, a no or a cancellation.
    pub fn in_message(content: &Content) -> Option<Self> {
        let Some(payload) = &content.button else {
            return Some(Self { answer: typed_answer(content)?, tapped: None });
        };
        let tap = |prefix, answer| {
            Some(Self { answer, tapped: Some(Ticket(payload.strip_prefix(prefix)?.parse().ok()?)) })
        };
        tap(CONFIRM, Answer::Yes).or_else(|| tap(WITHDRAW, Answer::Cancel))
    }
}

fn typed_answer(content: &Content) -> Option<Answer> {
    if content.attachments.iter().any(|attachment| attachment.kind != AttachmentKind::Like) {
        return None;
    }
    if !content.has_words() {
        return (content.has_text() || !content.attachments.is_empty()).then_some(Answer::Yes);
    }
    let text: String = content.text.to_lowercase().nfc().collect();
    let words = text.split(|c: char| c.is_whitespace() || IGNORED_CHARS.contains(c));
    let core = words
        .filter(|word| !word.is_empty() && !POLITE_WORDS.contains(word))
        .collect::<Vec<_>>()
        .join(" ");
    let core = core.strip_prefix("dạ ").or(core.strip_prefix("da ")).unwrap_or(&core);
    let answers = [(&YES[..], Answer::Yes), (&CANCEL, Answer::Cancel), (&NO, Answer::No)];
    answers.into_iter().find(|(spellings, _)| spellings.contains(&core)).map(|(_, answer)| answer)
}

pub fn buttons(ticket: Ticket, language: Language) -> Vec<Button> {
    let button = |title: &str, action| Button {
        title: title.to_owned(),
        payload: format!("{action}{}", ticket.0),
    };
    vec![
        button(language.pick("Xác nhận", "Confirm"), CONFIRM),
        button(language.pick("Hủy", "Cancel"), WITHDRAW),
    ]
}
