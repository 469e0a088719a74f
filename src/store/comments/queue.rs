//! Taking the next piece of work on comments.

use serde::{Deserialize, Serialize};

use super::stored_comment;
use crate::{
    crypto::random_token,
    domain::{Channel, Comment, Usd},
    store::{Store, StoreError},
};

/// Hiding has a queue of its own, so that a phone is not left in public behind a backlog of replies.
#[derive(Serialize)]
#[serde(tag = "queue", rename_all = "snake_case")]
pub enum CommentQueue {
    Replies {
        /// Whether the owner still wants replies.
        is_on: bool,
        /// In the order that they are served.
        lanes: Vec<CommentLane>,
        daily_usd: Usd,
        /// The part of that which comments may spend.
        share_usd: Usd,
    },
    Hiding,
}

/// One channel's replies.
#[derive(Serialize)]
pub struct CommentLane {
    pub channel: Channel,
    /// `None` if the channel is not connected. What still waits on it is then left to staff.
    pub replies_per_hour: Option<u32>,
}

#[derive(Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum CommentClaim {
    Job(Box<CommentJob>),
    /// Comments wait, and none can be taken for this long.
    Wait {
        ms: u64,
    },
    Empty,
}

#[derive(Deserialize)]
pub struct CommentJob {
    #[serde(deserialize_with = "stored_comment")]
    pub comment: Comment,
    pub task: CommentTask,
    /// How often this task has been begun, this time included.
    pub tries: u32,
    #[serde(skip)]
    pub(super) lease: String,
}

#[derive(Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum CommentTask {
    Answer {
        /// `None` unless the post was read lately.
        post_text: Option<String>,
    },
    Send {
        text: String,
        /// An earlier send had no clear outcome.
        may_have_arrived: bool,
    },
    /// Post the public line. It is handed out once, whatever comes of it.
    Publish,
    Hide,
}

#[derive(Serialize)]
pub(in crate::store) struct ClaimArgs<'a> {
    lease: &'a str,
    #[serde(flatten)]
    queue: &'a CommentQueue,
}

impl Store {
    /// Leases one task. On the way, it lists for staff the comments that the bot may not answer.
    pub async fn claim_comment(&self, queue: &CommentQueue) -> Result<CommentClaim, StoreError> {
        let lease = random_token();
        let mut claim = self.run(&ClaimArgs { lease: &lease, queue }).await?;
        if let CommentClaim::Job(job) = &mut claim {
            job.lease = lease;
        }
        Ok(claim)
    }
}
