//! Reading a customer's yes or no. Only their own message counts, never anything that the model says.

use unicode_normalization::UnicodeNormalization;

use crate::{
    config::Language,
    domain::{AttachmentKind, Button, Content, Ticket, text::fold_words},
};

const CONFIRM: &str = "shopbot:confirm:";
const WITHDRAW: &str = "shopbot:withdraw:";
const YES: [&str; 11] =
    ["ok", "oke", "okie", "okay", "oki", "yes", "confirm", "da", "vang", "dong y", "xac nhan"];
const NO: [&str; 8] = ["no", "cancel", "khong", "ko", "huy", "thoi", "huy don", "khong dong y"];
/// Politeness that may stand around either: "dạ ok ạ", "ok shop nhé".
const AROUND: [&str; 5] = ["a", "nha", "nhe", "shop", "ban"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Consent {
    pub given: bool,
    /// The request whose button was tapped. `None` if the answer was typed.
    pub tapped: Option<Ticket>,
}

impl Consent {
    pub fn in_message(content: &Content) -> Option<Self> {
        if let Some(payload) = &content.button {
            let tap = |prefix, given| {
                Some(Self {
                    given,
                    tapped: Some(Ticket(payload.strip_prefix(prefix)?.parse().ok()?)),
                })
            };
            return tap(CONFIRM, true).or_else(|| tap(WITHDRAW, false));
        }
        let only_likes =
            content.attachments.iter().all(|attachment| attachment.kind == AttachmentKind::Like);
        // "ok?" asks rather than agrees.
        let given = (only_likes && !content.text.contains('?')).then(|| typed(content))??;
        Some(Self { given, tapped: None })
    }
}

fn typed(content: &Content) -> Option<bool> {
    if !content.has_words() {
        return Some(true);
    }
    // Folded, these would read as "dạ" and "vâng", and on a drinks order they mean ice and gold.
    let lower = content.text.to_lowercase().nfc().collect::<String>();
    if ["đá", "đã", "vàng"].iter().any(|word| lower.contains(word)) {
        return None;
    }
    let folded = fold_words(&content.text);
    let core =
        folded.split(' ').filter(|word| !AROUND.contains(word)).collect::<Vec<_>>().join(" ");
    let core = core.strip_prefix("da ").unwrap_or(&core);
    (YES.contains(&core) || NO.contains(&core)).then(|| YES.contains(&core))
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
