//! Works through the comments' queues. They have their own permits, so no chat ever waits for a comment.
//!
//! A reply takes up to three steps, each claimed by itself: answer, send and publish. The claim is
//! where the pause, the caps and the budget are checked.

mod answer;
mod hide;
mod intake;
mod send;

use std::{
    panic::AssertUnwindSafe,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::FutureExt;
use strum::VariantArray;
use tokio::{
    sync::{Notify, Semaphore},
    time::timeout,
};

use super::{SWEEP, Worker};
use crate::{
    alerts::{Attempt, Cause},
    channel::{CommentError, Comments, Failure},
    domain::{Channel, Fault, Reason, Usd},
    store::{CommentClaim, CommentJob, CommentLane, CommentQueue, CommentTask, StoreError},
};

/// The most tasks that each queue runs at once.
/// They are few, so that a live video leaves the model's and Meta's rate limits to the chats.
const MAX_AT_ONCE: usize = 4;
/// The part of the daily budget that comments may spend.
const BUDGET_SHARE: f64 = 0.5;

/// Wakes each queue's dispatcher when it may have work.
#[derive(Default)]
pub(super) struct Wakeups {
    replies: Notify,
    hiding: Notify,
}

impl Worker {
    /// Call this after making a comment due, so that it does not wait for the next sweep.
    pub fn wake_for_comments(&self) {
        self.comment_wakeups.replies.notify_one();
        self.comment_wakeups.hiding.notify_one();
    }

    /// Takes tasks from both queues until the worker stops.
    pub(super) async fn dispatch_comments(self: &Arc<Self>) {
        let Wakeups { replies, hiding } = &self.comment_wakeups;
        tokio::join!(
            self.dispatch_queue(replies, || self.reply_queue()),
            self.dispatch_queue(hiding, || CommentQueue::Hiding)
        );
    }

    async fn dispatch_queue(self: &Arc<Self>, wakeup: &Notify, queue: impl Fn() -> CommentQueue) {
        let permits = Arc::new(Semaphore::new(MAX_AT_ONCE));
        let mut may_hold_comments = true;
        while let Some(Ok(permit)) =
            self.stopping.run_until_cancelled(permits.clone().acquire_owned()).await
        {
            let mut wait = SWEEP;
            // A shop with comments off stops asking Redis once the queue has drained.
            if may_hold_comments || self.shop.profile.load().comments.is_on() {
                let asked_at = Instant::now();
                let claim = self.shop.store.claim_comment(&queue()).await;
                may_hold_comments = !matches!(claim, Ok(CommentClaim::Empty));
                match claim {
                    Ok(CommentClaim::Job(job)) => {
                        let worker = self.clone();
                        self.jobs.spawn(async move {
                            worker.work_on_comment(&job, asked_at).await;
                            drop(permit);
                        });
                        continue;
                    }
                    Ok(CommentClaim::Wait { ms }) => wait = wait.min(Duration::from_millis(ms)),
                    Ok(CommentClaim::Empty) => {}
                    // The chats' dispatcher reports a Redis that is away.
                    Err(StoreError::Redis(error)) if error.is_io_error() => {}
                    Err(error) => tracing::warn!("cannot fetch a comment: {error}"),
                }
            }
            self.stopping.run_until_cancelled(timeout(wait, wakeup.notified())).await;
        }
    }

    fn reply_queue(&self) -> CommentQueue {
        let limit =
            |channel| Some(self.shop.channels.get(channel)?.comments()?.api.replies_per_hour);
        let lane = |&channel| CommentLane { channel, replies_per_hour: limit(channel) };
        let mut lanes: Vec<_> = Channel::VARIANTS.iter().map(lane).collect();
        // So that a flood on one channel does not keep another's comments waiting.
        fastrand::shuffle(&mut lanes);
        let daily_usd = self.shop.daily_budget();
        CommentQueue::Replies {
            is_on: self.shop.profile.load().comments.reply,
            lanes,
            daily_usd,
            share_usd: Usd(daily_usd.0 * BUDGET_SHARE),
        }
    }

    /// A task that fails here comes up again when its lease lapses.
    async fn work_on_comment(&self, job: &CommentJob, claimed_after: Instant) {
        let adapter = self.shop.channels.get(job.comment.id.channel);
        let Some(comments) = adapter.as_ref().and_then(|adapter| adapter.comments()) else {
            return;
        };
        match AssertUnwindSafe(self.do_task(job, &comments, claimed_after)).catch_unwind().await {
            Ok(Ok(())) => self.wake_for_comments(),
            Ok(Err(error)) => tracing::error!("a comment is left for its lease to lapse: {error}"),
            Err(_panic) => self.shop.metrics.failure("panic"),
        }
    }

    async fn do_task(
        &self,
        job: &CommentJob,
        comments: &Comments<'_>,
        claimed_after: Instant,
    ) -> Result<(), StoreError> {
        if matches!(job.task, CommentTask::Send { .. } | CommentTask::Publish) {
            self.shop.store.wait_for_replica(claimed_after).await?;
        }
        match &job.task {
            CommentTask::Answer { post_text } => {
                Box::pin(self.answer_comment(job, comments, post_text.clone())).await
            }
            CommentTask::Send { text, may_have_arrived } => {
                self.send_private_reply(job, comments, text, *may_have_arrived).await
            }
            CommentTask::Publish => self.publish_line(job, comments).await,
            CommentTask::Hide => self.hide_comment(job, comments).await,
        }
    }

    /// Notes what a failed call says of `fault`. A restriction stops all work on comments.
    async fn note_comment_error(
        &self,
        fault: Fault,
        error: &CommentError,
    ) -> Result<(), StoreError> {
        self.shop.metrics.failure("comment");
        match error {
            CommentError::Restricted(cause) => {
                self.shop.store.stop_comments().await?;
                let cause = Reason::CommentsStopped { cause: cause.clone().into() };
                self.shop.faults.raise(Fault::Comments, &cause).await;
            }
            CommentError::Other(error) => match error.kind {
                Failure::Credentials => self.shop.faults.raise(fault, &error.cause).await,
                Failure::Retry | Failure::Wait(_) | Failure::Unknown => {
                    let attempt = Attempt::Failed(Cause::plain(&error.cause));
                    self.shop.faults.note(fault, attempt).await;
                }
                Failure::Final | Failure::OutsideWindow | Failure::TokenRefreshed => {}
            },
            CommentError::NoMoreReplies(_) => {}
        }
        Ok(())
    }
}
