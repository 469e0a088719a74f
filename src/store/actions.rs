//! What staff do to a conversation. Each action and its audit event are one write.

use serde::Serialize;

use super::{
    Store, StoreError,
    entry::{Entry, NotificationArgs},
    photos::FileArgs,
    script::json_text,
};
use crate::domain::{
    Action, ActionOutcome, Content, CustomerId, Part, SentPhoto,
    audit::{Event, Seq, StaffAction},
};

#[derive(Serialize)]
pub(super) struct ActArgs<'a> {
    customer: &'a CustomerId,
    seen: Seq,
    entry: Entry,
    #[serde(flatten)]
    operation: Operation,
}

/// The same for a reply with a photo, which a full Redis refuses.
#[derive(Serialize)]
pub(super) struct ActUnlessFull<'a>(ActArgs<'a>);

/// An [`Action`] as `act.lua` reads it.
#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
enum Operation {
    Reply { parts: Vec<Part>, photo: Option<FileArgs>, nonce: String },
    Note { nonce: String },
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
            Action::Reply { text, photo, parts, nonce } => {
                let parts = parts.into_iter().map(Part::by_staff).collect();
                let attachments = photo.iter().map(SentPhoto::attachment).collect();
                let content = Content { attachments, ..Content::text(text) };
                (
                    Event::StaffReply { staff: Some(staff.to_owned()), content },
                    Operation::Reply {
                        parts,
                        photo: photo.map(|photo| FileArgs::new(photo.id, &photo.jpeg)),
                        nonce,
                    },
                )
            }
            Action::Note { text, nonce } => {
                (Event::StaffNote { staff: staff.to_owned(), text }, Operation::Note { nonce })
            }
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
        let args = ActArgs { customer, seen, entry: Entry::from(&event), operation };
        match args.operation {
            Operation::Reply { photo: Some(_), .. } => self.run(&ActUnlessFull(args)).await,
            _ => self.run(&args).await,
        }
    }
}
