//! What staff do to a conversation. Each action and its audit event are one write.

use serde_json::json;

use super::{
    Store, StoreError,
    entry::Entry,
    script::{Changed, Lua, script},
};
use crate::domain::{
    Content, CustomerId, Link, Part,
    audit::{Event, Seq, StaffAction},
};

static ACT: Lua =
    script!("act", flags "allow-oom", uses "conversation", "outbox", "queue", "staff");

pub enum Action {
    /// Clears the flags, cancels the bot's unsent answer and pauses it. A repeated `nonce` changes nothing.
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
    /// Lifts the lock for too many guesses.
    Unlock,
    /// Puts a bot reply on the review list.
    MarkWrong(Seq),
}

impl Store {
    /// False if the customer has been erased. After a reply or hand-back, wake the worker.
    pub async fn act(
        &self,
        customer: &CustomerId,
        staff: &str,
        action: Action,
    ) -> Result<bool, StoreError> {
        let linking =
            |link: &Link| (json!({ "link": json!(link).to_string() }), Some(link.to_string()));
        let (action, (mut args, detail)) = match action {
            Action::Reply { text, parts, nonce } => {
                let event = Event::StaffReply {
                    staff: Some(staff.to_owned()),
                    content: Content::text(text),
                };
                let args = json!({
                    "customer": customer, "action": "reply", "entry": Entry::from(&event), "parts": parts, "nonce": nonce,
                });
                return Ok(self.run::<Changed>(&ACT, &args).await?.changed);
            }
            Action::TakeOver => (StaffAction::TakeOver, Default::default()),
            Action::HandBack => (StaffAction::HandBack, Default::default()),
            Action::Resolve => (StaffAction::Resolve, Default::default()),
            Action::Block => (StaffAction::Block, Default::default()),
            Action::Unblock => (StaffAction::Unblock, Default::default()),
            Action::Unlock => (StaffAction::Unlock, Default::default()),
            Action::Link(link) => (StaffAction::Link, linking(&link)),
            Action::Unlink(link) => (StaffAction::Unlink, linking(&link)),
            Action::MarkWrong(seq) => {
                (StaffAction::MarkWrong, (json!({ "seq": seq }), Some(seq.0.to_string())))
            }
        };
        args["customer"] = json!(customer);
        args["action"] = json!(action);
        args["entry"] = json!(Entry::from(&Event::by_staff(staff, action, detail)));
        Ok(self.run::<Changed>(&ACT, &args).await?.changed)
    }
}
