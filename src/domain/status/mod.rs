//! Reading an order's status from a shop's own words.
//!
//! The words must open with a known phrase, so "không hủy" and "phí vận chuyển" say nothing. Free text may follow,
//! unless it contradicts the phrase.

mod phrases;
mod wordings;

use strum::VariantArray;

use self::{
    phrases::{Word, phrase_at, words_of},
    wordings::{DOUBTS, HANDED_TO, Meaning, OPENERS, REASONS},
};
use super::{Stage, text::clean};

/// One of the fixed statuses that a shop's words are sorted into.
#[derive(Clone, Copy, Debug, PartialEq, VariantArray)]
pub enum Status {
    /// Said to be incomplete, and no more.
    Unfinished,
    /// Waiting for payment, stock, confirmation or the courier.
    NotShipped,
    BeingMade,
    Ready,
    /// A web shop's "fulfilled".
    PackedOrShipped,
    PartlyShipped,
    OutForDelivery,
    DeliveryFailed,
    AwaitingRedelivery,
    PartlyDelivered,
    Delivered,
    PartlyReturned,
    BeingReturned,
    Returned,
    Refunded,
    Cancelled,
}

impl Status {
    /// `None` if the words say nothing that is known, or leave it in doubt.
    pub fn of(words: &str) -> Option<Self> {
        meaning_of(words)?.status()
    }

    /// The status to tell in place of words that would mislead: a web shop's "fulfilled", or "completed" when it
    /// is said of the shop's fulfillment.
    pub fn in_place_of(words: &str, is_fulfillment: bool) -> Option<Self> {
        match meaning_of(words)? {
            Meaning::Jargon(status) => Some(status),
            Meaning::Completed if is_fulfillment => Some(Self::PackedOrShipped),
            Meaning::Is(Self::Unfinished) if is_fulfillment => Some(Self::NotShipped),
            _ => None,
        }
    }

    /// Whether the words end the order, or cannot be read and speak of cancelling.
    pub fn may_have_ended(words: &str) -> bool {
        match Self::of(words) {
            Some(status) => status.stage() == Stage::Cancelled,
            None => words_of(&clean(words)).iter().any(Word::is_about_cancelling),
        }
    }

    /// Whether a courier's words call the shipment off.
    pub fn is_waybill_cancelled(words: &str) -> bool {
        matches!(meaning_of(words), Some(Meaning::Is(Self::Cancelled) | Meaning::WaybillCancelled))
    }

    pub fn stage(self) -> Stage {
        match self {
            Self::Unfinished | Self::NotShipped | Self::BeingMade | Self::Ready => Stage::BeingMade,
            Self::PackedOrShipped
            | Self::PartlyShipped
            | Self::OutForDelivery
            | Self::DeliveryFailed
            | Self::AwaitingRedelivery
            | Self::PartlyDelivered => Stage::OutForDelivery,
            Self::Delivered | Self::PartlyReturned => Stage::Delivered,
            Self::BeingReturned | Self::Returned | Self::Refunded | Self::Cancelled => {
                Stage::Cancelled
            }
        }
    }

    /// In our own words, which hold nothing of the order's.
    pub fn words(self) -> &'static str {
        match self {
            Self::Unfinished => "not completed yet",
            Self::NotShipped => "not shipped yet",
            Self::BeingMade => "being made",
            Self::Ready => "ready",
            Self::PackedOrShipped => "packed or on its way, not known to have arrived",
            Self::PartlyShipped => "partly packed or on its way",
            Self::OutForDelivery => "out for delivery",
            Self::DeliveryFailed => "delivery failed",
            Self::AwaitingRedelivery => "delivery failed, to be tried again",
            Self::PartlyDelivered => "partly delivered",
            Self::Delivered => "delivered",
            Self::PartlyReturned => "partly returned",
            Self::BeingReturned => "being returned",
            Self::Returned => "returned",
            Self::Refunded => "refunded",
            Self::Cancelled => "cancelled",
        }
    }

    /// Whether the words after this status name another stage, or cast doubt on it.
    fn is_contradicted_by(self, mut rest: &[Word]) -> bool {
        let mut in_own_clause = true;
        while let Some(word) = rest.first().filter(|word| !word.is_any(REASONS)) {
            in_own_clause &= !word.starts_clause;
            // Within a clause, one word may well be a name or a street: "chị Huy", "Chợ Mới".
            let phrase = phrase_at(rest)
                .filter(|(_, after)| word.starts_clause || rest.len() - after.len() > 1);
            rest = match phrase {
                Some((meaning, after)) if self.agrees_with(meaning) => after,
                Some(_) => return true,
                None if self.is_doubted_by(word, in_own_clause, rest.len() == 1) => return true,
                None => &rest[1..],
            };
        }
        false
    }

    /// A cancellation also agrees with its reasons: "Đã hủy, hết hàng".
    fn agrees_with(self, later: Meaning) -> bool {
        match later.status() {
            Some(Self::Unfinished | Self::NotShipped | Self::DeliveryFailed)
                if self == Self::Cancelled =>
            {
                true
            }
            Some(other) => other.stage() == self.stage(),
            None => later == Meaning::Aside,
        }
    }

    fn is_doubted_by(self, word: &Word, in_own_clause: bool, is_last: bool) -> bool {
        match self {
            // "Khách hủy ko lấy" gives a reason, and "Đã hủy chưa" asks.
            Self::Cancelled => is_last && word.is_any(DOUBTS),
            Self::Delivered => word.is_any(DOUBTS) || word.is_any(HANDED_TO),
            // "Đang pha, không đường" is a note on the drink.
            _ => in_own_clause && word.is_any(DOUBTS),
        }
    }
}

/// What the opening phrase means, unless the rest contradicts it.
fn meaning_of(words: &str) -> Option<Meaning> {
    let text = clean(words);
    if let Some(&own) = Status::VARIANTS.iter().find(|status| status.words() == text) {
        return Some(Meaning::Is(own));
    }
    if text.contains(['?', '%']) {
        return None;
    }
    let words = words_of(&text);
    let openers = words.iter().take_while(|word| word.is_any(OPENERS)).count();
    let (meaning, rest) = (0..=openers).find_map(|start| phrase_at(&words[start..]))?;
    meaning.status().is_none_or(|status| !status.is_contradicted_by(rest)).then_some(meaning)
}
