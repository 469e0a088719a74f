//! The write that ends a turn.

use serde::Serialize;

use super::{
    Lease, Next, Store, StoreError,
    entry::{Entry, entries},
    queue::cost,
};
use crate::domain::{
    Language, OfferChange, Part, Request, Ticket, Usd,
    audit::{Event, Seq},
};

/// How a turn ended.
#[derive(Default)]
pub struct Commit {
    pub reads: Vec<Seq>,
    /// What happened; logged even if the draft is discarded.
    pub events: Vec<Event>,
    /// What comes with the reply, such as the hand-over that it promises.
    pub effects: Vec<Event>,
    pub reply: Option<Reply>,
    pub offer: Option<OfferChange>,
    pub memory: String,
    /// Discard the draft if the customer has written again, and has cost less than this today.
    pub yields_below: Option<Usd>,
    pub saw_overflow: bool,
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
}

#[derive(Serialize)]
pub(super) struct CommitArgs {
    reads: Vec<Seq>,
    entries: Vec<Entry>,
    usd: f64,
    effects: Vec<Entry>,
    reply: Option<Draft>,
    offer: OfferOperation,
    memory: String,
    yields_below_usd: Option<Usd>,
    saw_overflow: bool,
    saw_lock_lifted: bool,
    language: Option<Language>,
}

#[derive(Serialize)]
struct Draft {
    entry: Entry,
    parts: Vec<Part>,
    perishable: bool,
}

/// An [`OfferChange`] as `commit.lua` reads it.
#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
enum OfferOperation {
    Keep,
    Make { ticket: Ticket, is_order: bool, entry: Entry },
    Confirm { request: Seq, entry: Entry, withdrawn: Option<Withdrawal> },
    Withdraw { withdrawn: Withdrawal },
}

#[derive(Serialize)]
struct Withdrawal {
    request: Seq,
    entry: Entry,
}

impl From<OfferChange> for OfferOperation {
    fn from(change: OfferChange) -> Self {
        let withdrawal = |request| Withdrawal {
            request,
            entry: Entry::from(&Event::RequestWithdrawn { request }),
        };
        match change {
            OfferChange::Make(ticket, request) => Self::Make {
                ticket,
                is_order: matches!(*request, Request::Order(_)),
                entry: Entry::from(&Event::RequestMade { request: *request }),
            },
            OfferChange::Confirm { request, replaces } => Self::Confirm {
                request,
                entry: Entry::from(&Event::RequestConfirmed { request }),
                withdrawn: replaces.map(withdrawal),
            },
            OfferChange::Withdraw(request) => Self::Withdraw { withdrawn: withdrawal(request) },
        }
    }
}

impl Store {
    pub async fn commit(&self, lease: &Lease, commit: Commit) -> Result<Next, StoreError> {
        let reply = commit.reply.map(|Reply { text, pictures, parts, perishable }| Draft {
            entry: Entry::from(&Event::Reply { text, pictures }),
            parts,
            perishable,
        });
        let mut effects = entries(&commit.effects);
        effects.iter_mut().for_each(|effect| effect.for_review &= !commit.is_outage);
        let args = CommitArgs {
            reads: commit.reads,
            entries: entries(&commit.events),
            usd: cost(&commit.events),
            effects,
            reply,
            offer: commit.offer.map_or(OfferOperation::Keep, Into::into),
            memory: commit.memory,
            yields_below_usd: commit.yields_below,
            saw_overflow: commit.saw_overflow,
            saw_lock_lifted: commit.saw_lock_lifted,
            language: commit.language,
        };
        self.write(lease.numbered(args)).await.map(Next::from)
    }
}
