//! The Page's webhook: batches of events.

use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;

use super::MessengerSettings;
use crate::{
    channel::{
        LARGE_BODY_BYTES,
        incoming::{
            MAX_ATTACHMENTS, Rejection, attachment, content, fingerprint, quoted_id, sent_at,
        },
        meta,
        wire::{FirstItems, Party, Scalar, or_default},
    },
    domain::{
        Activity, Attachment, AttachmentKind, Channel, Content, CustomerId, EchoAuthor, Inbound,
        InboundKind,
    },
};

const MAX_TIME_BYTES: usize = 32;
/// The thumb, in its three sizes.
const LIKE_STICKERS: [&str; 3] = ["369239263222822", "369239343222814", "369239383222810"];

/// The events of this shop's Page, oldest first.
pub fn receive(
    settings: &MessengerSettings,
    signature: Option<&[u8]>,
    body: &[u8],
) -> Result<Vec<Inbound>, Rejection> {
    let signed = meta::is_signed(&settings.app_secret, signature, body);
    if !signed && body.len() > LARGE_BODY_BYTES {
        return Err(Rejection::Unsigned);
    }
    let events = serde_json::from_slice(body)
        .map(|batch: Batch| batch.entries_of(&settings.page_id).flat_map(Entry::events));
    if !signed {
        let ours = events.is_ok_and(|mut events| events.next().is_some());
        return Err(if ours { Rejection::Forged } else { Rejection::Unsigned });
    }
    let mut events: Vec<_> = events.map_err(|_| Rejection::Malformed)?.collect();
    events.sort_by_key(|event| event.sent_at);
    for event in &mut events {
        // Nobody types through the app that the bot runs as.
        if let InboundKind::Echo { author, .. } = &mut event.kind
            && matches!(author, EchoAuthor::Inbox { app: Some(app) } if *app == settings.app_id)
        {
            *author = EchoAuthor::Automatic;
        }
    }
    Ok(events)
}

