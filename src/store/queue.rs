//! Leases, and the writes that a lease holder makes. Each write returns the holder's next step.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicU32, Ordering},
    },
    time::{Duration, Instant},
};

use jiff::{Timestamp, fmt::serde::timestamp::millisecond};
use serde::{Deserialize, Serialize};

use super::{
    Fetching, Store, StoreError, Turn,
    entry::{Entry, entries},
    script::{Script, retry_for},
};
use crate::{
    crypto,
    domain::{
        CustomerId, Part, PartId, Reason,
        audit::{Event, Seq},
        stored,
    },
};

/// How long a lease lasts without renewal.
pub const LEASE: Duration = Duration::from_secs(10);
/// A holder's write outlasts a restart of Redis, since giving up costs a model call or repeats a send.
const WRITE_TIMEOUT: Duration = Duration::from_secs(120);

/// The right to work on one conversation.
pub struct Lease {
    pub customer: CustomerId,
    /// A moment before the claim.
    pub claimed_at: Instant,
    token: String,
    writes: AtomicU32,
    /// A moment no later than the last claim or renewal.
    confirmed: Mutex<Instant>,
}

impl Lease {
    /// True after this process was frozen or cut off for so long that another may have taken over.
    pub fn may_have_lapsed(&self) -> bool {
        self.confirmed.lock().expect("no holder panics").elapsed() > LEASE.mul_f32(0.8)
    }
}

/// The token that a claim asks for leases with, and when it asked.
pub(super) struct ClaimToken {
    pub token: String,
    issued: Instant,
}

impl ClaimToken {
    pub fn new() -> Self {
        let token = format!("{:016x}", crypto::random_number());
        Self { token, issued: Instant::now() }
    }
}

pub struct Job {
    pub lease: Lease,
    pub step: Step,
}

pub struct Claimed {
    pub jobs: Vec<Job>,
    /// When the next conversation falls due; zero if some are due already.
    pub next_due: Option<Duration>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ClaimReply {
    #[serde(default)]
    jobs: Vec<ClaimedStep>,
    next_due_ms: Option<u64>,
}

#[derive(Deserialize)]
struct ClaimedStep {
    customer: CustomerId,
    step: Step,
}

impl Claimed {
    pub(super) fn new(reply: ClaimReply, claim_token: &ClaimToken) -> Self {
        let job = |ClaimedStep { customer, step }| Job {
            lease: Lease {
                customer,
                claimed_at: claim_token.issued,
                token: claim_token.token.clone(),
                writes: AtomicU32::new(0),
                confirmed: claim_token.issued.into(),
            },
            step,
        };
        Self {
            jobs: reply.jobs.into_iter().map(job).collect(),
            next_due: reply.next_due_ms.map(Duration::from_millis),
        }
    }
}

/// Without a step the lease has ended.
#[derive(Default)]
pub struct Next {
    pub step: Option<Step>,
    /// Work is left that falls due later.
    pub postponed: bool,
}

#[derive(Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Step {
    Fetch(Fetching),
    Answer(Box<Turn>),
    Send(Box<Sending>),
}

/// A part to send. It is marked as being sent until [`Store::sent`] says what became of it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sending {
    pub id: PartId,
    pub part: Part,
    /// Nothing else of this conversation waits for it.
    #[serde(default)]
    pub is_last: bool,
    #[serde(default)]
    pub failures: u32,
    /// It has waited so long that what it says may no longer hold.
    #[serde(default)]
    pub stale: bool,
    #[serde(default, with = "millisecond::optional")]
    pub last_heard: Option<Timestamp>,
    /// When the customer began to wait; only on a reply's first part.
    #[serde(default, with = "millisecond::optional")]
    pub asked_at: Option<Timestamp>,
}

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum SendOutcome {
    Delivered {
        message_id: Option<String>,
        /// Its echo is recognised by that id.
        echoes_id: bool,
        /// Its echo will look like staff's, and is recognised by this.
        unmarked: Option<UnmarkedMessage>,
    },
    /// No send was made; the part may be handed out again at once.
    Unsent,
    /// Not now, through no fault of the reply. It is kept for as long as that takes.
    Postponed {
        wait_ms: u64,
        holds_channel: bool,
        #[serde(with = "stored")]
        cause: Reason,
    },
    /// The platform failed. It gets a bounded number of tries.
    Refused {
        wait_ms: u64,
        #[serde(with = "stored")]
        cause: Reason,
    },
    Unknown {
        #[serde(with = "stored")]
        cause: Reason,
    },
    Failed {
        #[serde(with = "stored")]
        cause: Reason,
    },
    /// Its messages go back to the inbox.
    Stale,
    /// It asks for an amount that has changed since, and was not sent.
    NotDue,
}

