//! Finding conversations, for staff.

use std::collections::BTreeMap;

use jiff::{Timestamp, civil::Date, fmt::serde::timestamp::millisecond};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use strum::VariantArray;

use super::{
    Store, StoreError,
    entry::{Logged, Name, StoredDraft, links},
};
use crate::domain::{
    BookedOrder, Channel, ConversationNo, ConversationState, CustomerId, Draft, FlagReason,
    Language, Link, OrderChange, Request,
    audit::{Event, Record, Seq},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Conversation {
    pub no: ConversationNo,
    pub customer: CustomerId,
    pub name: Option<String>,
    /// The language of the customer's last message whose language was clear.
    pub language: Option<Language>,
    #[serde(default)]
    flags: BTreeMap<FlagReason, IgnoredAny>,
    #[serde(default, with = "millisecond::optional")]
    pub flagged_since: Option<Timestamp>,
    /// `None` once a pause has ended.
    #[serde(default, with = "millisecond::optional")]
    pub paused_until: Option<Timestamp>,
    #[serde(default)]
    pub blocked: bool,
    /// Order lookups are refused, for too many guesses.
    pub locked: bool,
    #[serde(default, deserialize_with = "links")]
    pub links: Vec<Link>,
    /// When the customer last wrote, which opens the reply window.
    #[serde(default, with = "millisecond::optional")]
    pub last_heard: Option<Timestamp>,
    /// The oldest event that is kept, and the one to come.
    pub first: Seq,
    pub next: Seq,
    /// Replies in the outbox.
    pub unsent: usize,
    last: Option<Logged>,
    asked: Option<Logged>,
    call: Option<Logged>,
    #[serde(default)]
    requests: Vec<Logged>,
    draft: Option<StoredDraft>,
}

impl Conversation {
    pub fn flags(&self) -> impl Iterator<Item = FlagReason> {
        self.flags.keys().copied()
    }

    /// The customer's last message, if the transcript still has one.
    pub fn last_message(&self) -> Option<Record> {
        self.asked.as_ref()?.record()
    }

    /// The last message, whoever wrote it.
    pub fn last(&self) -> Option<Record> {
        self.last.as_ref()?.record()
    }

    /// Confirmed requests that wait for a decision, oldest first.
    pub fn requests(&self) -> impl Iterator<Item = (Seq, Request)> {
        self.requests.iter().filter_map(Logged::request)
    }

    /// The changes to orders that wait for staff.
    pub fn waiting_changes(&self) -> impl Iterator<Item = OrderChange> {
        self.requests().filter_map(|(_, request)| match request {
            Request::Change(asked) => Some(asked),
            _ => None,
        })
    }

    /// The waiting request that stands for a placed order.
    pub fn request_for(&self, order: &BookedOrder) -> Option<Seq> {
        order.request_among(self.no, self.requests.iter().map(|request| request.seq))
    }

    /// The chat's draft, for 24 hours after its summary.
    pub fn draft(&self) -> Option<Draft> {
        self.draft.as_ref()?.read()
    }

    /// Why the model called staff, while that flag stands.
    pub fn staff_note(&self) -> Option<String> {
        match self.call.as_ref()?.record()?.event {
            Event::Handover { note, .. } => note,
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct ConversationFilter {
    pub channel: Option<Channel>,
    pub state: Option<ConversationState>,
    /// A day, on the shop's clock, on which the customer or staff wrote.
    pub day: Option<Date>,
    /// An earlier page's `next`.
    pub before: Option<u64>,
}

pub struct ConversationPage {
    pub conversations: Vec<Conversation>,
    /// The scan is bounded, so even a short page may have one.
    pub next: Option<u64>,
}

#[derive(Serialize)]
pub(super) struct ListArgs<'a> {
    channels: &'a [Channel],
    state: Option<ConversationState>,
    day: Option<Date>,
    /// A score, as text because Lua would round it.
    before: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum LookUpArgs<'a> {
    These { customers: &'a [CustomerId], numbers: &'a [ConversationNo] },
    LongestFlagged { from: usize, count: usize },
}

#[derive(Serialize)]
pub(super) struct NameArgs<'a> {
    customer: &'a CustomerId,
    name: Name,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Found {
    #[serde(default)]
    conversations: Vec<Conversation>,
    next: Option<String>,
}

impl Store {
    pub async fn conversation(
        &self,
        no: ConversationNo,
    ) -> Result<Option<Conversation>, StoreError> {
        Ok(self.look_up(LookUpArgs::These { customers: &[], numbers: &[no] }).await?.pop())
    }

    pub async fn conversations_of(
        &self,
        customers: &[CustomerId],
    ) -> Result<Vec<Conversation>, StoreError> {
        self.look_up(LookUpArgs::These { customers, numbers: &[] }).await
    }

    /// The conversation of the order's own chat. `None` if it has no chat, or that is no longer stored.
    pub async fn conversation_of(
        &self,
        order: &BookedOrder,
    ) -> Result<Option<Conversation>, StoreError> {
        Ok(self.conversations_of(order.chat.as_slice()).await?.pop())
    }

    /// The flagged conversations, longest waiting first. [`Store::backlog`] counts them.
    pub async fn flagged(
        &self,
        from: usize,
        count: usize,
    ) -> Result<Vec<Conversation>, StoreError> {
        self.look_up(LookUpArgs::LongestFlagged { from, count }).await
    }

    /// A page of the conversations that match the filter, newest first.
    pub async fn conversations(
        &self,
        filter: &ConversationFilter,
    ) -> Result<ConversationPage, StoreError> {
        let args = ListArgs {
            channels: filter.channel.as_ref().map_or(Channel::VARIANTS, std::slice::from_ref),
            state: filter.state,
            day: filter.day,
            before: filter.before.map(|position| position.to_string()),
        };
        let Found { conversations, next } = self.run(&args).await?;
        Ok(ConversationPage {
            conversations,
            next: next.and_then(|position| position.parse().ok()),
        })
    }

    pub async fn set_name(&self, customer: &CustomerId, name: &str) -> Result<(), StoreError> {
        self.run(&NameArgs { customer, name: Name::new(name) }).await.map(drop)
    }

    pub(super) async fn look_up(
        &self,
        args: LookUpArgs<'_>,
    ) -> Result<Vec<Conversation>, StoreError> {
        Ok(self.run(&args).await?.conversations)
    }
}
