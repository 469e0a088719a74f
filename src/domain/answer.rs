//! Reading one message as an answer to a summary. `ordering::consent` decides whether the answer counts.

use std::sync::LazyLock;

use super::{AttachmentKind, Content, Ticket, text::clean};

const CONFIRM: &str = "shopbot:confirm:";
const WITHDRAW: &str = "shopbot:withdraw:";
/// A longer message is more than an answer.
const MAX_BYTES: usize = 200;
/// Punctuation and emoji that do not change an answer. Any other, such as ? or 👎, makes a message more than one.
const IGNORED_CHARS: &str =
    ".,!~:)👍👌❤😊🙂🥰\u{fe0f}\u{1f3fb}\u{1f3fc}\u{1f3fd}\u{1f3fe}\u{1f3ff}";

/// Each spelling is listed, since without diacritics "vắng" (away) would be a yes and the name "Huy" would cancel.
#[rustfmt::skip]
const PHRASES: [(Phrase, &str); 10] = [
    (Phrase::Yes, "ok|okk|oke|okie|okay|oki|okee|okela|ô kê|ok rồi|yes|yep|yeah|sure|correct|confirm|confirmed|that's right|\
        vâng|ừ|ừm|ừa|uh|uhm|đồng ý|dong y|xác nhận|xác nhận đơn|xac nhan|chốt|chot|chốt đơn|chot don|đúng|đúng rồi|dung roi|\
        được|duoc|đc|dc|được rồi|duoc roi|chuẩn|chuẩn rồi"),
    (Phrase::PoliteYes, "dạ|da"),
    (Phrase::Place, "đặt|đặt đơn|đặt hàng|dat don|place the order"),
    (Phrase::Attention, "ơi"),
    (Phrase::Drop, "hủy|huỷ|cancel|cancel it"),
    (Phrase::CancelOrder, "hủy đơn|huỷ đơn|huy don|hủy đơn hàng|huỷ đơn hàng|cancel order|cancel the order|cancel my order"),
    (Phrase::Keep, "giữ|giữ đơn|giữ nguyên|giữ như cũ|giu don|keep|keep it|keep the order"),
    (Phrase::Resignation, "thôi|thoi"),
    (Phrase::Courtesy, "ạ|a|nha|nhá|nhé|nhe|nhen|shop|quán|bạn|b|em|e|anh|chị|c|luôn|đi|giúp mình|giúp em|please|pls"),
    (Phrase::Courtesy, "cảm ơn|cám ơn|cam on|thanks|thank you|tks|thx"),
];

/// A message that holds nothing but an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    /// A summary's first button, or with `confirms` false its second.
    Tap {
        ticket: Ticket,
        confirms: bool,
    },
    Yes,
    /// "Đặt đơn".
    Place,
    /// "Hủy", which does not say what.
    Drop,
    /// "Hủy đơn".
    CancelOrder,
    /// "Giữ đơn".
    Keep,
    /// Only politeness or thanks.
    Courtesy,
}

#[derive(Clone, Copy, PartialEq)]
enum Phrase {
    Yes,
    /// "Dạ" is a yes, unless it only calls for attention, as in "dạ shop ơi".
    PoliteYes,
    Attention,
    Place,
    Drop,
    CancelOrder,
    Keep,
    /// "Thôi" goes with a refusal. Beside a yes, as in "thôi được rồi", it may mean either.
    Resignation,
    Courtesy,
}

impl Answer {
    /// `None` if the message says anything else or anything more.
    pub fn in_message(content: &Content) -> Option<Self> {
        if let Some(payload) = &content.button {
            let tap = |prefix, confirms| {
                let ticket = Ticket(payload.strip_prefix(prefix)?.parse().ok()?);
                Some(Self::Tap { ticket, confirms })
            };
            return tap(CONFIRM, true).or_else(|| tap(WITHDRAW, false));
        }
        if content.attachments.iter().any(|attachment| attachment.kind != AttachmentKind::Like) {
            return None;
        }
        if !content.has_words() {
            return (content.has_text() || !content.attachments.is_empty()).then_some(Self::Yes);
        }
        Self::in_text(&content.text)
    }

    /// What a summary's button sends back.
    pub fn payload(ticket: Ticket, confirms: bool) -> String {
        format!("{}{}", if confirms { CONFIRM } else { WITHDRAW }, ticket.0)
    }

    /// `None` if the text says anything else or anything more.
    pub fn in_text(text: &str) -> Option<Self> {
        let phrases = phrases_in(text)?;
        let has = |phrase| phrases.contains(&phrase);
        match (has(Phrase::Keep), has(Phrase::CancelOrder), has(Phrase::Drop)) {
            (true, false, false) => Some(Self::Keep),
            (true, ..) => None,
            (_, true, _) => Some(Self::CancelOrder),
            (_, _, true) => Some(Self::Drop),
            _ if has(Phrase::Resignation) => None,
            _ if has(Phrase::Place) => Some(Self::Place),
            _ if has(Phrase::Yes) => Some(Self::Yes),
            _ if has(Phrase::Attention) => None,
            _ if has(Phrase::PoliteYes) => Some(Self::Yes),
            _ => Some(Self::Courtesy),
        }
    }
}

/// `None` unless the text is made of known phrases alone.
fn phrases_in(text: &str) -> Option<Vec<Phrase>> {
    static SPELLINGS: LazyLock<Vec<(Phrase, &str)>> = LazyLock::new(|| {
        PHRASES.iter().flat_map(|(phrase, all)| all.split('|').map(|one| (*phrase, one))).collect()
    });
    let text = clean(Some(text).filter(|text| text.len() <= MAX_BYTES)?).to_lowercase();
    let words = text.split(|c: char| c.is_whitespace() || IGNORED_CHARS.contains(c));
    let words: String =
        words.filter(|word| !word.is_empty()).flat_map(|word| [word, " "]).collect();
    let (mut rest, mut found) = (words.as_str(), Vec::new());
    while !rest.is_empty() {
        let matches = SPELLINGS.iter().filter_map(|&(phrase, one)| {
            Some((phrase, rest.strip_prefix(one)?.strip_prefix(' ')?))
        });
        let (phrase, after) = matches.min_by_key(|(_, after)| after.len())?;
        found.push(phrase);
        rest = after;
    }
    Some(found)
}
