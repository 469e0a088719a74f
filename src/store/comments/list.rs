//! The comments that are listed for staff.

use redis::AsyncCommands;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::stored_comment;
use crate::{
    domain::{Channel, Comment, CommentId, ConversationNo, Hiding, LeftBecause, Reason, stored},
    store::{Store, StoreError, script::shared::KEY_COMMENTS},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommentList {
    #[serde(default)]
    pub items: Vec<ListedComment>,
    /// How many the bot has yet to answer.
    pub waiting: u64,
    /// How many are listed that hold no phone.
    pub without_phone: u64,
    /// When the newest of those was listed, in milliseconds.
    pub newest: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListedComment {
    #[serde(deserialize_with = "stored_comment")]
    pub comment: Comment,
    /// Changes when the comment is edited.
    pub version: String,
    /// Empty if the post's words are not known.
    #[serde(default)]
    pub post_text: String,
    pub has_phone: bool,
    pub hiding: Option<Hiding>,
    #[serde(default, with = "stored::optional")]
    pub hide_cause: Option<Reason>,
    pub left: Option<LeftBecause>,
    #[serde(default, with = "stored::optional")]
    pub cause: Option<Reason>,
    #[serde(default)]
    pub is_answered: bool,
    /// The bot is still working on it.
    pub is_waiting: bool,
    pub conversation: Option<ConversationNo>,
}

/// What staff do with the list.
#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub enum CommentAction {
    /// Takes the comment off, unless it has been edited since this [`ListedComment::version`].
    Done { id: CommentId, version: String },
    /// Gives the comment back to the bot.
    Retry { id: CommentId },
    /// Takes off all that hold no phone and were listed `up_to` a [`CommentList::newest`].
    Clear { up_to: u64 },
}

#[derive(Serialize)]
pub(in crate::store) struct ListArgs {
    from: usize,
    count: usize,
    channels: &'static [Channel],
}

impl Store {
    pub async fn listed_comment_count(&self) -> Result<u64, StoreError> {
        Ok(self.redis.clone().zcard(self.key_of(KEY_COMMENTS, "listed")).await?)
    }

    /// Those with a phone come first, then the newest. `count` must not be 0.
    pub async fn listed_comments(
        &self,
        from: usize,
        count: usize,
    ) -> Result<CommentList, StoreError> {
        self.run(&ListArgs { from, count, channels: Channel::VARIANTS }).await
    }

    /// False if there was nothing to do, as when someone else came first.
    pub async fn act_on_comments(&self, action: &CommentAction) -> Result<bool, StoreError> {
        let changed = self.run(action).await?.changed();
        // Each run clears one batch.
        while matches!(action, CommentAction::Clear { .. }) && self.run(action).await?.changed() {}
        Ok(changed)
    }
}
