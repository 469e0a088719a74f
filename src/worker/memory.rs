//! What one turn leaves for the next. It is stored, so a field is only ever added, with a default.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::notice::Notice;
use crate::{
    access::Proof,
    domain::{
        Mentions, Ticket,
        audit::{Event, Record, Seq},
    },
};

const HOUR: i64 = 3600;
const MOST_WITHHELD: usize = 40;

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
    /// The request confirmed last, whose button may be tapped again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirmed: Option<Ticket>,
}

impl Memory {
    pub fn read(stored: Option<&str>) -> Self {
        stored.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
    }

    pub fn write(&self) -> String {
        serde_json::to_string(self).expect("memory is plain data")
    }

    /// Adds to the proof what the customer has typed since the last turn, during a pause too.
    pub fn learn<'a>(&mut self, records: impl Iterator<Item = &'a Record>) {
        let unread = self.unread;
        for record in records.filter(|record| record.seq >= unread) {
            if let (Event::MessageIn(content), false) = (&record.event, self.is_withheld(record)) {
                self.proof.add(&Mentions::in_text(super::transcript::readable_text(content)));
                self.unread = self.unread.max(Seq(record.seq.0 + 1));
            }
        }
    }

    /// Counts an answer and the drafts `discarded` on the way to it, unless the hour has had `most`.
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
        self.told.retain(|notice, _| !matches!(notice, Notice::Sticker | Notice::Budget));
    }

    pub fn withhold(&mut self, messages: &[Seq]) {
        self.withheld.splice(..0, messages.iter().copied());
        self.withheld.truncate(MOST_WITHHELD);
    }

    pub fn is_withheld(&self, record: &Record) -> bool {
        self.withheld.contains(&record.seq)
    }
}
