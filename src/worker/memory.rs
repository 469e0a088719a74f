//! What one turn leaves for the next. It is stored, so a field is only ever added, with a default.

use std::collections::BTreeMap;

use futures_util::FutureExt;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tokio::task::yield_now;

use crate::{
    access::Proof,
    domain::{
        Content, Mentions,
        audit::{Event, Record, Seq},
    },
    sentences::Notice,
    store::Turn,
};

const HOUR: i64 = 3600;
const MAX_WITHHELD: usize = 40;
/// A longer message goes to staff instead of the model.
const MAX_MESSAGE_CHARS: usize = 4000;

/// Times are Unix seconds.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    #[serde(flatten)]
    pub proof: Proof,
    /// Messages before this one are in the proof.
    unread: Seq,
    /// When the current hour of answers began, and how many it has had.
    hour: (i64, u32),
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    told: BTreeMap<Notice, i64>,
    /// Messages that broke a turn or were refused, and would do the same to every later one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    withheld: Vec<Seq>,
}

impl Memory {
    pub fn read(stored: Option<&str>) -> Self {
        stored.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
    }

    pub fn write(&self) -> String {
        serde_json::to_string(self).expect("memory is plain data")
    }

    /// Adds to the proof what the customer has typed since the last turn, during a pause too.
    /// Gives what the waiting messages mention.
    pub async fn learn(&mut self, turn: &Turn, history: &[Record], waiting: &[Record]) -> Mentions {
        let unread = self.unread;
        for record in history.iter().filter(|record| record.seq >= unread) {
            self.learn_from(turn, record, unread).await;
        }
        let mut mentioned = Vec::new();
        for record in waiting {
            mentioned.extend(self.learn_from(turn, record, unread).await);
        }
        Mentions::merge(&mentioned)
    }

    /// `None` unless it is a customer's message that the model may read.
    async fn learn_from(&mut self, turn: &Turn, record: &Record, unread: Seq) -> Option<Mentions> {
        let Event::MessageIn(content) = &record.event else { return None };
        if self.is_withheld(record) || is_too_long(content) {
            return None;
        }
        let mentions = match turn.mentions(record.seq) {
            Some(mentions) => mentions,
            // Staff answered it, and may have answered many long ones.
            None => yield_now().map(|()| Mentions::in_text(&content.text)).await,
        };
        if record.seq >= unread {
            self.proof.add(&mentions);
            self.unread = self.unread.max(Seq(record.seq.0 + 1));
        }
        Some(mentions)
    }

    /// Counts an answer and the replies `discarded` on the way to it, unless the hour has had `most`.
    pub fn take_answer(&mut self, most: u32, discarded: u32) -> bool {
        let now = Timestamp::now().as_second();
        if now - self.hour.0 >= HOUR {
            self.hour = (now, 0);
        }
        let allowed = self.hour.1 < most;
        self.hour.1 += u32::from(allowed) + discarded;
        allowed
    }

    /// Notes that the customer is being told, unless they were lately.
    pub fn tell(&mut self, notice: Notice) -> bool {
        let now = Timestamp::now().as_second();
        self.told.retain(|notice, at| now - *at < notice.quiet_for().as_secs());
        let is_news = !self.told.contains_key(&notice);
        self.told.entry(notice).or_insert(now);
        is_news
    }

    /// After a real answer, these are worth saying again.
    pub fn answered(&mut self) {
        self.told.retain(|notice, _| {
            !matches!(notice, Notice::Sticker | Notice::Budget | Notice::NoModel)
        });
    }

    pub fn withhold(&mut self, messages: &[Seq]) {
        self.withheld.splice(..0, messages.iter().copied());
        self.withheld.truncate(MAX_WITHHELD);
    }

    pub fn is_withheld(&self, record: &Record) -> bool {
        self.withheld.contains(&record.seq)
    }
}

pub fn is_too_long(content: &Content) -> bool {
    content.text.chars().nth(MAX_MESSAGE_CHARS).is_some()
}
