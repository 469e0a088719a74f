//! What a lease holder is given to answer.

use jiff::{Timestamp, fmt::serde::timestamp::millisecond};
use serde::Deserialize;

use super::{
    book::StoredOrder,
    entry::{Logged, StoredDraft, links},
};
use crate::domain::{
    ChatOrders, ConversationNo, Language, Link, Mentions, Usd, WaitingMessage,
    audit::{Event, Record, Seq},
};

/// Messages to answer, and what is known of their conversation.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Turn {
    history: Vec<Logged>,
    waiting: Vec<Logged>,
    /// The events that the waiting messages reply to.
    quoted: Vec<Logged>,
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
    /// Replies that gave way to a newer message since the last reply.
    pub discarded: u32,
    /// Staff have lifted the lock on lookups since the last reply.
    pub lock_lifted: bool,
    /// Of the customer's last message that was clearly in one.
    pub language: Option<Language>,
    #[serde(deserialize_with = "links")]
    pub links: Vec<Link>,
    pub has_name: bool,
    pub settings_version: Option<String>,
    pub no: ConversationNo,
    /// The bot is paused, so only an answer to a summary may be acted on.
    pub is_with_staff: bool,
    draft: Option<StoredDraft>,
    /// The chat's open ones.
    orders: Vec<StoredOrder>,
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

    pub fn quoted(&self) -> Vec<Record> {
        readable(self.quoted.iter())
    }

    /// What a waiting message was found to mention when it was stored.
    pub fn mentions(&self, message: Seq) -> Option<Mentions> {
        let message = self.waiting.iter().find(|waiting| waiting.seq == message)?;
        serde_json::from_str(message.mentions.as_ref()?).ok()
    }

    /// The waiting messages in the order that they arrived, each with the time that it was sent.
    pub fn messages(&self) -> Vec<WaitingMessage> {
        let message = |logged: &Logged| {
            let Event::MessageIn(content) = logged.record()?.event else { return None };
            Some(WaitingMessage {
                seq: logged.seq,
                sent_at: Timestamp::from_millisecond(logged.sent_at).ok()?,
                content,
            })
        };
        self.waiting.iter().filter_map(message).collect()
    }

    /// An order that cannot be read is left out rather than break every turn.
    pub fn chat_orders(&self) -> ChatOrders {
        ChatOrders {
            draft: self.draft.as_ref().and_then(StoredDraft::read),
            open: self.orders.iter().filter_map(|order| order.read().ok()).collect(),
            requests: self.requests.iter().filter_map(Logged::request).collect(),
        }
    }

    pub fn last_said(&self) -> Option<Seq> {
        self.history.last().map(|logged| logged.seq)
    }

    pub fn open_order_count(&self) -> usize {
        self.orders.len()
    }

    pub fn reads(&self) -> Vec<Seq> {
        self.waiting.iter().map(|message| message.seq).collect()
    }
}

/// With no spare capacity, since a turn keeps its records while it waits for the model.
fn readable<'a>(logged: impl ExactSizeIterator<Item = &'a Logged>) -> Vec<Record> {
    let mut records = Vec::with_capacity(logged.len());
    records.extend(logged.filter_map(Logged::record));
    records
}
