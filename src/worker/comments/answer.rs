//! From a comment and its post to a stored reply.

use std::{mem::take, time::Duration};

use jiff::Timestamp;

use super::send::retry_after;
use crate::{
    access::{Access, Asker},
    agent::{NoAnswer, Question},
    channel::{self, CommentError, Comments, Failure},
    config::Profile,
    domain::{
        Channel, ChatOrders, Fault, LeftBecause, Mentions, Reason, audit::Event, text::shorten,
    },
    orders::AllOrders,
    sentences::{PrivateReplyFrame, STAFF_MARK},
    store::{CommentJob, CommentTurn, PrivateReply, StoreError},
    tools::{Capabilities, Context},
    worker::{Worker, transcript::comment_line},
};

const MAX_POST_CHARS: usize = 1000;
/// Short, since the owner may correct a post.
const POST_LIFETIME: Duration = Duration::from_secs(600);
const UNREAD_POST_LIFETIME: Duration = Duration::from_secs(60);
/// After this many passing failures, the comment is answered without its post.
const MAX_POST_TRIES: u32 = 3;
/// The model's words get this much room, however long the shop's name is.
const MIN_BODY_BYTES: usize = 100;

impl Worker {
    pub(super) async fn answer_comment(
        &self,
        job: &CommentJob,
        comments: &Comments<'_>,
        kept_post_text: Option<String>,
    ) -> Result<(), StoreError> {
        let store = &self.shop.store;
        if !self.shop.agent.model().has_key() {
            return store.leave_comment(job, LeftBecause::NoAnswer, &Reason::NoApiKey).await;
        }
        let post_text = match kept_post_text {
            Some(text) => text,
            None if let Some(text) = self.read_post(job, comments).await? => text,
            None => return Ok(()),
        };
        let (turn, profile) = (CommentTurn::new(job, &post_text), self.shop.profile.load_full());
        let answer = self.ask_about_comment(job, &turn, &profile).await?;
        self.shop.note_model_calls(&job.comment.chat()).await;
        let cause = match answer {
            Ok(answer) => match compose(&answer, job.comment.id.channel, &profile) {
                Some(mut reply) => {
                    reply.is_published &= !job.comment.is_fleeting;
                    return store.queue_private_reply(&turn, &reply).await;
                }
                None => Reason::AnswerHadNoText,
            },
            Err(NoAnswer::Unwanted) => return Ok(()),
            Err(why) => why.reason(),
        };
        self.shop.metrics.failure("no_answer");
        store.leave_comment(job, LeftBecause::NoAnswer, &cause).await
    }

    /// The post's words, which are empty if it cannot be read. `None` if the comment was put off instead.
    async fn read_post(
        &self,
        job: &CommentJob,
        comments: &Comments<'_>,
    ) -> Result<Option<String>, StoreError> {
        let (store, post) = (&self.shop.store, &job.comment.post);
        let (text, lifetime) = match comments.post_text(post).await {
            Ok(text) => (shorten(text.trim(), MAX_POST_CHARS), POST_LIFETIME),
            Err(CommentError::Other(error))
                if error.kind != Failure::Credentials
                    && job.tries < MAX_POST_TRIES
                    && let Some(retry) = retry_after(&error, job) =>
            {
                return store.postpone_comment(job, retry, &error.cause).await.map(|()| None);
            }
            Err(error @ CommentError::Restricted(_)) => {
                self.note_comment_error(Fault::Comments, &error).await?;
                let left = store.leave_comment(job, LeftBecause::Restricted, error.cause());
                return left.await.map(|()| None);
            }
            Err(error) => {
                tracing::warn!("comments are answered without their post: {}", error.cause());
                (String::new(), UNREAD_POST_LIFETIME)
            }
        };
        store.keep_post(post, &text, lifetime).await?;
        Ok(Some(text))
    }

    /// Runs the agent on the comment alone. It is shown no chat and no order, and can only search.
    async fn ask_about_comment(
        &self,
        job: &CommentJob,
        turn: &CommentTurn<'_>,
        profile: &Profile,
    ) -> Result<Result<String, NoAnswer>, StoreError> {
        let (store, customer) = (&self.shop.store, &job.comment.chat());
        let staff_settings = store.staff_settings().await?;
        let asker = Asker {
            customer,
            texts: Vec::new(),
            proof: Default::default(),
            links: &[],
            // Like a group's, this chat opens no order.
            in_group: true,
        };
        let orders = AllOrders { own: &self.shop.orders, book: None };
        let context = Context {
            profile,
            capabilities: Capabilities::FOR_COMMENT,
            staff_settings: &staff_settings,
            access: Access::new(asker, profile, &staff_settings, orders, store),
            store,
            customer,
            public_url: None,
            in_group: true,
            chat: &ChatOrders::default(),
            extras: Default::default(),
        };
        let waiting = [comment_line(&turn.content, Timestamp::now())];
        let question = Question {
            history: &[],
            waiting: &waiting,
            mentions: Mentions::default(),
            context: &context,
        };

        let record = |events: Vec<Event>| async move {
            self.shop.metrics.model_calls(&events);
            store.record_comment_turn(turn, &events).await
        };
        let is_wanted = |events| async move {
            record(events).await.inspect_err(|error| self.note_lost_turn(error)).unwrap_or(false)
        };
        let mut events = Vec::new();
        let answer = self.shop.agent.answer(question, &mut events, is_wanted).await;
        Ok(if record(take(&mut events)).await? { answer } else { Err(NoAnswer::Unwanted) })
    }
}

/// The one message that a comment may be sent. The model's words are cut to fit, and ours never are.
/// `None` if it would say nothing.
fn compose(answer: &str, channel: Channel, profile: &Profile) -> Option<PrivateReply> {
    let frame = PrivateReplyFrame::around(answer, profile);
    let ours = frame.opening.len() + frame.closing.len();
    let room = channel::rules(channel).max_text_bytes.saturating_sub(ours).max(MIN_BODY_BYTES);
    let words = channel::plain_text(&answer.replace(STAFF_MARK, ""));
    let text = match channel::split_within(&words, room).first() {
        Some(body) => [&*frame.opening, &body.text, &frame.closing].concat(),
        None if frame.calls_staff() => [&*frame.opening, frame.closing.trim_start()].concat(),
        None => return None,
    };
    let is_published = profile.comments.public_reply().is_some();
    Some(PrivateReply { text, calls_staff: frame.calls_staff(), is_published })
}
