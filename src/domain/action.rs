//! What staff can do to a conversation.

use serde::Deserialize;

use super::{Link, Notification, Part, SentPhoto, audit::Seq};

pub enum Action {
    /// Answers what the page showed, cancels the bot's unsent answer and pauses it. A repeated `nonce`
    /// changes nothing.
    Reply {
        text: String,
        photo: Option<SentPhoto>,
        parts: Vec<Part>,
        nonce: String,
    },
    /// Adds a private note to the log, and does nothing else. A repeated `nonce` changes nothing.
    Note {
        text: String,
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
