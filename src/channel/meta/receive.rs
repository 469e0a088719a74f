//! Meta's webhook: batches of events, in one format for a Page and for an Instagram account.

use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;

use super::{
    MessengerSettings,
    message::{Message, Postback, Source},
    webhook::is_signed,
};
use crate::{
    channel::{
        LARGE_BODY_BYTES,
        incoming::{Rejection, fingerprint, message_id, sent_at},
        wire::{Party, Scalar, or_default},
    },
    domain::{Activity, Channel, Content, CustomerId, Inbound, InboundKind},
};

const MAX_TIME_BYTES: usize = 32;

/// The Page or Instagram account whose events are wanted.
pub struct Account<'a> {
    pub channel: Channel,
    /// What a webhook's body calls this kind of account.
    pub object: &'static str,
    pub id: &'a str,
    pub settings: &'a MessengerSettings,
}

/// The account's events, oldest first.
pub fn receive(
    account: &Account,
    signature: Option<&[u8]>,
    body: &[u8],
) -> Result<Vec<Inbound>, Rejection> {
    let signed = is_signed(&account.settings.app_secret, signature, body);
    if !signed && body.len() > LARGE_BODY_BYTES {
        return Err(Rejection::Unsigned);
    }
    let events = serde_json::from_slice(body)
        .map(|batch: Batch| batch.entries_of(account).flat_map(|entry| entry.events(account)));
    if !signed {
        let ours = events.is_ok_and(|mut events| events.next().is_some());
        return Err(if ours { Rejection::Forged } else { Rejection::Unsigned });
    }
    let mut events: Vec<_> = events.map_err(|_| Rejection::Malformed)?.collect();
    events.sort_by_key(|event| event.sent_at);
    Ok(events)
}

/// A webhook's body. Each entry and event is parsed separately, so that a malformed one does not lose the others.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Batch<'a> {
    object: Scalar,
    #[serde(borrow)]
    entry: Vec<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entry<'a> {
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
    postback: Option<Postback>,
    reaction: Option<Reaction>,
    #[serde(deserialize_with = "or_default")]
    referral: Option<Source>,
    pass_thread_control: Option<IgnoredAny>,
    take_thread_control: Option<IgnoredAny>,
    request_thread_control: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reaction {
    action: Scalar,
    emoji: Scalar,
}

impl<'a> Batch<'a> {
    /// Parses the body only if it contains `word`, which spares most bodies a second parse.
    /// Otherwise, or if it is malformed, the batch is empty.
    pub fn if_containing(word: &str, body: &'a [u8]) -> Self {
        let text = str::from_utf8(body).ok().filter(|text| text.contains(word));
        text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
    }

    /// The unparsed entries, or none if the batch is about another kind of `object`.
    pub fn raw_entries(self, object: &str) -> Vec<&'a RawValue> {
        if &*self.object == object { self.entry } else { Vec::new() }
    }

    pub fn entries_of(self, account: &Account) -> impl Iterator<Item = Entry<'a>> {
        self.raw_entries(account.object)
            .into_iter()
            .filter_map(|raw| serde_json::from_str::<Entry>(raw.get()).ok())
            .filter(move |entry| &*entry.id == account.id)
    }
}

impl Entry<'_> {
    fn events(mut self, account: &Account) -> Vec<Inbound> {
        // The entry's time is hashed once for each event that lacks a timestamp, so its length is capped.
        if self.time.len() > MAX_TIME_BYTES {
            self.time = Scalar::default();
        }
        let owned =
            self.messaging.iter().filter_map(|raw| self.read(raw, account, InboundKind::Message));
        let watched =
            self.standby.iter().filter_map(|raw| self.read(raw, account, InboundKind::Standby));
        owned.chain(watched).collect()
    }

    fn read(
        &self,
        raw: &RawValue,
        account: &Account,
        wrote: fn(Content) -> InboundKind,
    ) -> Option<Inbound> {
        let mut event: Event = serde_json::from_str(raw.get()).ok()?;
        // Some of the inbox's automatic replies lack `is_echo`.
        let from_shop = *event.sender.id == *self.id
            || event.message.as_ref().is_some_and(|message| message.is_echo);
        let party = if from_shop { &event.recipient } else { &event.sender };
        let customer = CustomerId::new(account.channel, &party.id).ok()?;
        let stamp = std::mem::take(&mut event.timestamp);
        let stamp = if stamp.is_empty() { &self.time } else { &stamp };
        let message_id = event.message_id();
        let own_id = message_id.clone().filter(|_| !event.changes_a_message());
        let id = own_id.unwrap_or_else(|| fingerprint(&[raw.get().as_bytes(), stamp.as_bytes()]));
        let kind = match from_shop {
            true => event.message?.into_echo(account)?,
            false => event.into_kind(wrote)?,
        };
        let sent_at = sent_at(stamp);
        Some(Inbound { customer, id, message_id, sent_at, name: None, alias: None, kind })
    }
}

impl Event {
    fn message_id(&self) -> Option<String> {
        let message = self.message.as_ref().or(self.message_edit.as_ref());
        let mid = message.map(|message| &message.mid);
        message_id(mid.or(self.postback.as_ref().map(|postback| &postback.mid))?)
    }

    /// An edit or an unsend carries the `mid` of its message, and so needs an id of its own.
    fn changes_a_message(&self) -> bool {
        self.message.as_ref().map_or(self.message_edit.is_some(), |message| message.is_deleted)
    }

    fn into_kind(mut self, wrote: fn(Content) -> InboundKind) -> Option<InboundKind> {
        let activity = |what| Some(InboundKind::Activity(what));
        let referral = self.referral.take().map(Source::into_referral);
        let referred = |mut content: Content| {
            content.referral = content.referral.or_else(|| referral.clone());
            Some(wrote(content))
        };
        match self {
            Self { message: Some(Message { is_deleted: true, .. }), .. } => {
                Some(InboundKind::Unsent)
            }
            Self { message: Some(message), .. } => referred(message.into_content()),
            Self { message_edit: Some(message), .. } => message.into_edit().map(wrote),
            Self { postback: Some(postback), .. } => referred(postback.into_content()),
            Self { reaction: Some(reaction), .. } => match &*reaction.action {
                "unreact" => activity(Activity::Unreacted),
                _ => activity(Activity::reaction(&reaction.emoji)),
            },
            Self { pass_thread_control: Some(_), .. } => activity(Activity::ThreadPassed),
            Self { take_thread_control: Some(_), .. } => activity(Activity::ThreadTaken),
            Self { request_thread_control: Some(_), .. } => activity(Activity::ThreadRequested),
            _ => referral.map(InboundKind::Referral),
        }
    }
}
