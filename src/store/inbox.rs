//! Accepting a webhook's events.

use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};
use tokio::task::yield_now;

use super::{
    Claimed, Store, StoreError,
    entry::{Entry, named},
    queue::Bid,
    script::{Lua, retry_for, script},
};
use crate::domain::{CustomerId, EchoAuthor, Inbound, InboundKind, Mentions, PartId, audit::Event};

static ACCEPT: Lua = script!("accept", flags "", uses "conversation", "outbox", "queue", "staff");
/// For what may be the echo of our own send, since losing that would repeat the send.
static ACCEPT_WHEN_FULL: Lua =
    script!("accept", flags "allow-oom", uses "conversation", "outbox", "queue", "staff");

/// Under Meta's five seconds for an answer to its webhook.
const ACCEPT_TIMEOUT: Duration = Duration::from_millis(3500);

impl Store {
    /// Stores the events that are new, and leases up to `claim` conversations that are due.
    pub async fn accept(&self, events: &[Inbound], claim: usize) -> Result<Claimed, StoreError> {
        let bid = Bid::new();
        let events = arrivals(events).await;
        let script =
            if events.iter().all(Arrival::may_be_own_echo) { &ACCEPT_WHEN_FULL } else { &ACCEPT };
        let args = json!({ "events": events, "lease": bid.token, "claim": claim });
        Ok(Claimed::new(retry_for(ACCEPT_TIMEOUT, || self.run(script, &args)).await?, &bid))
    }
}

/// Reading a long message takes milliseconds, so other work gets a turn between those of a batch.
async fn arrivals(events: &[Inbound]) -> Vec<Arrival<'_>> {
    let mut arrivals = Vec::with_capacity(events.len());
    for event in events {
        if !arrivals.is_empty() {
            yield_now().await;
        }
        arrivals.push(event.into());
    }
    arrivals
}

/// An event as `accept.lua` reads it.
#[derive(Serialize)]
struct Arrival<'a> {
    customer: &'a CustomerId,
    id: &'a str,
    sent_at: i64,
    name: Option<Value>,
    alias: Option<&'a str>,
    kind: &'static str,
    entry: Option<Entry>,
    wordless: bool,
    /// As JSON. It waits with the message, whose turn then need not read it again.
    mentions: Option<String>,
    as_automatic: Option<Entry>,
    part: Option<&'a PartId>,
    message_id: Option<&'a str>,
    text: Option<&'a str>,
}

impl Arrival<'_> {
    fn may_be_own_echo(&self) -> bool {
        self.part.is_some() || self.message_id.is_some()
    }
}

impl<'a> From<&'a Inbound> for Arrival<'a> {
    fn from(inbound: &'a Inbound) -> Self {
        let arrival = |kind, event: Option<Event>| Self {
            customer: &inbound.customer,
            id: &inbound.id,
            sent_at: inbound.sent_at.as_millisecond(),
            name: inbound.name.as_deref().map(named),
            alias: inbound.alias.as_deref(),
            kind,
            entry: event.as_ref().map(Entry::from),
            wordless: false,
            mentions: None,
            as_automatic: None,
            part: None,
            message_id: None,
            text: None,
        };
        match &inbound.kind {
            InboundKind::Message(content) => {
                let mentions = Mentions::in_text(&content.text);
                Self {
                    entry: Some(Entry::message(content, &mentions)),
                    wordless: !content.has_words() && !content.needs_eyes(),
                    mentions: Some(json!(mentions).to_string()),
                    ..arrival("message", None)
                }
            }
            InboundKind::Standby(content) => {
                arrival("standby", Some(Event::Standby(content.clone())))
            }
            InboundKind::Activity(what) => {
                arrival("note", Some(Event::Activity { what: what.clone() }))
            }
            InboundKind::Echo { author, content } => {
                let by_staff = || Some(Event::StaffReply { staff: None, content: content.clone() });
                let echo = || Event::Echo(content.clone());
                match author {
                    EchoAuthor::Bot(part) => Self { part: Some(part), ..arrival("note", None) },
                    EchoAuthor::Staff => arrival("staff", by_staff()),
                    EchoAuthor::Inbox { .. } => Self {
                        as_automatic: Some((&echo()).into()),
                        ..arrival("inbox", by_staff())
                    },
                    EchoAuthor::Unsigned { message_id } => Self {
                        message_id: Some(message_id),
                        text: Some(&content.text),
                        ..arrival("automatic", Some(echo()))
                    },
                    EchoAuthor::Automatic => arrival("automatic", Some(echo())),
                }
            }
        }
    }
}
