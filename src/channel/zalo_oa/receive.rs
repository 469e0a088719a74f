//! An OA's webhook: one event a request, signed with a plain SHA-256.

use secrecy::ExposeSecret;
use serde::Deserialize;

use super::{ANONYMOUS_SEPARATOR, ZaloOaSettings};
use crate::{
    channel::{
        incoming::{
            MAX_ATTACHMENTS, Notice, Rejection, attachment, content, fingerprint, label,
            message_id, pin, quoted_id, sent_at,
        },
        wire::{FirstItems, Party, Scalar, or_default},
    },
    crypto::{is_digest, sha256},
    domain::{
        Activity, Attachment, AttachmentKind, Channel, Content, CustomerId, EchoAuthor, Inbound,
        InboundKind,
    },
};

/// `None` for an event that needs nothing, or that is another OA's.
pub fn receive(
    settings: &ZaloOaSettings,
    signature: Option<&[u8]>,
    body: &[u8],
) -> Result<Option<Notice>, Rejection> {
    let signature = signature.ok_or(Rejection::Unsigned)?;
    // The signature covers a field of the body, so an unreadable body has none.
    let event: Event = serde_json::from_slice(body).map_err(|_| Rejection::Unsigned)?;
    let signed = event.is_signed(settings, signature, body);
    match (signed, event.read(&settings.oa_id, body)) {
        (true, notice) => Ok(notice),
        (false, Some(_)) => Err(Rejection::Forged),
        (false, None) => Err(Rejection::Unsigned),
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    app_id: Scalar,
    oa_id: Scalar,
    event_name: Scalar,
    timestamp: Scalar,
    user_id: Scalar,
    user_id_by_app: Scalar,
    #[serde(deserialize_with = "or_default")]
    sender: Sender,
    #[serde(deserialize_with = "or_default")]
    recipient: Party,
    #[serde(deserialize_with = "or_default")]
    follower: Party,
    #[serde(deserialize_with = "or_default")]
    message: Message,
    #[serde(deserialize_with = "or_default")]
    info: ContactDetails,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sender {
    id: Scalar,
    admin_id: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    msg_id: Scalar,
    quote_msg_id: Scalar,
    conversation_id: Scalar,
    text: Scalar,
    react_icon: Scalar,
    #[serde(deserialize_with = "or_default")]
    attachments: FirstItems<Attached, MAX_ATTACHMENTS>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attached {
    r#type: Scalar,
    #[serde(deserialize_with = "or_default")]
    payload: Media,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Media {
    url: Scalar,
    /// The description of a link or a video.
    description: Scalar,
    #[serde(deserialize_with = "or_default")]
    coordinates: Coordinates,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Coordinates {
    latitude: Scalar,
    longitude: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ContactDetails {
    name: Scalar,
    phone: Scalar,
}

impl Event {
    fn is_signed(&self, settings: &ZaloOaSettings, signature: &[u8], body: &[u8]) -> bool {
        let hex = signature.strip_prefix(b"mac=").unwrap_or(signature);
        let key = settings.oa_secret_key.expose_secret().as_bytes();
        // An echo names the app that sent the message, and Zalo does not say which id then signs.
        [settings.app_id.as_str(), &self.app_id].into_iter().any(|app_id| {
            is_digest(hex, &sha256(&[app_id.as_bytes(), body, self.timestamp.as_bytes(), key]))
        })
    }

    fn read(self, our_oa: &str, body: &[u8]) -> Option<Notice> {
        let (oa, user) = self.parties();
        if oa != our_oa {
            return None;
        }
        let customer = if self.event_name.contains("anonymous") {
            let conversation = &*self.message.conversation_id;
            CustomerId::new(Channel::ZaloOa, &format!("{user}{ANONYMOUS_SEPARATOR}{conversation}"))
                .ok()
        } else {
            CustomerId::new(Channel::ZaloOa, user).ok()
        };
        let alias = self.user_id_by_app.clone().filled();
        if &*self.event_name == "user_withdraw" {
            let named = customer.is_some() || alias.is_some();
            return named.then_some(Notice::Withdrawal { platform: "Zalo", customer, alias });
        }
        let kind = self.kind()?;
        // A reaction carries the id of the message that it is about.
        let own_id =
            message_id(&self.message.msg_id).filter(|_| !matches!(kind, InboundKind::Activity(_)));
        Some(Notice::Event(Inbound {
            customer: customer?,
            message_id: own_id.clone(),
            id: own_id
                .map_or_else(|| fingerprint(&[body]), |id| format!("{}:{id}", &*self.event_name)),
            sent_at: sent_at(&self.timestamp),
            name: self.info.name.filled(),
            alias,
            kind,
        }))
    }

    /// The OA and the customer, whom each family of events names in its own way.
    fn parties(&self) -> (&str, &str) {
        match &*self.event_name {
            "follow" | "unfollow" => (&self.oa_id, &self.follower.id),
            "user_click_chatnow" | "user_withdraw" => (&self.oa_id, &self.user_id),
            name if name.starts_with("oa_") => (&self.sender.id, &self.recipient.id),
            _ => (&self.recipient.id, &self.sender.id),
        }
    }

    fn kind(&self) -> Option<InboundKind> {
        let activity = |what| Some(InboundKind::Activity(what));
        match &*self.event_name {
            "follow" => activity(Activity::Followed),
            "unfollow" => activity(Activity::Unfollowed),
            "user_click_chatnow" => activity(Activity::OpenedChat),
            "user_reacted_message" => activity(Activity::reaction(&self.message.react_icon)),
            "user_submit_info" if self.info.phone.is_empty() => activity(Activity::SharedContact),
            "user_submit_info" => Some(InboundKind::Message(Content::text(&*self.info.phone))),
            name => match name.split_once("_send_")? {
                (_, what) if what.starts_with("group") => None,
                ("user" | "anonymous", what) => Some(InboundKind::Message(self.content(what))),
                ("oa", what) => {
                    let content = self.content(what.trim_start_matches("anonymous_"));
                    Some(InboundKind::Echo { author: self.author(), content })
                }
                _ => None,
            },
        }
    }

    fn author(&self) -> EchoAuthor {
        if self.sender.admin_id.is_empty() {
            EchoAuthor::Unsigned { message_id: self.message.msg_id.to_string() }
        } else {
            EchoAuthor::Staff
        }
    }

    /// `what` is the end of the event's name: `text`, `image` and so on.
    fn content(&self, what: &str) -> Content {
        let Message { text, attachments: FirstItems(attachments), .. } = &self.message;
        let mut attached: Vec<_> = attachments.iter().map(Attached::to_attachment).collect();
        if attached.is_empty() && what != "text" {
            attached.push(attachment(attachment_kind(what), None));
        }
        // Beside text, a link is only the preview of an address in it.
        if !text.is_empty() && matches!(what, "text" | "link") {
            attached.retain(|attachment| attachment.kind != AttachmentKind::Link);
        }
        let quotes = Some(quoted_id(&self.message.quote_msg_id)).filter(|id| !id.is_empty());
        Content { quotes, ..content(text.to_string(), attached) }
    }
}

impl Attached {
    fn to_attachment(&self) -> Attachment {
        let Media { url, description, coordinates } = &self.payload;
        pin(&coordinates.latitude, &coordinates.longitude).unwrap_or_else(|| Attachment {
            title: label(description),
            ..attachment(attachment_kind(&self.r#type), url.clone().filled())
        })
    }
}

fn attachment_kind(name: &str) -> AttachmentKind {
    match name {
        "sticker" | "gif" => AttachmentKind::Sticker,
        "image" => AttachmentKind::Image,
        "audio" => AttachmentKind::Audio,
        "video" => AttachmentKind::Video,
        "file" => AttachmentKind::File,
        "location" => AttachmentKind::Location,
        "link" => AttachmentKind::Link,
        _ => AttachmentKind::Other,
    }
}
