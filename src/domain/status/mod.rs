//! Reading an order's status from a shop's own words.
//!
//! The words must open with a known phrase, so "không hủy" and "phí vận chuyển" say nothing. Free text may follow,
//! unless it contradicts the phrase.

mod phrases;
mod wordings;

use strum::VariantArray;

use self::{
    phrases::{Word, phrase_at, words_of},
    wordings::{DOUBTS, Meaning, OPENERS, REASONS},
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
        let text = clean(words);
        if let Some(&own) = Self::VARIANTS.iter().find(|status| status.words() == text) {
            return Some(own);
        }
        if text.contains(['?', '%']) {
            return None;
        }
        let words = words_of(&text);
        let openers = words.iter().take_while(|word| word.is_any(OPENERS)).count();
        match (0..=openers).find_map(|start| phrase_at(&words[start..]))? {
            (Meaning::Is(status), rest) if !status.is_contradicted_by(rest) => Some(status),
            _ => None,
        }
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

    /// Whether the words after this status name another stage, or cast doubt on it within its own clause.
    fn is_contradicted_by(self, mut rest: &[Word]) -> bool {
        let mut in_own_clause = true;
        while let Some(word) = rest.first().filter(|word| !word.is_any(REASONS)) {
            in_own_clause &= !word.starts_clause;
            // Within a clause, one word may well be a name or a street: "chị Huy", "Chợ Mới".
            let phrase = phrase_at(rest)
                .filter(|(_, after)| word.starts_clause || rest.len() - after.len() > 1);
            rest = match phrase {
                Some((Meaning::Is(other), after)) if other.stage() == self.stage() => after,
                Some((Meaning::Aside, after)) => after,
                Some(_) => return true,
                None if in_own_clause && word.is_any(DOUBTS) => return true,
                None => &rest[1..],
            };
        }
        false
    }
}
