//! What one turn leaves for the next. It is stored, so a field is only ever added, with a default.

use std::collections::BTreeMap;

use futures_util::FutureExt;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tokio::task::yield_now;

use crate::{
    access::Proof,
    domain::{
        Answer, Content, Mentions, Phone,
        audit::{Event, Record, Seq},
    },
    sentences::Notice,
    store::Turn,
};

const HOUR: i64 = 3600;
const MAX_WITHHELD: usize = 40;
/// A longer message goes to staff instead of the model.
const MAX_MESSAGE_CHARS: usize = 4000;

/// Times are Unix seconds. `unsend.lua` names the fields that hold nothing of a message, and drops the rest.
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
    /// A phone that was heard in a voice note and read back. It joins the proof if the next message is a yes.
    #[serde(skip_serializing_if = "Option::is_none")]
    heard_phone: Option<Phone>,
    /// Messages with attachments whose turn found the model down. The next turn shows it their photos.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unseen: Vec<Seq>,
    /// Where the history that the model is shown starts, once a long one has been cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history_from: Option<Seq>,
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
        let mut mentioned = Vec::from_iter(self.confirmed_phone(history, waiting));
        mentioned.iter().for_each(|confirmed| self.proof.add(confirmed));
        for record in waiting {
            mentioned.extend(self.learn_from(turn, record, unread).await);
        }
        let heard =
            waiting.iter().filter_map(|record| self.readable(record)).flat_map(Content::heard);
        self.heard_phone = heard.flat_map(|words| Mentions::in_text(words).phones).last();
        self.heard_phone.take_if(|phone| self.proof.phones().contains(phone));
        Mentions::merge(&mentioned)
    }

    /// The phone to read back to the customer, after [`Self::learn`].
    pub fn heard_phone(&self) -> Option<&Phone> {
        self.heard_phone.as_ref()
    }

    /// The phone that was read back, if that is the last thing said and the customer answers it with a yes.
    fn confirmed_phone(&mut self, history: &[Record], waiting: &[Record]) -> Option<Mentions> {
        let phone = self.heard_phone.take()?;
        let Event::Reply { text, .. } = &history.last()?.event else { return None };
        let answer = Answer::in_text(&self.readable(waiting.first()?)?.words());
        let is_confirmed = answer == Some(Answer::Yes) && text.contains(phone.as_str());
        is_confirmed.then(|| Mentions { phones: vec![phone], ..Mentions::default() })
    }

    /// `None` unless it is a customer's message that the model may read.
    pub fn readable<'a>(&self, record: &'a Record) -> Option<&'a Content> {
        let Event::MessageIn(content) = &record.event else { return None };
        Some(content).filter(|content| !self.is_withheld(record) && !is_too_long(content))
    }

    /// `None` unless the message is readable.
    async fn learn_from(&mut self, turn: &Turn, record: &Record, unread: Seq) -> Option<Mentions> {
        let content = self.readable(record)?;
        let mentions = match turn.mentions(record.seq) {
            // A spoken number counts. A spoken phone may be misheard, and is read back first.
            _ if content.heard().next().is_some() => Mentions {
                phones: Mentions::in_text(&content.text).phones,
                ..Mentions::in_text(&content.words())
            },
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

    /// After a real answer, some notices are worth saying again.
    pub fn answered(&mut self) {
        self.unseen.clear();
        self.told.retain(|notice, _| {
            !matches!(notice, Notice::Sticker | Notice::Budget | Notice::NoModel)
        });
    }

    pub fn note_unseen(&mut self, messages: &[Record]) {
        let has_attachment =
            |record: &&Record| record.event.content().is_some_and(|it| !it.attachments.is_empty());
        self.unseen.splice(..0, messages.iter().filter(has_attachment).map(|record| record.seq));
        self.unseen.truncate(MAX_WITHHELD);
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
    content.words().chars().nth(MAX_MESSAGE_CHARS).is_some()
}
