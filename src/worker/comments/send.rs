//! Sending a comment's private reply, and posting the public line.

use std::time::Duration;

use crate::{
    channel::{CommentError, Comments, Failure, SendError},
    domain::{Fault, LeftBecause},
    http::backoff,
    store::{CommentJob, Retry, StoreError},
    worker::Worker,
};

const MAX_BACKOFF: Duration = Duration::from_secs(60);
/// How long a queue waits after a throttle that names no wait, or for a token that only the owner can mend.
const HOLD: Duration = Duration::from_secs(60);
const RECONNECT_WAIT: Duration = Duration::from_secs(5);
/// Time for the echo to say that a send with no clear outcome has arrived.
const ECHO_WAIT: Duration = Duration::from_secs(5);

impl Worker {
    /// Trying again is safe, since Meta refuses a second private reply to a comment.
    pub(super) async fn send_private_reply(
        &self,
        job: &CommentJob,
        comments: &Comments<'_>,
        text: &str,
        may_have_arrived: bool,
    ) -> Result<(), StoreError> {
        let store = &self.shop.store;
        let error = match comments.reply_in_private(&job.comment.id, text).await {
            Ok(receipt) => {
                let (recipient, message_id) =
                    (receipt.recipient.as_ref(), receipt.message_id.as_deref());
                store.private_reply_arrived(job, recipient, message_id).await?;
                tracing::info!(channel = %job.comment.id.channel, "answered a comment");
                return self.note_reply_worked().await;
            }
            // The comment's one private reply was our earlier send.
            Err(CommentError::NoMoreReplies(_)) if may_have_arrived => {
                return store.private_reply_arrived(job, None, None).await;
            }
            Err(error) => error,
        };
        self.note_comment_error(Fault::Comments, &error).await?;
        match &error {
            CommentError::Other(error) if let Some(retry) = retry_after(error, job) => {
                store.postpone_comment(job, retry, &error.cause).await
            }
            CommentError::Restricted(cause) => {
                store.leave_comment(job, LeftBecause::Restricted, cause).await
            }
            _ => store.leave_comment(job, LeftBecause::Undelivered, error.cause()).await,
        }
    }

    /// Makes one attempt and never another, since Meta would post the line twice.
    pub(super) async fn publish_line(
        &self,
        job: &CommentJob,
        comments: &Comments<'_>,
    ) -> Result<(), StoreError> {
        let profile = self.shop.profile.load_full();
        let Some(line) = profile.comments.public_reply() else { return Ok(()) };
        match comments.reply_in_public(&job.comment.id, line).await {
            Ok(()) => self.shop.faults.clear(Fault::CommentModeration).await,
            Err(error) => {
                tracing::warn!("a comment goes without its public line: {}", error.cause());
                self.note_comment_error(Fault::CommentModeration, &error).await?;
            }
        }
        Ok(())
    }

    /// Clears the fault of comments, unless they are stopped.
    /// A reply that was under way when Meta restricted the Page does not show that this is over.
    async fn note_reply_worked(&self) -> Result<(), StoreError> {
        let shop = &self.shop;
        if shop.faults.is_in_doubt(Fault::Comments) && !shop.store.are_comments_stopped().await? {
            shop.faults.clear(Fault::Comments).await;
        }
        Ok(())
    }
}

/// When to make a failed call again. `None` if that cannot help.
pub(super) fn retry_after(error: &SendError, job: &CommentJob) -> Option<Retry> {
    let backoff = backoff(job.tries - 1, MAX_BACKOFF);
    let (wait, holds_queue) = match error.kind {
        Failure::Wait(Some(wait)) => (wait, true),
        Failure::Wait(None) if error.is_limit => (HOLD, true),
        Failure::Wait(None) => (RECONNECT_WAIT, true),
        Failure::Credentials => (HOLD, true),
        Failure::Retry | Failure::TokenRefreshed => (backoff, false),
        Failure::Unknown => (ECHO_WAIT, false),
        Failure::Final | Failure::OutsideWindow => return None,
    };
    Some(Retry { wait, holds_queue, may_have_arrived: error.kind == Failure::Unknown })
}
