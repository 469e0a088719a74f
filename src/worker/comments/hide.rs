//! Hiding a comment that holds a phone.

use super::send::retry_after;
use crate::{
    channel::{CommentError, Comments, Failure},
    domain::Fault,
    store::{CommentJob, StoreError},
    worker::Worker,
};

impl Worker {
    /// Hiding twice does no harm, so a passing failure is tried again.
    pub(super) async fn hide_comment(
        &self,
        job: &CommentJob,
        comments: &Comments<'_>,
    ) -> Result<(), StoreError> {
        let store = &self.shop.store;
        let Err(error) = comments.hide(&job.comment.id).await else {
            self.shop.faults.clear(Fault::CommentModeration).await;
            return store.end_hiding(job, None).await;
        };
        self.note_comment_error(Fault::CommentModeration, &error).await?;
        match &error {
            // The phone is public meanwhile, so staff hear of a missing permission at once.
            CommentError::Other(error)
                if error.kind != Failure::Credentials
                    && let Some(retry) = retry_after(error, job) =>
            {
                store.postpone_hiding(job, retry, &error.cause).await
            }
            _ => store.end_hiding(job, Some(error.cause())).await,
        }
    }
}
