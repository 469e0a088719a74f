//! Leases, and the writes that a lease holder makes. Each write returns the holder's next step.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicU32, Ordering},
    },
    time::{Duration, Instant},
};

use jiff::{Timestamp, fmt::serde::timestamp::millisecond};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{
    Store, StoreError,
    entry::{Entry, Logged, entries, links},
    script::{Lua, retry_for, script},
};
use crate::{
    crypto,
    domain::{
        Content, CustomerId, Link, Mentions, Part, PartId, Request, Ticket, Usd,
        audit::{Event, Record, Seq},
    },
};

static CLAIM: Lua = script!("claim", flags "allow-oom", uses "conversation", "outbox", "queue");
static RENEW: Lua = script!("renew", flags "allow-oom", uses "conversation", "outbox", "queue");
static RECORD: Lua = script!("record", flags "allow-oom", uses "conversation", "outbox", "queue");
static COMMIT: Lua = script!("commit", flags "allow-oom", uses "conversation", "outbox", "queue");
static SENT: Lua = script!("sent", flags "allow-oom", uses "conversation", "outbox", "queue");
static RELEASE: Lua = script!("release", flags "allow-oom", uses "conversation", "outbox", "queue");

/// How long a lease lasts without renewal, as in `lua/lib/queue.lua`.
pub const LEASE: Duration = Duration::from_secs(10);
/// A holder's write outlasts a restart of Redis, since giving up costs a model call or repeats a send.
const WRITE_TIMEOUT: Duration = Duration::from_secs(120);

/// The right to work on one conversation.
pub struct Lease {
    pub customer: CustomerId,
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

/// What a claim is made with.
pub(super) struct Bid {
    pub token: String,
    issued: Instant,
}

impl Bid {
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
    pub(super) fn new(reply: ClaimReply, bid: &Bid) -> Self {
        let job = |ClaimedStep { customer, step }| Job {
            lease: Lease {
                customer,
                token: bid.token.clone(),
                writes: AtomicU32::new(0),
                confirmed: bid.issued.into(),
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
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Next {
    pub step: Option<Step>,
    /// Work is left that falls due later.
    pub postponed: bool,
}

#[derive(Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Step {
    Answer(Turn),
    Send(Sending),
}

/// Messages to answer, and what is known of their conversation.
#[derive(Default, Deserialize)]
#[serde(default)]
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
    #[serde(deserialize_with = "links")]
    pub links: Vec<Link>,
    pub has_name: bool,
    pub desk_version: Option<String>,
    pub offer: Option<Offer>,
    /// An offer expired since the last turn.
    pub offer_lapsed: bool,
    requests: Vec<Logged>,
}

/// A request whose summary has reached the customer, and that they may still confirm.
#[derive(Clone, Copy, Deserialize)]
pub struct Offer {
    pub seq: Seq,
    pub ticket: Ticket,
    #[serde(with = "millisecond::required")]
    pub shown_at: Timestamp,
    #[serde(default)]
    pub is_order: bool,
    /// Other news has been sent since it was last mentioned.
    #[serde(default)]
    pub eclipsed: bool,
}

pub enum OfferChange {
    /// Replaces any earlier one.
    Make(Ticket, Box<Request>),
    Confirm {
        request: Seq,
        replaces: Option<Seq>,
    },
    /// The offer, or a confirmed request that is still undecided.
    Withdraw(Seq),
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

/// A part to send. It is marked as being sent until [`Store::sent`] says what became of it.
#[derive(Deserialize)]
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
    },
    /// No send was made; the part may be handed out again at once.
    Unsent,
    /// Not now, through no fault of the reply. It is kept for as long as that takes.
    Postponed {
        wait_ms: u64,
        holds_channel: bool,
        cause: String,
    },
    /// The platform failed. It gets a bounded number of tries.
    Refused {
        wait_ms: u64,
        cause: String,
    },
    Unknown {
        cause: String,
    },
    Failed {
        cause: String,
    },
    /// Its messages go back to the inbox.
    Stale,
}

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

#[derive(Deserialize)]
struct Wanted {
    #[serde(default)]
    wanted: bool,
}

impl Store {
    /// Leases up to `count` conversations, those that have waited longest first.
    pub async fn claim(&self, count: usize) -> Result<Claimed, StoreError> {
        let bid = Bid::new();
        Ok(Claimed::new(
            self.run(&CLAIM, &json!({ "lease": bid.token, "claim": count })).await?,
            &bid,
        ))
    }

