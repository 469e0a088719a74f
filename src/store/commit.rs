//! The writes that end a turn.

use serde::Serialize;

use super::{
    Lease, Next, Store, StoreError,
    entry::{Entry, entries},
    order_update::UpdateArgs,
    queue::cost,
};
use crate::domain::{
    Language, OrderUpdate, Part, Request, Ticket, Usd,
    audit::{Event, Seq},
};

/// How a turn ended.
#[derive(Default)]
pub struct Commit {
    pub reads: Vec<Seq>,
    /// What happened; logged even if the reply is discarded.
    pub events: Vec<Event>,
    /// What comes with the reply, such as the hand-over that it promises.
    pub effects: Vec<Event>,
    pub reply: Option<Reply>,
    /// The seq of the chat's draft, if the reply says that it is dropped.
    pub drops_draft: Option<Seq>,
    /// Made with the reply, which is discarded if one of them is out of date.
    pub order_updates: Vec<OrderUpdate>,
    pub memory: String,
    /// Discard the reply if the customer has written again, and has cost less than this today.
    pub yields_below: Option<Usd>,
    pub saw_overflow: bool,
    /// How many open orders the chat had when the turn began.
    pub open_orders_seen: usize,
    /// The turn began after staff had lifted a lock on guessing.
    pub saw_lock_lifted: bool,
    /// Of the customer's last message that was clearly in one.
    pub language: Option<Language>,
    /// The model could not be asked, so the apology holds nothing to review.
    pub is_outage: bool,
}

pub struct Reply {
    pub text: String,
    pub pictures: Vec<String>,
    pub parts: Vec<Part>,
    /// Written afresh if it cannot go out for long.
    pub perishable: bool,
    /// What its summary asks the customer to confirm. That becomes the chat's draft.
    pub summary: Option<(Request, Ticket)>,
}

/// How a turn ended in which the customer answered a summary.
pub struct Settlement {
    /// The messages that made up the answer.
    pub reads: Vec<Seq>,
    /// A tap counts whatever else is waiting. A typed answer does not.
    pub is_tap: bool,
    /// Of the staff settings that its stock was checked against.
    pub settings_version: Option<String>,
    /// The end of the transcript as the turn read it.
    pub last_said: Option<Seq>,
    pub update: OrderUpdate,
    pub reply: Reply,
}

#[derive(Serialize)]
pub(super) struct CommitArgs {
    reads: Vec<Seq>,
    entries: Vec<Entry>,
    usd: f64,
    effects: Vec<Entry>,
    reply: Option<ReplyArgs>,
    drops_draft: Option<Seq>,
    order_updates: Vec<UpdateArgs>,
    memory: String,
    yields_below_usd: Option<Usd>,
    saw_overflow: bool,
    open_orders_seen: usize,
    saw_lock_lifted: bool,
    language: Option<Language>,
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum SettleArgs {
    Settle {
        reads: Vec<Seq>,
        is_tap: bool,
        settings_version: Option<String>,
        last_said: Option<Seq>,
        update: Box<UpdateArgs>,
        reply: Box<ReplyArgs>,
    },
    Pass {
        reads: Vec<Seq>,
    },
}

#[derive(Serialize)]
pub(super) struct ReplyArgs {
    entry: Entry,
    parts: Vec<Part>,
    perishable: bool,
    summary: Option<SummaryArgs>,
}

#[derive(Serialize)]
struct SummaryArgs {
    entry: Entry,
    ticket: Ticket,
}

impl From<Reply> for ReplyArgs {
    fn from(Reply { text, pictures, parts, perishable, summary }: Reply) -> Self {
        let summary = summary.map(|(request, ticket)| SummaryArgs {
            entry: Entry::from(&Event::RequestMade { request }),
            ticket,
        });
        Self { entry: Entry::from(&Event::Reply { text, pictures }), parts, perishable, summary }
    }
}

impl Store {
    /// If an order, the draft, the stock or the waiting messages have changed, it writes nothing and gives the turn again.
    pub async fn settle(&self, lease: &Lease, settlement: Settlement) -> Result<Next, StoreError> {
        let Settlement { reads, is_tap, settings_version, last_said, update, reply } = settlement;
        let (update, reply) = (Box::new(update.into()), Box::new(reply.into()));
        let args = SettleArgs::Settle { reads, is_tap, settings_version, last_said, update, reply };
        self.write(lease.numbered(args)).await.map(Next::from)
    }

    /// Leaves messages to staff, in a pause, that turned out not to answer a summary.
    pub async fn pass_to_staff(&self, lease: &Lease, reads: Vec<Seq>) -> Result<Next, StoreError> {
        self.write(lease.numbered(SettleArgs::Pass { reads })).await.map(Next::from)
    }

    pub async fn commit(&self, lease: &Lease, commit: Commit) -> Result<Next, StoreError> {
        let mut effects = entries(&commit.effects);
        effects.iter_mut().for_each(|effect| effect.for_review &= !commit.is_outage);
        let args = CommitArgs {
            reads: commit.reads,
            entries: entries(&commit.events),
            usd: cost(&commit.events),
            effects,
            reply: commit.reply.map(Into::into),
            drops_draft: commit.drops_draft,
            order_updates: commit.order_updates.into_iter().map(Into::into).collect(),
            memory: commit.memory,
            yields_below_usd: commit.yields_below,
            saw_overflow: commit.saw_overflow,
            open_orders_seen: commit.open_orders_seen,
            saw_lock_lifted: commit.saw_lock_lifted,
            language: commit.language,
        };
        self.write(lease.numbered(args)).await.map(Next::from)
    }
}