/// Entries and events stay unparsed until their turn, so that an odd one costs only itself.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Batch<'a> {
    object: Scalar,
    #[serde(borrow)]
    entry: Vec<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Entry<'a> {
    id: Scalar,
    time: Scalar,
    #[serde(borrow, deserialize_with = "or_default")]
    pub messaging: Vec<&'a RawValue>,
    #[serde(borrow, deserialize_with = "or_default")]
    standby: Vec<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    #[serde(deserialize_with = "or_default")]
    sender: Party,
    #[serde(deserialize_with = "or_default")]
    recipient: Party,
    timestamp: Scalar,
    message: Option<Message>,
    message_edit: Option<Message>,
    postback: Option<Button>,
    reaction: Option<Reaction>,
    referral: Option<IgnoredAny>,
    pass_thread_control: Option<IgnoredAny>,
    take_thread_control: Option<IgnoredAny>,
    request_thread_control: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    mid: Scalar,
    text: Scalar,
    #[serde(deserialize_with = "or_default")]
    attachments: FirstItems<Attached, MAX_ATTACHMENTS>,
    #[serde(deserialize_with = "or_default")]
    quick_reply: Button,
    #[serde(deserialize_with = "or_default")]
    reply_to: Option<Quoted>,
    #[serde(deserialize_with = "or_default")]
    is_echo: bool,
    #[serde(deserialize_with = "or_default")]
    is_deleted: bool,
    app_id: Scalar,
    metadata: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Button {
    mid: Scalar,
    title: Scalar,
    payload: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Quoted {
    mid: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reaction {
    action: Scalar,
    emoji: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attached {
    r#type: Scalar,
    url: Scalar,
    #[serde(deserialize_with = "or_default")]
    payload: Media,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Media {
    url: Scalar,
    sticker_id: Scalar,
}

impl<'a> Batch<'a> {
    pub fn entries_of(self, page: &'a str) -> impl Iterator<Item = Entry<'a>> {
        let entries = if &*self.object == "page" { self.entry } else { Vec::new() };
        entries
            .into_iter()
            .filter_map(|raw| serde_json::from_str::<Entry>(raw.get()).ok())
            .filter(move |entry| &*entry.id == page)
    }
}

impl Entry<'_> {
    fn events(mut self) -> Vec<Inbound> {
        // The entry's time is hashed once for each event that lacks a timestamp, so its length is capped.
        if self.time.len() > MAX_TIME_BYTES {
            self.time = Scalar::default();
        }
        let owned = self.messaging.iter().filter_map(|raw| self.read(raw, InboundKind::Message));
        let watched = self.standby.iter().filter_map(|raw| self.read(raw, InboundKind::Standby));
        owned.chain(watched).collect()
    }

    fn read(&self, raw: &RawValue, wrote: fn(Content) -> InboundKind) -> Option<Inbound> {
        let mut event: Event = serde_json::from_str(raw.get()).ok()?;
        // Some of the inbox's automatic replies lack `is_echo`.
        let from_page = *event.sender.id == *self.id
            || event.message.as_ref().is_some_and(|message| message.is_echo);
        let party = if from_page { &event.recipient } else { &event.sender };
        let customer = CustomerId::new(Channel::Messenger, &party.id).ok()?;
        let stamp = std::mem::take(&mut event.timestamp);
        let stamp = if stamp.is_empty() { &self.time } else { &stamp };
        let id = event
            .own_id()
            .unwrap_or_else(|| fingerprint(&[raw.get().as_bytes(), stamp.as_bytes()]));
        let about = event.message.as_ref().or(event.message_edit.as_ref());
        let message_id = about.and_then(|message| message.mid.clone().filled());
        let kind = if from_page { event.message?.into_echo()? } else { event.into_kind(wrote)? };
        let sent_at = sent_at(stamp);
        Some(Inbound { customer, id, message_id, sent_at, name: None, alias: None, kind })
    }
}

impl Event {
    /// Edits, reactions and unsends carry the `mid` of the message that they are about.
    fn own_id(&self) -> Option<String> {
        let message = self.message.as_ref().filter(|message| !message.is_deleted);
        let mid = message.map(|message| &message.mid);
        mid.or(self.postback.as_ref().map(|postback| &postback.mid))?.clone().filled()
    }

    fn into_kind(self, wrote: fn(Content) -> InboundKind) -> Option<InboundKind> {
        let activity = |what| Some(InboundKind::Activity(what));
        match self {
            Self { message: Some(Message { is_deleted: true, .. }), .. } => {
                Some(InboundKind::Unsent)
            }
            Self { message: Some(message), .. } => Some(wrote(message.into_content())),
            Self { message_edit: Some(message), .. } => {
                Some(wrote(Content { edited: true, ..message.into_content() }))
            }
            Self { postback: Some(Button { title, payload, .. }), .. } => {
                let button = payload.filled();
                let text = title.filled().or_else(|| button.clone()).unwrap_or_default();
                Some(wrote(Content { button, ..content(text, Vec::new()) }))
            }
            Self { reaction: Some(reaction), .. } => match &*reaction.action {
                "unreact" => activity(Activity::Unreacted),
                _ => activity(Activity::reaction(&reaction.emoji)),
            },
            Self { referral: Some(_), .. } => activity(Activity::CameFromLink),
            Self { pass_thread_control: Some(_), .. } => activity(Activity::ThreadPassed),
            Self { take_thread_control: Some(_), .. } => activity(Activity::ThreadTaken),
            Self { request_thread_control: Some(_), .. } => activity(Activity::ThreadRequested),
            _ => None,
        }
    }
}

impl Message {
    fn into_echo(self) -> Option<InboundKind> {
        let author = match self.metadata.parse() {
            Ok(part) => EchoAuthor::Bot(part),
            Err(()) => EchoAuthor::Inbox { app: self.app_id.clone().filled() },
        };
        (!self.is_deleted).then(|| InboundKind::Echo { author, content: self.into_content() })
    }

    fn into_content(self) -> Content {
        let is_preview =
            |attached: &Attached| &*attached.r#type == "fallback" && !self.text.is_empty();
        let attachments = self.attachments.0.into_iter().filter(|attached| !is_preview(attached));
        let attachments = attachments.map(Attached::into_attachment).collect();
        let button = self.quick_reply.payload.filled();
        // A reply to a story has no `mid`, and is a quote all the same.
        let quotes = self.reply_to.map(|quoted| quoted_id(&quoted.mid));
        Content { button, quotes, ..content(self.text.into_string(), attachments) }
    }
}

impl Attached {
    fn into_attachment(self) -> Attachment {
        let sticker = &*self.payload.sticker_id;
        let kind = match &*self.r#type {
            _ if LIKE_STICKERS.contains(&sticker) => AttachmentKind::Like,
            // Stickers used to come as images.
            _ if !sticker.is_empty() => AttachmentKind::Sticker,
            "sticker" => AttachmentKind::Sticker,
            "image" => AttachmentKind::Image,
            "audio" => AttachmentKind::Audio,
            "video" => AttachmentKind::Video,
            "file" => AttachmentKind::File,
            "location" => AttachmentKind::Location,
            "fallback" | "post" | "ig_post" | "reel" | "ig_reel" => AttachmentKind::Link,
            _ => AttachmentKind::Other,
        };
        attachment(kind, self.payload.url.filled().or(self.url.filled()))
    }
}