    /// False once the lease has passed to another process or the customer was erased.
    pub async fn renew(&self, lease: &Lease) -> Result<bool, StoreError> {
        let args = json!({ "customer": lease.customer, "lease": lease.token });
        let asked = Instant::now();
        let held = self.run::<Wanted>(&RENEW, &args).await?.wanted;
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
        let args = json!({ "reads": reads, "entries": entries(events), "usd": cost(events) });
        Ok(self.write::<Wanted>(&RECORD, lease, args).await?.wanted)
    }

    pub async fn commit(&self, lease: &Lease, commit: Commit) -> Result<Next, StoreError> {
        let reply = commit.reply.map(|Reply { text, pictures, parts, perishable }| {
            json!({ "entry": Entry::from(&Event::Reply { text, pictures }), "parts": parts, "perishable": perishable })
        });
        let withdrawal = |request| json!({ "request": request, "entry": Entry::from(&Event::RequestWithdrawn { request }) });
        let offer = commit.offer.map(|change| match change {
            OfferChange::Make(ticket, request) => {
                let is_order = matches!(*request, Request::Order(_));
                let entry = Entry::from(&Event::RequestMade { request: *request });
                json!({ "made": { "ticket": ticket, "is_order": is_order, "entry": entry } })
            }
            OfferChange::Confirm { request, replaces } => {
                let entry = Entry::from(&Event::RequestConfirmed { request });
                json!({ "confirmed": { "request": request, "entry": entry }, "withdrawn": replaces.map(withdrawal) })
            }
            OfferChange::Withdraw(request) => json!({ "withdrawn": withdrawal(request) }),
        });
        let mut effects = entries(&commit.effects);
        effects.iter_mut().for_each(|effect| effect.for_review &= !commit.is_outage);
        let args = json!({
            "offer": offer,
            "reads": commit.reads,
            "entries": entries(&commit.events),
            "usd": cost(&commit.events),
            "effects": effects,
            "reply": reply,
            "memory": commit.memory,
            "yields_below_usd": commit.yields_below,
            "saw_overflow": commit.saw_overflow,
            "saw_lock_lifted": commit.saw_lock_lifted,
        });
        self.write(&COMMIT, lease, args).await
    }

    pub async fn sent(
        &self,
        lease: &Lease,
        part: &PartId,
        outcome: SendOutcome,
    ) -> Result<Next, StoreError> {
        let mut args = json!(outcome);
        args["id"] = json!(part);
        self.write(&SENT, lease, args).await
    }

    /// Ends a lease early; its messages come up again after `wait`.
    pub async fn release(&self, lease: &Lease, wait: Duration) -> Result<(), StoreError> {
        self.write::<Next>(&RELEASE, lease, json!({ "wait_ms": wait.as_millis() as u64 }))
            .await
            .map(drop)
    }

    async fn write<T: DeserializeOwned>(
        &self,
        script: &Lua,
        lease: &Lease,
        mut args: Value,
    ) -> Result<T, StoreError> {
        args["customer"] = json!(lease.customer);
        args["lease"] = json!(lease.token);
        args["op"] = json!(lease.writes.fetch_add(1, Ordering::Relaxed) + 1);
        retry_for(WRITE_TIMEOUT, || self.run(script, &args)).await
    }
}

fn cost(events: &[Event]) -> f64 {
    events
        .iter()
        .map(|event| if let Event::ModelCall(call) = event { call.cost_usd.0 } else { 0.0 })
        .sum()
}
