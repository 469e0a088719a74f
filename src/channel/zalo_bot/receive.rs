//! The Bot Platform's webhook: one update a request, under a header that repeats our secret.

use serde::Deserialize;

use super::ZaloBotSettings;
use crate::{
    channel::{
        incoming::{Rejection, attachment, content, fingerprint, message_id, sent_at},
        wire::{Scalar, or_default},
    },
    crypto::is_secret,
    domain::{AttachmentKind, Channel, Content, CustomerId, Inbound, InboundKind},
};

/// `None` for an update that concerns no customer, such as Zalo's probe.
pub fn receive(
    settings: &ZaloBotSettings,
    secret: Option<&[u8]>,
    body: &[u8],
) -> Result<Option<Inbound>, Rejection> {
    let genuine = secret.is_some_and(|secret| is_secret(secret, &settings.secret));
    match (genuine, serde_json::from_slice(body).map(|update: Update| update.read(body))) {
        (true, Ok(event)) => Ok(event),
        (true, Err(_)) => Err(Rejection::Malformed),
        (false, Ok(Some(_))) => Err(Rejection::Forged),
        (false, _) => Err(Rejection::Unsigned),
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Update {
    event_name: Scalar,
    #[serde(deserialize_with = "or_default")]
    message: Message,
    /// The older format wraps the update in `{"ok":true,"result":…}`.
    result: Option<Box<Update>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    message_id: Scalar,
    date: Scalar,
    #[serde(deserialize_with = "or_default")]
    from: Sender,
    chat: Chat,
    text: Scalar,
    caption: Scalar,
    photo_url: Scalar,
    photo: Scalar,
    voice_url: Scalar,
    url: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sender {
    id: Scalar,
    display_name: Scalar,
    #[serde(deserialize_with = "or_default")]
    is_bot: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Chat {
    id: Scalar,
    chat_type: Scalar,
}

impl Update {
    fn read(self, body: &[u8]) -> Option<Inbound> {
        if let Some(wrapped) = self.result {
            return wrapped.read(body);
        }
        let message = self.message;
        if message.from.is_bot {
            return None;
        }
        let kind = match self.event_name.strip_prefix("message.")?.strip_suffix(".received")? {
            "text" => None,
            "image" => Some(AttachmentKind::Image),
            "sticker" => Some(AttachmentKind::Sticker),
            "voice" => Some(AttachmentKind::Audio),
            _ => Some(AttachmentKind::Other),
        };
        let urls = [message.photo_url, message.photo, message.voice_url, message.url];
        let attached = kind.map(|kind| attachment(kind, urls.into_iter().find_map(Scalar::filled)));
        let text = if message.text.is_empty() { message.caption } else { message.text };
        // Order data stays out of every chat that is not known to be private.
        let group = match &*message.chat.chat_type {
            "" => *message.chat.id != *message.from.id,
            kind => !kind.eq_ignore_ascii_case("private"),
        };
        let content = Content { group, ..content(text.into_string(), Vec::from_iter(attached)) };
        Some(Inbound {
            customer: CustomerId::new(Channel::ZaloBot, &message.chat.id).ok()?,
            message_id: message_id(&message.message_id),
            id: message.message_id.filled().unwrap_or_else(|| fingerprint(&[body])),
            sent_at: sent_at(&message.date),
            name: message.from.display_name.filled(),
            alias: None,
            kind: InboundKind::Message(content),
        })
    }
}
