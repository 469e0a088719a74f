//! Public comments under the shop's posts, in no platform's format.

mod substance;

use std::{fmt, str::FromStr};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::substance::Substance;
use super::{Attachment, AttachmentKind, Channel, Content, CustomerId};

const MAX_ID_BYTES: usize = 100;

/// What a webhook says of one comment.
#[derive(Clone, Debug, PartialEq)]
pub enum CommentEvent {
    Added(Comment),
    /// With its new text.
    Edited(Comment),
    Removed(CommentId),
}

/// It is stored, so a field is only ever added, with a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    pub id: CommentId,
    pub post: ObjectId,
    /// `None` if the platform does not say who wrote it.
    pub author: Option<CustomerId>,
    pub name: Option<String>,
    pub text: String,
    pub substance: Substance,
    pub sent_at: Timestamp,
    /// A page on the platform where staff can answer.
    pub link: Option<String>,
    /// It belongs to a broadcast, and can be neither hidden nor answered in public.
    pub is_fleeting: bool,
}

/// Written `messenger:<id>`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct CommentId {
    pub channel: Channel,
    pub id: ObjectId,
}

/// A platform's id for a post or a comment. It is safe in a URL's path and in a Redis key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ObjectId(String);

#[derive(Debug, thiserror::Error)]
#[error("the id of a post or comment is made of digits and underscores")]
pub struct BadObjectId;

/// Why the bot left a comment to staff.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LeftBecause {
    /// It is a picture without words.
    Picture,
    /// The owner turned replies off while it waited.
    TurnedOff,
    ShopPaused,
    /// Staff have the commenter's chat.
    WithStaff,
    /// The commenter has written in the chat since, or has a summary to confirm there.
    InChat,
    /// The commenter has had a reply under this post today, or several in all.
    Repeat,
    /// The hour's replies are used up.
    RateLimit,
    /// Comments have had their share of the day's budget.
    Budget,
    /// Meta has restricted the Page.
    Restricted,
    WaitedTooLong,
    /// The model gave no reply.
    NoAnswer,
    Undelivered,
}

/// What has come of hiding a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hiding {
    Waiting,
    Hidden,
    /// The comment is still public.
    Failed,
}

impl Comment {
    /// The conversation that it is logged in until a reply shows whose it is.
    pub fn chat(&self) -> CustomerId {
        let CommentId { channel, id } = &self.id;
        let stand_in = || CustomerId::new(*channel, &format!("comment-{id}"));
        self.author.clone().unwrap_or_else(|| stand_in().expect("an object's id is plain"))
    }

    /// As a conversation's log holds it. `post_text` is empty if the post's words are not known.
    pub fn content(&self, post_text: &str) -> Content {
        let mut post = Attachment::new(AttachmentKind::Post, self.link.clone());
        post.title = (!post_text.is_empty()).then(|| post_text.to_owned());
        Content { attachments: vec![post], ..Content::text(&self.text) }
    }
}

impl LeftBecause {
    /// Whether the bot might do better on another try.
    pub fn can_retry(self) -> bool {
        !matches!(self, Self::Picture | Self::Repeat)
    }
}

impl fmt::Display for CommentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.channel, self.id)
    }
}

impl FromStr for CommentId {
    type Err = BadObjectId;

    fn from_str(text: &str) -> Result<Self, BadObjectId> {
        let (channel, id) = text.split_once(':').ok_or(BadObjectId)?;
        Ok(Self { channel: channel.parse().map_err(|_| BadObjectId)?, id: id.parse()? })
    }
}

impl TryFrom<String> for CommentId {
    type Error = BadObjectId;

    fn try_from(text: String) -> Result<Self, BadObjectId> {
        text.parse()
    }
}

impl From<CommentId> for String {
    fn from(id: CommentId) -> Self {
        id.to_string()
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for ObjectId {
    type Err = BadObjectId;

    fn from_str(text: &str) -> Result<Self, BadObjectId> {
        let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
        let fits = (1..=MAX_ID_BYTES).contains(&text.len());
        (is_plain && fits).then(|| Self(text.to_owned())).ok_or(BadObjectId)
    }
}

impl TryFrom<String> for ObjectId {
    type Error = BadObjectId;

    fn try_from(text: String) -> Result<Self, BadObjectId> {
        text.parse()
    }
}