/// A send or an echo, on a channel whose echoes carry no mark of ours.
#[derive(Serialize)]
pub struct UnmarkedMessage {
    pub id: Option<String>,
    pub text: String,
}

#[derive(Serialize)]
pub(super) struct ClaimArgs<'a> {
    lease: &'a str,
    claim: usize,
}

#[derive(Serialize)]
pub(super) struct RenewArgs<'a> {
    customer: &'a CustomerId,
    lease: &'a str,
}

#[derive(Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub(super) enum RenewReply {
    Held,
    LeaseLost,
}

/// A lease holder's write. `op` numbers it, so that one sent again after a time-out is made once.
#[derive(Serialize)]
pub(super) struct Leased<'a, T> {
    customer: &'a CustomerId,
    lease: &'a str,
    op: u32,
    #[serde(flatten)]
    write: T,
}

impl Lease {
    pub(super) fn numbered<T>(&self, write: T) -> Leased<'_, T> {
        let op = self.writes.fetch_add(1, Ordering::Relaxed) + 1;
        Leased { customer: &self.customer, lease: &self.token, op, write }
    }
}

#[derive(Serialize)]
pub(super) struct RecordArgs<'a> {
    reads: &'a [Seq],
    entries: Vec<Entry>,
    usd: f64,
}

#[derive(Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub(super) enum RecordReply {
    Wanted,
    Superseded,
    LeaseLost,
}

#[derive(Serialize)]
pub(super) struct SentArgs<'a> {
    id: &'a PartId,
    #[serde(flatten)]
    outcome: SendOutcome,
}

#[derive(Serialize)]
pub(super) struct ReleaseArgs {
    wait_ms: u64,
}

#[derive(Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub(super) enum NextReply {
    Proceed { step: Box<Step> },
    Finished,
    Postponed,
    LeaseLost,
}

impl From<NextReply> for Next {
    fn from(reply: NextReply) -> Self {
        match reply {
            NextReply::Proceed { step } => Self { step: Some(*step), postponed: false },
            NextReply::Postponed => Self { step: None, postponed: true },
            NextReply::Finished | NextReply::LeaseLost => Self::default(),
        }
    }
}

impl Store {
    /// Leases up to `count` conversations, those that have waited longest first.
    pub async fn claim(&self, count: usize) -> Result<Claimed, StoreError> {
        let claim_token = ClaimToken::new();
        Ok(Claimed::new(
            self.run(&ClaimArgs { lease: &claim_token.token, claim: count }).await?,
            &claim_token,
        ))
    }

    /// False once the lease has passed to another process or the customer was erased.
    pub async fn renew(&self, lease: &Lease) -> Result<bool, StoreError> {
        let args = RenewArgs { customer: &lease.customer, lease: &lease.token };
        let asked = Instant::now();
        let held = matches!(self.run(&args).await?, RenewReply::Held);
        if held {
            *lease.confirmed.lock().expect("no holder panics") = asked;
        }
        Ok(held)
    }

    /// Logs a turn's events so far. False if its answer is no longer wanted.
    pub async fn record(
        &self,
        lease: &Lease,
        reads: &[Seq],
        events: &[Event],
    ) -> Result<bool, StoreError> {
        let args = RecordArgs { reads, entries: entries(events), usd: cost(events) };
        Ok(matches!(self.write(lease.numbered(args)).await?, RecordReply::Wanted))
    }

    pub async fn sent(
        &self,
        lease: &Lease,
        part: &PartId,
        outcome: SendOutcome,
    ) -> Result<Next, StoreError> {
        self.write(lease.numbered(SentArgs { id: part, outcome })).await.map(Next::from)
    }

    /// Ends a lease early; its messages come up again after `wait`.
    pub async fn release(&self, lease: &Lease, wait: Duration) -> Result<(), StoreError> {
        self.write(lease.numbered(ReleaseArgs { wait_ms: wait.as_millis() as u64 })).await.map(drop)
    }

    pub(super) async fn write<S: Script>(&self, args: S) -> Result<S::Reply, StoreError> {
        retry_for(WRITE_TIMEOUT, || self.run(&args)).await
    }
}

pub(super) fn cost(events: &[Event]) -> f64 {
    events
        .iter()
        .map(|event| if let Event::ModelCall(call) = event { call.cost_usd.0 } else { 0.0 })
        .sum()
}
