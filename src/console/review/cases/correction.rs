//! The one tap that makes a case of a correction.

use actix_web::web::Form;
use jiff::SignedDuration;
use serde::Deserialize;

use super::edit::{self, Saving};
use crate::{
    cases::{Correction, Scrubber},
    console::{
        Frame, PageResult,
        review::{exchange::turn_at, form::checked_text},
    },
    domain::{
        AttachmentKind, FlagReason, ReviewId, SavedCase,
        audit::{Event, Record},
        text::{fold_words, has_any_phrase},
    },
    shop::Shop,
    store::ReviewItem,
    web::CurrentShop,
};

/// After a longer silence, a message starts a new subject.
const MAX_GAP: SignedDuration = SignedDuration::from_mins(30);
/// A message of no more words than this, such as "size L", seldom stands alone.
const MAX_FOLLOW_UP_WORDS: usize = 4;
/// Folded words that point at something said earlier.
#[rustfmt::skip]
const BACK_REFERENCES: [&str; 18] = [
    "cai do", "cai nay", "cai kia", "mon do", "mon nay", "loai do", "loai nay", "mau do", "mau nay", "ly do",
    "the con", "vay con", "thi sao", "vay thi", "that one", "this one", "what about", "how about",
];

#[derive(Deserialize)]
pub struct CorrectionForm {
    pub question: String,
    pub answer: String,
    /// The review item that was corrected. Without it, or once its conversation is gone, the case is made of
    /// the two texts alone.
    pub reviewed: Option<ReviewId>,
}

pub(super) async fn save(shop: CurrentShop, page: Frame, form: Form<CorrectionForm>) -> PageResult {
    page.require_owner()?;
    save_correction(&shop, page, form.0, false).await
}

pub async fn save_correction(
    shop: &Shop,
    page: Frame,
    form: CorrectionForm,
    has_taught: bool,
) -> PageResult {
    let (question, answer) =
        (checked_text(&form.question, &page)?, checked_text(&form.answer, &page)?);
    let item = match &form.reviewed {
        Some(id) => shop.store.review_item(id).await?,
        None => None,
    };
    let mut correction = Correction {
        question: &question,
        answer: &answer,
        turns: Vec::new(),
        earlier_replies: String::new(),
        wrong_reply: "",
        was_passed_on: false,
    };
    let mut scrubber = Scrubber::load(&page.profile).await.keeping(&question).keeping(&answer);
    if let Some(item) = &item {
        add_conversation(&mut correction, item);
        scrubber = scrubber.knowing(item.conversation.name.as_deref(), &item.around);
    }
    let case = correction.to_case(&scrubber);
    edit::store_case(shop, page, case, Saving::New { has_taught }).await
}

/// Adds the corrected turn, and the earlier turns that are needed to understand it.
fn add_conversation<'a>(correction: &mut Correction<'a>, item: &'a ReviewItem) {
    let (mut asked, reply) = turn_at(&item.around, item.about.seq);
    correction.wrong_reply = reply.unwrap_or_default();
    correction.was_passed_on = matches!(
        item.about.event,
        Event::Handover { reason: FlagReason::StaffCalled | FlagReason::Promised, .. }
    );
    while let (Some(text), Some(first)) = (words_of(&asked), asked.first().copied()) {
        let earlier =
            reply_before(&item.around, first).filter(|(_, reply)| is_follow_up(&text, reply));
        correction.turns.insert(0, text);
        let Some((record, reply)) = earlier else { break };
        if correction.turns.len() == SavedCase::MAX_TURNS {
            break;
        }
        correction.earlier_replies += &format!("{reply}\n");
        asked = turn_at(&item.around, record.seq).0;
    }
}

/// A burst as one text. `None` if it has no words, or a photo or the like, which a case cannot keep.
fn words_of(messages: &[&Record]) -> Option<String> {
    let mut lines = Vec::new();
    for content in messages.iter().filter_map(|record| record.event.content()) {
        for attachment in &content.attachments {
            match attachment.kind {
                // The scrubber gives it a stand-in.
                AttachmentKind::Location => lines.push(attachment.map_link()?.to_owned()),
                _ if attachment.is_gesture() || attachment.heard.is_some() => {}
                _ => return None,
            }
        }
        lines.push(content.words().into_owned());
    }
    Some(lines.join("\n")).filter(|text| !text.trim().is_empty())
}

/// The bot's reply that this message follows closely, unless staff wrote in between.
fn reply_before<'a>(log: &'a [Record], message: &Record) -> Option<(&'a Record, &'a str)> {
    let mut before = log.iter().rev().filter(|record| record.seq < message.seq);
    let last =
        before.find(|it| matches!(it.event, Event::Reply { .. } | Event::StaffReply { .. }))?;
    let Event::Reply { text, .. } = &last.event else { return None };
    (message.time.duration_since(last.time) < MAX_GAP).then_some((last, text))
}

/// Whether a message needs the reply before it: it answers a question, is very short, or refers back.
fn is_follow_up(message: &str, reply: &str) -> bool {
    let words = fold_words(message);
    reply.contains('?') && !message.contains('?')
        || words.split(' ').count() <= MAX_FOLLOW_UP_WORDS
        || has_any_phrase(&words, &BACK_REFERENCES)
}
