//! What a message, an edit or a tap in Meta's webhook says, and where it came from.

use serde::Deserialize;

use super::{Account, attachment::Attached};
use crate::{
    channel::{
        incoming::{MAX_ATTACHMENTS, attachment, content, label, quoted_id},
        wire::{FirstItems, Scalar, or_default},
    },
    domain::{AttachmentKind, Content, EchoAuthor, InboundKind, Referral},
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
    pub mid: Scalar,
    text: Scalar,
    #[serde(deserialize_with = "or_default")]
    attachments: FirstItems<Attached, MAX_ATTACHMENTS>,
    #[serde(deserialize_with = "or_default")]
    quick_reply: QuickReply,
    #[serde(deserialize_with = "or_default")]
    reply_to: Option<Quoted>,
    #[serde(deserialize_with = "or_default")]
    referral: Option<Source>,
    #[serde(deserialize_with = "or_default")]
    pub is_echo: bool,
    #[serde(deserialize_with = "or_default")]
    pub is_deleted: bool,
    app_id: Scalar,
    metadata: Scalar,
}

/// A tap on a button, a menu item, an ice breaker or Get Started.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Postback {
    pub mid: Scalar,
    title: Scalar,
    payload: Scalar,
    #[serde(deserialize_with = "or_default")]
    referral: Option<Source>,
}

/// The ad or link that opened the chat.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Source {
    r#ref: Scalar,
    #[serde(deserialize_with = "or_default")]
    ads_context_data: Ad,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Ad {
    ad_title: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct QuickReply {
    payload: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Quoted {
    mid: Scalar,
    #[serde(deserialize_with = "or_default")]
    story: Option<Story>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Story {
    url: Scalar,
}

impl Message {
    /// Reads a message that the shop sent. `None` if the shop has unsent it.
    pub fn into_echo(self, account: &Account) -> Option<InboundKind> {
        let author = self.author(account);
        (!self.is_deleted).then(|| InboundKind::Echo { author, content: self.into_content() })
    }

    /// Reads an edit. `None` if it has no text, since that would replace the message with nothing.
    pub fn into_edit(self) -> Option<Content> {
        Some(Content { edited: true, ..Content::text(self.text.filled()?) })
    }

    pub fn into_content(self) -> Content {
        let has_text = !self.text.is_empty();
        let attached = self.attachments.0.into_iter().filter(|it| !(has_text && it.is_link()));
        let mut attachments = Vec::from_iter(attached.flat_map(Attached::into_attachments));
        let mut quotes = None;
        match self.reply_to {
            Some(Quoted { story: Some(story), .. }) => {
                attachments.insert(0, attachment(AttachmentKind::Story, story.url.filled()));
            }
            Some(Quoted { mid, .. }) => quotes = Some(quoted_id(&mid)),
            None => {}
        }
        Content {
            button: self.quick_reply.payload.filled(),
            quotes,
            referral: self.referral.map(Source::into_referral),
            ..content(self.text.into_string(), attachments)
        }
    }

    fn author(&self, account: &Account) -> EchoAuthor {
        if let Ok(part) = self.metadata.parse() {
            return EchoAuthor::Bot(part);
        }
        // Nobody types through the app that the bot runs as.
        if *self.app_id == *account.settings.app_id {
            return EchoAuthor::Automatic;
        }
        EchoAuthor::Inbox { app: self.app_id.clone().filled() }
    }
}

impl Postback {
    pub fn into_content(self) -> Content {
        let button = self.payload.filled();
        let text = self.title.filled().or_else(|| button.clone()).unwrap_or_default();
        let referral = self.referral.map(Source::into_referral);
        Content { button, referral, ..content(text, Vec::new()) }
    }
}

impl Source {
    pub fn into_referral(self) -> Referral {
        Referral { ad_title: label(&self.ads_context_data.ad_title), reference: label(&self.r#ref) }
    }
}
