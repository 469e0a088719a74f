//! Messages in and out, in no platform's format.

use std::{borrow::Cow, fmt, str::FromStr};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Activity, AmountDue, Attachment, AttachmentKind, CommentId, CustomerId, LatePermit, Referral,
    audit::Seq,
};

/// One event of a webhook that concerns one conversation.
#[derive(Clone, Debug, PartialEq)]
pub struct Inbound {
    pub customer: CustomerId,
    /// The same for each redelivery of this event, and for no other event of this customer.
    pub id: String,
    /// The platform's id for the message, by which a quote, an edit or an unsend names it.
    /// An edit has the id of the message that it replaces.
    pub message_id: Option<String>,
    pub sent_at: Timestamp,
    /// The customer's name, where the event carries it.
    pub name: Option<String>,
    /// Zalo's `user_id_by_app`, which may be all that a withdrawal names.
    pub alias: Option<String>,
    pub kind: InboundKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum InboundKind {
    /// The customer wrote, and waits for a reaction.
    Message(Content),
    /// The customer wrote in a thread that another app owns. It is recorded and never answered.
    Standby(Content),
    /// The Page or OA sent something.
    Echo { author: EchoAuthor, content: Content },
    /// Something to record that needs no answer, such as a reaction.
    Activity(Activity),
    /// The customer opened the chat from an ad or a link, and has yet to write.
    Referral(Referral),
    /// The customer took back the message that [`Inbound::message_id`] names.
    Unsent,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EchoAuthor {
    /// This bot, with the part that it sent.
    Bot(PartId),
    /// A person in the platform's inbox.
    Staff,
    /// The platform's inbox or another app, where an automatic greeting looks the same as a person.
    Inbox { app: Option<String> },
    /// Some API client, perhaps this bot: the text of a send that is under way tells.
    Unsigned { message_id: String },
    /// Known not to be a person.
    Automatic,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Content {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    /// The payload of the quick reply or button that was tapped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub button: Option<String>,
    /// Written in a group chat, where others read the answer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub group: bool,
    /// It is an earlier message's new text.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub edited: bool,
    /// The platform's id for the message that it replies to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quotes: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub referral: Option<Referral>,
    /// When the customer sent it, if it arrived late.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sent_at: Option<Timestamp>,
    /// Where the log has the message that it replies to. The store sets this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quoted: Option<Quoted>,
    /// The earlier version of an edited message. The store sets this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<Seq>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quoted {
    pub seq: Seq,
    /// Which of a reply's pictures, counted from 0, if the customer quoted one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<usize>,
}

/// A customer's message that nobody has answered yet.
#[derive(Clone, Debug)]
pub struct WaitingMessage {
    pub seq: Seq,
    pub sent_at: Timestamp,
    pub content: Content,
}

impl Content {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn has_text(&self) -> bool {
        !self.text.trim().is_empty()
    }

    /// Whether its text is more than a thumbs-up, in any skin tone.
    pub fn has_words(&self) -> bool {
        self.text.chars().any(|c| {
            !c.is_whitespace() && !matches!(c, '👍' | '\u{1f3fb}'..='\u{1f3ff}' | '\u{fe0f}')
        })
    }

    /// Whether it is no more than a thumbs-up or a sticker.
    pub fn is_gesture(&self) -> bool {
        !self.has_words() && self.attachments.iter().all(Attachment::is_gesture)
    }

    /// Whether it replies to an earlier message, which may not be known. A story is no message.
    pub fn is_reply(&self) -> bool {
        let is_to_story = self.attachments.iter().any(|it| it.kind == AttachmentKind::Story);
        self.quoted.is_some() || self.quotes.is_some() && !is_to_story
    }

    /// What was heard in its voice notes.
    pub fn heard(&self) -> impl Iterator<Item = &str> {
        self.attachments.iter().filter_map(|attachment| attachment.heard.as_deref())
    }

    /// The customer's own words, typed and spoken.
    pub fn words(&self) -> Cow<'_, str> {
        self.heard().fold(Cow::from(&self.text), |words, heard| match words.is_empty() {
            true => heard.into(),
            false => format!("{words}\n{heard}").into(),
        })
    }

    /// Whether it shows a photo or a post and says nothing, so that a question is likely to follow.
    pub fn awaits_question(&self) -> bool {
        let is_shown =
            |it: &Attachment| it.may_be_picture() && (it.copy.is_some() || it.is_described());
        !self.has_words() && self.attachments.iter().any(is_shown)
    }

    /// The text, then each attachment as `[image]` or `[post: its title]`.
    pub fn describe(&self) -> String {
        self.describe_with(ToString::to_string)
    }

    /// As [`Self::describe`], with another name for each kind of attachment.
    pub fn describe_with(&self, name: impl Fn(&AttachmentKind) -> String) -> String {
        let attachments = self.attachments.iter().map(|attachment| {
            let Attachment { kind, title, heard, .. } = attachment;
            let kind = name(kind);
            match title.as_deref().or(heard.as_deref()).or(attachment.map_link()) {
                Some(words) => format!("[{kind}: {words}]"),
                None => format!("[{kind}]"),
            }
        });
        self.has_text()
            .then(|| self.text.clone())
            .into_iter()
            .chain(attachments)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// One message to a customer, short enough for their channel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Empty for a picture.
    pub text: String,
    /// The address that the platform fetches it from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
    /// Shown only where the channel has them, so the text must do without.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub buttons: Vec<Button>,
    /// The money that it asks for. It is sent only while exactly that is due.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asks_for: Option<AmountDue>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late_permit: Option<LatePermit>,
}

impl Part {
    pub fn picture(url: String) -> Self {
        Self { picture: Some(url), ..Self::default() }
    }

    /// Marks it as written by a member of staff.
    pub fn by_staff(self) -> Self {
        Self { late_permit: Some(LatePermit::StaffReply), ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Button {
    pub title: String,
    pub payload: String,
}

/// Names a part for good, so that an echo can tell which send arrived.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PartId(String);

impl PartId {
    const PREFIX: &str = "shopbot:";
    const COMMENT: &str = "comment:";

    /// Names the private reply to a comment.
    pub fn of_comment(comment: &CommentId) -> Self {
        Self(format!("{}{comment}", Self::COMMENT))
    }

    /// The comment whose private reply this names.
    pub fn comment(&self) -> Option<CommentId> {
        self.0.strip_prefix(Self::COMMENT)?.parse().ok()
    }
}

impl fmt::Display for PartId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Self::PREFIX, self.0)
    }
}

/// Fails for text that this bot did not write.
impl FromStr for PartId {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.strip_prefix(Self::PREFIX).map(|id| Self(id.to_owned())).ok_or(())
    }
}

/// A message to the customer that a staff action sends. It does not pause the bot.
#[derive(Default)]
pub struct Notification {
    pub text: String,
    pub parts: Vec<Part>,
}
