//! Reading a post, and replying to or hiding a comment. Each call makes one attempt.

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use super::Comments;
use crate::{
    channel::{
        Failure, SendError,
        exchange::{self, Answer},
        meta::{errors, send::Receipt},
    },
    domain::{CommentId, CustomerId, ObjectId, PartId, Reason},
};

/// A private reply that the platform took.
pub struct PrivateReceipt {
    /// The chat that it went to, which may have another id than the comment's author.
    pub recipient: Option<CustomerId>,
    pub message_id: Option<String>,
}

pub enum CommentError {
    /// The comment can take no private reply, perhaps because it has had its one.
    NoMoreReplies(Reason),
    /// Meta takes the Page's activity for spam, and more of it could get the Page blocked.
    Restricted(Reason),
    Other(SendError),
}

impl Comments<'_> {
    /// Fetches a post's text, which is empty if it has none.
    pub async fn post_text(&self, post: &ObjectId) -> Result<String, CommentError> {
        let request = self.graph.request(Method::GET, &post.to_string());
        let post: Value = self.call(request.query(&[("fields", self.api.post_text)])).await?.json();
        Ok(post[self.api.post_text].as_str().unwrap_or_default().to_owned())
    }

    pub async fn reply_in_private(
        &self,
        comment: &CommentId,
        text: &str,
    ) -> Result<PrivateReceipt, CommentError> {
        let message = json!({ "text": text, "metadata": PartId::of_comment(comment).to_string() });
        let body = json!({ "recipient": { "comment_id": comment.id }, "message": message });
        let answer = self.call(self.graph.edge(Method::POST, "messages").json(&body)).await?;
        let Receipt { recipient_id, message_id } =
            Receipt::read(&answer).map_err(CommentError::Other)?;
        let recipient = CustomerId::new(comment.channel, &recipient_id).ok();
        Ok(PrivateReceipt { recipient, message_id: message_id.filled() })
    }

    /// Posts a public reply. It is not safe to retry: every call posts another.
    pub async fn reply_in_public(
        &self,
        comment: &CommentId,
        text: &str,
    ) -> Result<(), CommentError> {
        let path = format!("{}/{}", comment.id, self.api.replies_edge);
        let request = self.graph.request(Method::POST, &path).json(&json!({ "message": text }));
        self.call(request).await.map(drop)
    }

    pub async fn hide(&self, comment: &CommentId) -> Result<(), CommentError> {
        let request = self.graph.request(Method::POST, &comment.id.to_string());
        let answer =
            self.call(request.query(&[(self.api.hide_parameter, "true")]).body("")).await?;
        let body: Value = answer.json();
        // Staff are told that the phone is out of sight, so only Meta's own word for that will do.
        let is_hidden = body == true || body["success"] == true || body["success"] == "true";
        is_hidden.then_some(()).ok_or_else(|| CommentError::Other(answer.unexplained()))
    }

    /// As `Graph::call`, but also reads the error codes that have a meaning of their own for comments.
    async fn call(&self, request: RequestBuilder) -> Result<Answer, CommentError> {
        let platform = self.graph.platform;
        let answer = exchange::call(platform, request).await.map_err(CommentError::Other)?;
        let Err(error) = errors::check(&answer, platform) else { return Ok(answer) };
        let platform = platform.to_owned();
        let other = |kind: Failure, cause: Reason| CommentError::Other(kind.because(cause));
        Err(match errors::codes(&answer) {
            (368, _) => CommentError::Restricted(error.cause),
            (10900, _) | (100, 2534025) => CommentError::NoMoreReplies(Reason::CommentTakesNoReply),
            (10903, _) => other(Failure::Final, Reason::PersonUnreachable { platform }),
            (10904, _) => other(Failure::Credentials, Reason::PageMessagingOff),
            (100, 33) => other(Failure::Final, Reason::CommentGone),
            _ => CommentError::Other(error),
        })
    }
}

impl CommentError {
    pub fn cause(&self) -> &Reason {
        match self {
            Self::NoMoreReplies(cause) | Self::Restricted(cause) => cause,
            Self::Other(error) => &error.cause,
        }
    }
}
