//! Comments: a queue of their own, and a list for staff. `lua/lib/comments.lua` describes their keys.

pub(super) mod inbox;
pub(super) mod list;
pub(super) mod queue;
pub(super) mod steps;

use std::time::Duration;

use redis::AsyncCommands;
use serde::{Deserialize, Deserializer, de::Error};

pub use self::{
    inbox::{CommentPlan, ReplyPlan},
    list::{CommentAction, CommentList, ListedComment},
    queue::{CommentClaim, CommentJob, CommentLane, CommentQueue, CommentTask},
    steps::{CommentTurn, PrivateReply, Retry},
};
use super::{Store, StoreError, script::shared::KEY_COMMENTS};
use crate::domain::{Comment, ObjectId};

/// Longer than any one step, which is at most a read of the post and a turn of the model. It is never renewed.
pub(super) const COMMENT_LEASE: Duration = Duration::from_secs(45);
/// Beyond this many waiting and listed comments, the oldest go.
pub(super) const MAX_KEPT_COMMENTS: usize = 10_000;
/// How long nothing is done about comments after Meta has restricted the Page.
pub const COMMENTS_STOP: Duration = Duration::from_secs(24 * 3600);

impl Store {
    /// Keeps a post's words for the comments that follow. They are empty for a post that cannot be read.
    pub async fn keep_post(
        &self,
        post: &ObjectId,
        text: &str,
        lifetime: Duration,
    ) -> Result<(), StoreError> {
        let key = self.key_of(KEY_COMMENTS, format_args!("post:{post}"));
        Ok(self.redis.clone().set_ex(key, text, lifetime.as_secs()).await?)
    }

    /// Leaves all comments to staff for [`COMMENTS_STOP`].
    pub async fn stop_comments(&self) -> Result<(), StoreError> {
        Ok(self.redis.clone().set_ex(self.stopped_key(), 1, COMMENTS_STOP.as_secs()).await?)
    }

    pub async fn resume_comments(&self) -> Result<(), StoreError> {
        Ok(self.redis.clone().del(self.stopped_key()).await?)
    }

    pub async fn are_comments_stopped(&self) -> Result<bool, StoreError> {
        Ok(self.redis.clone().exists(self.stopped_key()).await?)
    }

    fn stopped_key(&self) -> String {
        self.key_of(KEY_COMMENTS, "stopped")
    }
}

/// A comment is kept as JSON text, which the scripts never read.
fn stored_comment<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Comment, D::Error> {
    serde_json::from_str(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}
