//! Recording what a worker did for a comment.

use std::{sync::Mutex, time::Duration};

use serde::Serialize;

use super::CommentJob;
use crate::{
    domain::{
        CommentId, Content, CustomerId, FlagReason, Hiding, LeftBecause, Reason, audit::Event,
        stored,
    },
    store::{
        Store, StoreError,
        entry::{Entry, Name, entries},
        queue::cost,
    },
};

/// One turn of the model for a comment.
pub struct CommentTurn<'a> {
    job: &'a CommentJob,
    post_text: &'a str,
    /// The comment, as its conversation's log holds it.
    pub content: Content,
    usd_so_far: Mutex<f64>,
}

pub struct PrivateReply {
    pub text: String,
    /// It promises a person, who is called once it has arrived.
    pub calls_staff: bool,
    /// The public line follows it.
    pub is_published: bool,
}

/// When a task that failed is tried again.
pub struct Retry {
    pub wait: Duration,
    /// The other comments of its queue wait too.
    pub holds_queue: bool,
    /// The send had no clear outcome.
    pub may_have_arrived: bool,
}

#[derive(Serialize)]
pub(in crate::store) struct StepArgs<'a> {
    id: &'a CommentId,
    lease: &'a str,
    #[serde(flatten)]
    operation: Operation<'a>,
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
enum Operation<'a> {
    Record { comment: Entry, post_text: &'a str, entries: Vec<Entry>, usd: f64, usd_so_far: f64 },
    Answered { reply: Box<StoredReply<'a>> },
    Delivered { recipient: Option<&'a CustomerId>, message_id: Option<&'a str> },
    Postponed { wait_ms: u64, holds_queue: bool, may_have_arrived: bool, cause: String },
    Left { because: LeftBecause, cause: String },
    HidingEnded { hiding: Hiding, cause: Option<String> },
    HidingPostponed { wait_ms: u64, holds_queue: bool, cause: String },
}

/// A reply with all that its conversation is given once it arrives.
#[derive(Serialize)]
struct StoredReply<'a> {
    text: &'a str,
    entry: Entry,
    comment: Entry,
    call: Option<Entry>,
    name: Option<Name>,
    is_published: bool,
}

impl<'a> CommentTurn<'a> {
    pub fn new(job: &'a CommentJob, post_text: &'a str) -> Self {
        Self {
            job,
            post_text,
            content: job.comment.content(post_text),
            usd_so_far: Mutex::default(),
        }
    }

    fn entry(&self) -> Entry {
        Entry::from(&Event::Comment(self.content.clone()))
    }

    /// Gives the turn's cost with `usd` added.
    fn add_cost(&self, usd: f64) -> f64 {
        let mut so_far = self.usd_so_far.lock().expect("no holder panics");
        *so_far += usd;
        *so_far
    }
}

impl Store {
    /// Logs a turn's calls in the commenter's conversation, and counts their cost.
    /// False if the comment is no longer this worker's.
    pub async fn record_comment_turn(
        &self,
        turn: &CommentTurn<'_>,
        events: &[Event],
    ) -> Result<bool, StoreError> {
        let usd = cost(events);
        let operation = Operation::Record {
            comment: turn.entry(),
            post_text: turn.post_text,
            entries: entries(events),
            usd,
            usd_so_far: turn.add_cost(usd),
        };
        // Not sent again after a time-out, which could log and charge twice.
        Ok(self.run(&StepArgs::new(turn.job, operation)).await?.changed())
    }

    /// Stores the reply, so that a failed send never repeats a model call.
    pub async fn queue_private_reply(
        &self,
        turn: &CommentTurn<'_>,
        reply: &PrivateReply,
    ) -> Result<(), StoreError> {
        let call = reply.calls_staff.then(|| {
            let mut call = Entry::from(&Event::flag(FlagReason::StaffCalled));
            // Review shows questions from chats.
            call.for_review = false;
            call
        });
        let reply = Box::new(StoredReply {
            text: &reply.text,
            entry: Entry::from(&Event::Reply { text: reply.text.clone(), pictures: Vec::new() }),
            comment: turn.entry(),
            call,
            name: turn.job.comment.name.as_deref().map(Name::new),
            is_published: reply.is_published,
        });
        self.step(turn.job, Operation::Answered { reply }).await
    }

    /// Puts the comment and its reply in the history of `recipient`, or without one in the commenter's.
    pub async fn private_reply_arrived(
        &self,
        job: &CommentJob,
        recipient: Option<&CustomerId>,
        message_id: Option<&str>,
    ) -> Result<(), StoreError> {
        self.step(job, Operation::Delivered { recipient, message_id }).await
    }

    pub async fn postpone_comment(
        &self,
        job: &CommentJob,
        Retry { wait, holds_queue, may_have_arrived }: Retry,
        cause: &Reason,
    ) -> Result<(), StoreError> {
        let (wait_ms, cause) = (wait.as_millis() as u64, stored::write(cause));
        self.step(job, Operation::Postponed { wait_ms, holds_queue, may_have_arrived, cause }).await
    }

    /// Gives up on the reply, and lists the comment for staff.
    pub async fn leave_comment(
        &self,
        job: &CommentJob,
        because: LeftBecause,
        cause: &Reason,
    ) -> Result<(), StoreError> {
        self.step(job, Operation::Left { because, cause: stored::write(cause) }).await
    }

    /// With a `failure`, the comment is still public.
    pub async fn end_hiding(
        &self,
        job: &CommentJob,
        failure: Option<&Reason>,
    ) -> Result<(), StoreError> {
        let hiding = if failure.is_some() { Hiding::Failed } else { Hiding::Hidden };
        self.step(job, Operation::HidingEnded { hiding, cause: failure.map(stored::write) }).await
    }

    pub async fn postpone_hiding(
        &self,
        job: &CommentJob,
        Retry { wait, holds_queue, .. }: Retry,
        cause: &Reason,
    ) -> Result<(), StoreError> {
        let (wait_ms, cause) = (wait.as_millis() as u64, stored::write(cause));
        self.step(job, Operation::HidingPostponed { wait_ms, holds_queue, cause }).await
    }

    /// Writes an operation that ends the step. It is retried after a time-out, since a repeat changes nothing.
    async fn step(&self, job: &CommentJob, operation: Operation<'_>) -> Result<(), StoreError> {
        self.write(StepArgs::new(job, operation)).await.map(drop)
    }
}

impl<'a> StepArgs<'a> {
    fn new(job: &'a CommentJob, operation: Operation<'a>) -> Self {
        Self { id: &job.comment.id, lease: &job.lease, operation }
    }
}
