//! What staff do to a conversation. Each action and its audit event are one write.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Store, StoreError,
    book::{Notification, notification_args},
    entry::Entry,
    script::{Lua, script},
};
use crate::domain::{
    Content, CustomerId, Link, Part,
    audit::{Event, Seq, StaffAction},
};

static ACT: Lua =
    script!("act", flags "allow-oom", uses "conversation", "outbox", "queue", "staff");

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

impl Store {
    /// `seen` is where the log ended on the page that staff acted from. Wake the worker afterwards.
    pub async fn act(
        &self,
        customer: &CustomerId,
        staff: &str,
        seen: Seq,
        action: Action,
    ) -> Result<ActionOutcome, StoreError> {
        let logged = |action, detail, mut args: Value| {
            args["action"] = json!(action);
            (Event::by_staff(staff, action, detail), args)
        };
        let plain = |action| logged(action, None, json!({}));
        let linking = |action, link: Link| {
            logged(action, Some(link.to_string()), json!({ "link": json!(link).to_string() }))
        };
        let (event, mut args) = match action {
            Action::Reply { text, parts, nonce } => (
                Event::StaffReply { staff: Some(staff.to_owned()), content: Content::text(text) },
                json!({ "action": "reply", "parts": parts, "nonce": nonce }),
            ),
            Action::TakeOver => plain(StaffAction::TakeOver),
            Action::HandBack => plain(StaffAction::HandBack),
            Action::Resolve => plain(StaffAction::Resolve),
            Action::Block => plain(StaffAction::Block),
            Action::Unblock => plain(StaffAction::Unblock),
            Action::Unlock(notification) => logged(
                StaffAction::Unlock,
                None,
                json!({ "notification": notification_args(notification) }),
            ),
            Action::Link(link) => linking(StaffAction::Link, link),
            Action::Unlink(link) => linking(StaffAction::Unlink, link),
            Action::MarkWrong(seq) => {
                logged(StaffAction::MarkWrong, Some(seq.0.to_string()), json!({ "seq": seq }))
            }
            Action::Resend { reply, failure, by_bot, parts } => logged(
                StaffAction::Resend,
                Some(reply.0.to_string()),
                json!({ "seq": reply, "nonce": failure.0.to_string(), "by_bot": by_bot, "parts": parts }),
            ),
        };
        args["customer"] = json!(customer);
        args["seen"] = json!(seen);
        args["entry"] = json!(Entry::from(&event));
        self.run(&ACT, &args).await
    }
}
