//! Audit events on their way into and out of a log.

use jiff::{Timestamp, fmt::serde::timestamp::millisecond};
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::Value;

use super::StoreError;
use crate::domain::{
    Content, CustomerId, Draft, FlagReason, Link, Mentions, Notification, OrderNumber, Part,
    Request, Ticket,
    audit::{Event, ProofKind, ROUTINE_TOOLS, Record, Seq, StaffAction},
    text::fold_words,
};

/// An event as opaque text, with the little that the scripts need to know about it.
#[derive(Serialize)]
pub(super) struct Entry {
    json: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    notable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    flag: Option<FlagReason>,
    /// A hand-over whose question the owner may want to answer for good.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub for_review: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    terms: Vec<String>,
}

impl From<&Event> for Entry {
    fn from(event: &Event) -> Self {
        Self::new(event, terms(event))
    }
}

impl Entry {
    /// A customer's message, which staff can find by what it mentions.
    pub fn message(content: &Content, mentions: &Mentions) -> Self {
        Self::new(&Event::MessageIn(content.clone()), mentioned_terms(mentions))
    }

    fn new(event: &Event, terms: Vec<String>) -> Self {
        let flag = match event {
            Event::Handover { reason, .. } => Some(*reason),
            _ => None,
        };
        Self {
            json: serde_json::to_string(event).expect("an event is plain data"),
            notable: event.is_error() || !is_routine(event.name(), event.tool()),
            terms,
            flag,
            for_review: matches!(flag, Some(FlagReason::StaffCalled | FlagReason::NoAnswer)),
        }
    }
}

pub(super) fn entries(events: &[Event]) -> Vec<Entry> {
    events.iter().map(Entry::from).collect()
}

/// Reads a log's `[milliseconds, event]`.
pub(super) fn record(
    customer: Option<&CustomerId>,
    seq: Seq,
    stored: &str,
) -> Result<Record, StoreError> {
    let (ms, event) = serde_json::from_str(stored)?;
    let time = Timestamp::from_millisecond(ms).map_err(|_| StoreError::Unreadable)?;
    Ok(Record { time, customer: customer.cloned(), seq, event })
}

/// An event that a script sends along with its place in the log.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Logged {
    pub seq: Seq,
    stored: String,
    /// Only on a waiting message.
    #[serde(default)]
    pub sent_at: i64,
    /// Only on a waiting message: its [`Mentions`] as JSON.
    pub mentions: Option<String>,
}

impl Logged {
    /// The request that this event made.
    pub fn request(&self) -> Option<(Seq, Request)> {
        let Event::RequestMade { request } = self.record()?.event else { return None };
        Some((self.seq, request))
    }

    pub fn record(&self) -> Option<Record> {
        record(None, self.seq, &self.stored).ok()
    }
}

/// Whether it is part of an ordinary answer, as most of the log is.
pub(super) fn is_routine(event: &str, tool: Option<&str>) -> bool {
    ["message_in", "comment", "model_call", "tool_call", "reply", "delivery"].contains(&event)
        && tool.is_none_or(|tool| ROUTINE_TOOLS.contains(&tool))
}

fn mentioned_terms(Mentions { phones, numbers, .. }: &Mentions) -> Vec<String> {
    const MOST: usize = 8;
    let numbers = numbers.iter().map(ToString::to_string).filter(|number| number.len() >= 3);
    phones.iter().map(ToString::to_string).chain(numbers).take(MOST).collect()
}

/// The phones and order numbers that staff can find the conversation by.
fn terms(event: &Event) -> Vec<String> {
    let mentioned = |text| mentioned_terms(&Mentions::in_text(text));
    match event {
        Event::StaffAction {
            action: StaffAction::Link | StaffAction::CreateOrder,
            detail: Some(detail),
            ..
        } => mentioned(detail),
        Event::Comment(content) => mentioned(&content.text),
        Event::RequestApproved { order_id, .. }
        | Event::RequestConfirmed { order_id: Some(order_id), .. } => mentioned(order_id),
        // An order that the chat's id or a link led to may never have been typed.
        Event::ToolCall(call)
            if matches!(call.proof, Some(ProofKind::ChatId | ProofKind::StaffLink)) =>
        {
            let result: Value = serde_json::from_str(&call.result).unwrap_or_default();
            let number = result["order_id"].as_str().and_then(|id| id.parse::<OrderNumber>().ok());
            number.iter().map(ToString::to_string).collect()
        }
        _ => Vec::new(),
    }
}

/// A customer's name as the scripts take it.
#[derive(Serialize)]
pub(super) struct Name {
    text: String,
    terms: Vec<String>,
}

impl Name {
    pub fn new(name: &str) -> Self {
        let text: String = name.trim().chars().take(80).collect();
        Self { terms: name_terms(&fold_words(&text)), text }
    }
}

/// The name from each of its words on, since a Vietnamese name is called by its last word.
fn name_terms(words: &str) -> Vec<String> {
    let words: Vec<_> = words.split_whitespace().collect();
    (0..words.len()).map(|start| words[start..].join("_")).collect()
}

/// Links are kept as JSON text, which the scripts compare and never read.
pub(super) fn links<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Link>, D::Error> {
    let stored = Vec::<String>::deserialize(deserializer)?;
    stored.iter().map(|link| serde_json::from_str(link).map_err(D::Error::custom)).collect()
}

/// A [`Notification`] as the scripts take it.
#[derive(Serialize)]
pub(super) struct NotificationArgs {
    entry: Entry,
    parts: Vec<Part>,
}

impl From<Notification> for NotificationArgs {
    fn from(Notification { text, parts }: Notification) -> Self {
        Self { entry: Entry::from(&Event::Reply { text, pictures: Vec::new() }), parts }
    }
}

/// A conversation's draft, as `read_draft` gives it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredDraft {
    made: Logged,
    ticket: Ticket,
    #[serde(default, with = "millisecond::optional")]
    shown_at: Option<Timestamp>,
    #[serde(default)]
    eclipsed: bool,
    #[serde(default)]
    message_ids: Vec<String>,
}

impl StoredDraft {
    pub fn read(&self) -> Option<Draft> {
        let (seq, request) = self.made.request()?;
        let Self { ticket, shown_at, eclipsed, .. } = *self;
        Some(Draft {
            seq,
            request,
            ticket,
            shown_at,
            is_last_said: !eclipsed,
            message_ids: self.message_ids.clone(),
        })
    }
}
