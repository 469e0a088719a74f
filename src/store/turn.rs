//! What a lease holder is given to answer.

use jiff::{Timestamp, fmt::serde::timestamp::millisecond};
use serde::Deserialize;

use super::entry::{Logged, links};
use crate::domain::{
    Content, Language, Link, Mentions, Offer, Request, Usd,
    audit::{Event, Record, Seq},
};

/// Messages to answer, and what is known of their conversation.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Turn {
    history: Vec<Logged>,
    waiting: Vec<Logged>,
    /// What the last commit left for this turn.
    pub memory: Option<String>,
    /// Earlier tries at these messages that ended without a commit.
    pub tries: u32,
    /// Whether the customer has been told, since staff last wrote, that an AI is answering.
    pub introduced: bool,
    /// More messages came than may wait; the rest are only in the log.
    pub overflowed: bool,
    #[serde(with = "millisecond::optional")]
    pub last_heard: Option<Timestamp>,
    pub spent_today: Usd,
    /// Today, on this customer alone.
    pub spent_on_customer: Usd,
    /// Drafts that gave way to a newer message since the last reply.
    pub discarded: u32,
    /// Staff have lifted the lock on lookups since the last reply.
    pub lock_lifted: bool,
    /// Of the customer's last message that was clearly in one.
    pub language: Option<Language>,
    #[serde(deserialize_with = "links")]
    pub links: Vec<Link>,
    pub has_name: bool,
    pub settings_version: Option<String>,
    pub offer: Option<Offer>,
    /// An offer expired since the last turn.
    pub offer_lapsed: bool,
    requests: Vec<Logged>,
}

impl Turn {
    /// Oldest first. An entry that cannot be read is left out rather than break every later turn.
    pub fn history(&self) -> Vec<Record> {
        readable(self.history.iter())
    }

    /// In the order that the customer sent them, which a platform's retries can upset.
    pub fn waiting(&self) -> Vec<Record> {
        let mut waiting: Vec<_> = self.waiting.iter().collect();
        waiting.sort_by_key(|message| message.sent_at);
        readable(waiting.into_iter())
    }

    /// What a waiting message was found to mention when it was stored.
    pub fn mentions(&self, message: Seq) -> Option<Mentions> {
        let message = self.waiting.iter().find(|waiting| waiting.seq == message)?;
        serde_json::from_str(message.mentions.as_ref()?).ok()
    }

    /// The message that was stored first, and when it was sent.
    pub fn first_message(&self) -> Option<(Content, Timestamp)> {
        let first = self.waiting.first()?;
        let Event::MessageIn(content) = first.record()?.event else { return None };
        Some((content, Timestamp::from_millisecond(first.sent_at).ok()?))
    }

    /// Confirmed requests that wait for staff, oldest first.
    pub fn undecided(&self) -> Vec<(Seq, Request)> {
        self.requests
            .iter()
            .filter_map(Logged::request)
            .map(|(record, request)| (record.seq, request))
            .collect()
    }

    pub fn reads(&self) -> Vec<Seq> {
        self.waiting.iter().map(|message| message.seq).collect()
    }
}

fn readable<'a>(logged: impl Iterator<Item = &'a Logged>) -> Vec<Record> {
    logged.filter_map(Logged::record).collect()
}
