//! An owner's trial chat with the bot. It is kept apart from conversations, so nothing that lists, delivers or
//! alerts can find it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use redis::AsyncCommands;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Reply, Store, StoreError, Turn,
    entry::{self, Entry, entries},
    queue::cost,
    script::{json_text, shared::KEY_TRIAL},
};
use crate::{
    crypto::random_token,
    domain::{
        Button, Dong, Language, StaffName, Ticket,
        audit::{Event, Record, Seq},
    },
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Trial {
    /// Events as a conversation's log holds them. An event's seq is its index.
    log: Vec<String>,
    /// What a yes would have done, by the seq of the reply to it.
    pub effects: BTreeMap<Seq, TrialEffect>,
    /// The buttons of the last reply.
    pub buttons: Vec<Button>,
    pub memory: Option<String>,
    pub language: Option<Language>,
    /// The nonce of the form that sent the last message.
    pub nonce: String,
    draft: Option<TrialDraft>,
    /// Changes with every save. Empty before the first.
    #[serde(skip)]
    revision: String,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TrialEffect {
    /// An order of this total would wait for staff.
    Placed(Dong),
    /// An order of this total would be accepted automatically.
    Accepted(Dong),
    /// A change to an order would wait for staff.
    Requested,
}

#[derive(Serialize, Deserialize)]
struct TrialDraft {
    made: Seq,
    ticket: Ticket,
    /// The seq of its summary.
    reply: Seq,
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum TrialArgs<'a> {
    Save { owner: String, was: &'a str, revision: &'a str, chat: String },
    Audit { entries: Vec<Entry>, usd: f64 },
}

impl Trial {
    pub fn records(&self) -> Vec<Record> {
        let record = |(stored, seq): (&String, u64)| entry::record(None, Seq(seq), stored).ok();
        self.log.iter().zip(0..).filter_map(record).collect()
    }

    pub fn append(&mut self, event: &Event) -> Seq {
        self.log.push(json_text(&(Timestamp::now().as_millisecond(), event)));
        Seq(self.log.len() as u64 - 1)
    }

    /// Adds the bot's reply. If it ends in a summary, that becomes the draft.
    pub fn append_reply(&mut self, Reply { text, pictures, mut parts, summary, .. }: Reply) -> Seq {
        let summary =
            summary.map(|(request, ticket)| (self.append(&Event::RequestMade { request }), ticket));
        let reply = self.append(&Event::Reply { text, pictures });
        if let Some((made, ticket)) = summary {
            self.draft = Some(TrialDraft { made, ticket, reply });
        }
        self.buttons = parts.pop().map(|last| last.buttons).unwrap_or_default();
        reply
    }

    pub fn close_draft(&mut self) {
        self.draft = None;
    }

    /// The turn that answers the last message, in the shape that `answer_step` in `queue.lua` gives a worker.
    pub fn turn(&self, settings_version: Option<&str>) -> Result<Turn, StoreError> {
        let records = self.records();
        let sent_at = |seq| {
            let record = records.iter().find(|record| record.seq == seq);
            record.map_or(0, |record| record.time.as_millisecond())
        };
        let logged = |seq: Seq| json!({ "seq": seq, "stored": self.log.get(seq.0 as usize), "sent_at": sent_at(seq) });
        let is_reply = |record: &Record| matches!(record.event, Event::Reply { .. });
        let said = records.iter().filter(|record| record.event.text().is_some());
        let mut history: Vec<_> = said.map(|record| record.seq).collect();
        let waiting = history.pop();
        let draft = self.draft.as_ref().map(|&TrialDraft { made, ticket, reply }| {
            let eclipsed = history.last() != Some(&reply);
            json!({ "made": logged(made), "ticket": ticket, "shown_at": sent_at(reply), "eclipsed": eclipsed })
        });
        Ok(serde_json::from_value(json!({
            "history": Vec::from_iter(history.into_iter().map(logged)),
            "waiting": Vec::from_iter(waiting.map(logged)),
            "draft": draft,
            "memory": self.memory,
            "language": self.language,
            "introduced": records.iter().any(is_reply),
            "settings_version": settings_version,
        }))?)
    }
}

impl Store {
    /// The owner's trial chat, which is empty a day after its last message.
    pub async fn trial(&self, owner: &StaffName) -> Result<Trial, StoreError> {
        let key = self.key_of(KEY_TRIAL, owner.key());
        let (revision, chat): (Option<String>, Option<String>) =
            self.redis.clone().hmget(key, &["revision", "chat"]).await?;
        // One that another build wrote in another shape starts afresh.
        let trial = chat.and_then(|chat| serde_json::from_str(&chat).ok()).unwrap_or_default();
        Ok(Trial { revision: revision.unwrap_or_default(), ..trial })
    }

    /// Stores the chat. False if it has been changed or cleared since it was read.
    pub async fn save_trial(
        &self,
        owner: &StaffName,
        trial: &mut Trial,
    ) -> Result<bool, StoreError> {
        let was = std::mem::replace(&mut trial.revision, random_token());
        let (owner, chat) = (owner.key(), json_text(trial));
        let args = TrialArgs::Save { owner, was: &was, revision: &trial.revision, chat };
        Ok(self.run(&args).await?.changed())
    }

    pub async fn clear_trial(&self, owner: &StaffName) -> Result<(), StoreError> {
        Ok(self.redis.clone().del(self.key_of(KEY_TRIAL, owner.key())).await?)
    }

    /// Logs events for the whole shop, and counts their model calls against the day's budget.
    pub async fn audit_trial(&self, events: &[Event]) -> Result<(), StoreError> {
        self.run(&TrialArgs::Audit { entries: entries(events), usd: cost(events) }).await.map(drop)
    }
}
