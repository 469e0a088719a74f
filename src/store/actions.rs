//! What staff do to a conversation. Each action and its audit event are one write.

use serde::{Deserialize, Serialize};

use super::{
    Store, StoreError,
    book::{Notification, NotificationArgs},
    entry::Entry,
    script::json_text,
};
use crate::domain::{
    Content, CustomerId, Link, Part,
    audit::{Event, Seq, StaffAction},
};

pub enum Action {
    /// Answers what the page showed, cancels the bot's unsent answer and pauses it. A repeated `nonce`
    /// changes nothing.
    Reply {
        text: String,
        parts: Vec<Part>,
        nonce: String,
    },
    /// Pauses the bot. The flags stay until someone replies or resolves.
    TakeOver,
    /// Ends the pause and clears the flags; the bot answers what is waiting.
    HandBack,
    /// Clears the flags without a reply.
    Resolve,
    Block,
    Unblock,
    Link(Link),
    Unlink(Link),
    /// Lifts the lock for too many guesses, and tells the customer, who was promised that staff would check.
    Unlock(Option<Notification>),
    /// Puts a bot reply on the review list.
    MarkWrong(Seq),
    /// Queues a reply again, once for each event that says it failed.
    Resend {
        reply: Seq,
        failure: Seq,
        by_bot: bool,
        parts: Vec<Part>,
    },
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum ActionOutcome {
    Done,
    /// Done, and a message waits for staff.
    StillWaiting,
    /// Done, though someone wrote after the page was drawn.
    Crossed,
    /// Refused, because a message or a flag has come since the page was drawn.
    Unread,
    /// Refused, because its object is no longer as the page showed it.
    Changed,
    /// The customer has been erased.
    Gone,
}

#[derive(Serialize)]
pub(super) struct ActArgs<'a> {
    customer: &'a CustomerId,
    seen: Seq,
    entry: Entry,
    #[serde(flatten)]
    operation: Operation,
}

/// An [`Action`] as `act.lua` reads it.
#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
enum Operation {
    Reply { parts: Vec<Part>, nonce: String },
    TakeOver,
    HandBack,
    Resolve,
    Block,
    Unblock,
    Link { link: String },
    Unlink { link: String },
    Unlock { notification: Option<NotificationArgs> },
    MarkWrong { seq: Seq },
    Resend { seq: Seq, nonce: String, by_bot: bool, parts: Vec<Part> },
}

impl Store {
    /// `seen` is where the log ended on the page that staff acted from. Wake the worker afterwards.
    pub async fn act(
        &self,
        customer: &CustomerId,
        staff: &str,
        seen: Seq,
        action: Action,
    ) -> Result<ActionOutcome, StoreError> {
        let plain = |action| Event::by_staff(staff, action, None);
        let detailed = |action, detail: String| Event::by_staff(staff, action, Some(detail));
        let (event, operation) = match action {
            Action::Reply { text, parts, nonce } => (
                Event::StaffReply { staff: Some(staff.to_owned()), content: Content::text(text) },
                Operation::Reply { parts, nonce },
            ),
            Action::TakeOver => (plain(StaffAction::TakeOver), Operation::TakeOver),
            Action::HandBack => (plain(StaffAction::HandBack), Operation::HandBack),
            Action::Resolve => (plain(StaffAction::Resolve), Operation::Resolve),
            Action::Block => (plain(StaffAction::Block), Operation::Block),
            Action::Unblock => (plain(StaffAction::Unblock), Operation::Unblock),
            Action::Unlock(notification) => (
                plain(StaffAction::Unlock),
                Operation::Unlock { notification: notification.map(Into::into) },
            ),
            Action::Link(link) => (
                detailed(StaffAction::Link, link.to_string()),
                Operation::Link { link: json_text(&link) },
            ),
            Action::Unlink(link) => (
                detailed(StaffAction::Unlink, link.to_string()),
                Operation::Unlink { link: json_text(&link) },
            ),
            Action::MarkWrong(seq) => {
                (detailed(StaffAction::MarkWrong, seq.0.to_string()), Operation::MarkWrong { seq })
            }
            Action::Resend { reply, failure, by_bot, parts } => (
                detailed(StaffAction::Resend, reply.0.to_string()),
                Operation::Resend { seq: reply, nonce: failure.0.to_string(), by_bot, parts },
            ),
        };
        self.run(&ActArgs { customer, seen, entry: Entry::from(&event), operation }).await
    }
}
