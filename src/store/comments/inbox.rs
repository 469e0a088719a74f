//! Accepting a webhook's comments, and the echoes of their replies.

use std::time::Duration;

use serde::Serialize;

use crate::{
    crypto::sha256,
    domain::{
        Comment, CommentEvent, CommentId, CustomerId, EchoAuthor, Hiding, Inbound, InboundKind,
        LeftBecause, ObjectId,
    },
    store::{
        Store, StoreError,
        inbox::ACCEPT_TIMEOUT,
        script::{json_text, retry_for},
    },
};

/// A large batch is stored in pieces, so that chats' scripts run between them.
const MAX_AT_ONCE: usize = 50;

/// What is to be done about a comment.
#[derive(Clone, Copy, Default)]
pub struct CommentPlan {
    pub reply: ReplyPlan,
    pub has_phone: bool,
    /// How its hiding starts. `None` if it is not to be hidden.
    pub hiding: Option<Hiding>,
    /// After this long in the queue it is left to staff.
    pub max_wait: Duration,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ReplyPlan {
    #[default]
    None,
    Answer,
    Leave(LeftBecause),
}

#[derive(Serialize)]
pub(in crate::store) struct AcceptArgs<'a> {
    events: Vec<Arrival<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Arrival<'a> {
    Added(Written<'a>),
    Edited {
        /// Tells one edit from another.
        version: String,
        #[serde(flatten)]
        written: Written<'a>,
    },
    Removed {
        id: &'a CommentId,
    },
}

#[derive(Serialize)]
struct Written<'a> {
    id: &'a CommentId,
    post: &'a ObjectId,
    author: CustomerId,
    has_author: bool,
    sent_at: i64,
    json: String,
    has_phone: bool,
    hiding: Option<Hiding>,
    wants_reply: bool,
    left: Option<LeftBecause>,
    max_wait_ms: u128,
}

#[derive(Serialize)]
pub(in crate::store) struct EchoesArgs<'a> {
    echoes: Vec<Echo<'a>>,
}

#[derive(Serialize)]
struct Echo<'a> {
    customer: &'a CustomerId,
    /// Where the echo names the comment that it answers.
    comment: Option<CommentId>,
    message_id: Option<&'a str>,
    text: &'a str,
}

impl Store {
    /// Stores the comments that are new, and queues their replies and their hiding.
    pub async fn accept_comments(
        &self,
        events: &[(CommentEvent, CommentPlan)],
    ) -> Result<(), StoreError> {
        for events in events.chunks(MAX_AT_ONCE) {
            let events = events.iter().map(|(event, plan)| Arrival::new(event, plan)).collect();
            let args = AcceptArgs { events };
            retry_for(ACCEPT_TIMEOUT, || self.run(&args)).await?;
        }
        Ok(())
    }

    /// Takes the echoes of private replies out of `events`. Each confirms its reply.
    /// Only events that `may_be_one` are asked about, so most webhooks cost nothing here.
    pub async fn take_comment_echoes(
        &self,
        events: &mut Vec<Inbound>,
        may_be_one: impl Fn(&Inbound) -> bool,
    ) -> Result<(), StoreError> {
        let candidates = events.iter().enumerate().filter(|(_, event)| may_be_one(event));
        let (places, echoes): (Vec<_>, Vec<_>) =
            candidates.filter_map(|(place, event)| Some((place, Echo::of(event)?))).unzip();
        if echoes.is_empty() {
            return Ok(());
        }
        let args = EchoesArgs { echoes };
        let are_ours = retry_for(ACCEPT_TIMEOUT, || self.run(&args)).await?;
        for (place, _) in places.into_iter().zip(are_ours).rev().filter(|(_, is_ours)| *is_ours) {
            events.remove(place);
        }
        Ok(())
    }
}

impl<'a> Arrival<'a> {
    fn new(event: &'a CommentEvent, plan: &CommentPlan) -> Self {
        match event {
            CommentEvent::Added(comment) => Self::Added(Written::new(comment, plan)),
            CommentEvent::Edited(comment) => Self::Edited {
                version: hex::encode(sha256(&[comment.text.as_bytes()])),
                written: Written::new(comment, plan),
            },
            CommentEvent::Removed(id) => Self::Removed { id },
        }
    }
}

impl<'a> Written<'a> {
    fn new(comment: &'a Comment, plan: &CommentPlan) -> Self {
        Self {
            id: &comment.id,
            post: &comment.post,
            author: comment.chat(),
            has_author: comment.author.is_some(),
            sent_at: comment.sent_at.as_millisecond(),
            json: json_text(comment),
            has_phone: plan.has_phone,
            hiding: plan.hiding,
            wants_reply: plan.reply == ReplyPlan::Answer,
            left: if let ReplyPlan::Leave(because) = plan.reply { Some(because) } else { None },
            max_wait_ms: plan.max_wait.as_millis(),
        }
    }
}

impl<'a> Echo<'a> {
    /// `None` for what is no echo, and for the echo of a chat's own reply.
    fn of(event: &'a Inbound) -> Option<Self> {
        let InboundKind::Echo { author, content } = &event.kind else { return None };
        let comment = match author {
            EchoAuthor::Bot(part) => Some(part.comment()?),
            _ => None,
        };
        let message_id = event.message_id.as_deref();
        Some(Self { customer: &event.customer, comment, message_id, text: content.text.trim() })
    }
}
