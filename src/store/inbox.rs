//! Accepting a webhook's events.

use std::time::Duration;

use serde::Serialize;
use tokio::task::yield_now;

use super::{
    Claimed, Store, StoreError, UnmarkedMessage,
    entry::{Entry, Name},
    queue::ClaimToken,
    script::{json_text, retry_for},
};
use crate::{
    channel::{Echo, rules},
    domain::{
        Activity, Answer, CustomerId, EchoAuthor, Inbound, InboundKind, Mentions, PartId,
        audit::Event,
    },
};

/// Under Meta's five seconds for an answer to its webhook.
pub(super) const ACCEPT_TIMEOUT: Duration = Duration::from_millis(3500);

#[derive(Serialize)]
pub(super) struct AcceptArgs<'a> {
    events: Vec<Arrival<'a>>,
    lease: &'a str,
    claim: usize,
}

/// Runs on a full Redis too. For what may be the echo of our own send, since losing that would repeat the send.
#[derive(Serialize)]
pub(super) struct AcceptWhenFull<'a>(AcceptArgs<'a>);

impl Store {
    /// Stores the events that are new, and leases up to `claim` conversations that are due.
    pub async fn accept(&self, events: &[Inbound], claim: usize) -> Result<Claimed, StoreError> {
        let claim_token = ClaimToken::new();
        let args = AcceptArgs { events: arrivals(events).await, lease: &claim_token.token, claim };
        let reply = if args.events.iter().all(Arrival::may_be_own_echo) {
            let args = AcceptWhenFull(args);
            retry_for(ACCEPT_TIMEOUT, || self.run(&args)).await?
        } else {
            retry_for(ACCEPT_TIMEOUT, || self.run(&args)).await?
        };
        Ok(Claimed::new(reply, &claim_token))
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
    /// The platform's id for the message, and for the one that it replies to.
    platform_id: Option<&'a str>,
    quotes: Option<&'a str>,
    is_edit: bool,
    sent_at: i64,
    name: Option<Name>,
    alias: Option<&'a str>,
    /// Set for an echo that may be of our own send, whatever its kind says.
    unmarked: Option<UnmarkedMessage>,
    #[serde(flatten)]
    kind: ArrivalKind<'a>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum ArrivalKind<'a> {
    Message {
        entry: Entry,
        wordless: bool,
        /// As JSON. It waits with the message, whose turn then need not read it again.
        mentions: String,
        answer: Option<AnswerKind>,
        /// How many photos and voice notes it has to fetch.
        files: usize,
        awaits_question: bool,
    },
    Standby {
        entry: Entry,
    },
    /// Something that the customer did, which needs no answer.
    Note {
        entry: Entry,
    },
    Referral {
        entry: Entry,
    },
    /// The echo of a part that we sent.
    OwnEcho {
        part: &'a PartId,
    },
    Staff {
        entry: Entry,
    },
    /// From the platform's inbox: staff, or a greeting, which is logged `as_automatic`.
    Inbox {
        entry: Entry,
        as_automatic: Entry,
    },
    Automatic {
        entry: Entry,
    },
    /// Ours if its id or text matches a send, and otherwise automatic.
    Unsigned {
        entry: Entry,
        message_id: &'a str,
        text: &'a str,
    },
}

/// How a message may answer a summary.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum AnswerKind {
    Tap,
    Typed,
}

impl Arrival<'_> {
    fn may_be_own_echo(&self) -> bool {
        self.unmarked.is_some()
            || matches!(self.kind, ArrivalKind::OwnEcho { .. } | ArrivalKind::Unsigned { .. })
    }
}

impl<'a> From<&'a Inbound> for Arrival<'a> {
    fn from(inbound: &'a Inbound) -> Self {
        let content = match &inbound.kind {
            InboundKind::Message(content) | InboundKind::Standby(content) => Some(content),
            _ => None,
        };
        Self {
            customer: &inbound.customer,
            id: &inbound.id,
            platform_id: inbound.message_id.as_deref(),
            quotes: content.and_then(|content| content.quotes.as_deref()),
            is_edit: content.is_some_and(|content| content.edited),
            sent_at: inbound.sent_at.as_millisecond(),
            name: inbound.name.as_deref().map(Name::new),
            alias: inbound.alias.as_deref(),
            unmarked: unmarked_echo(inbound),
            kind: (&inbound.kind).into(),
        }
    }
}

fn unmarked_echo(inbound: &Inbound) -> Option<UnmarkedMessage> {
    let InboundKind::Echo { author, content } = &inbound.kind else { return None };
    let is_unmarked = rules(inbound.customer.channel()).echo == Echo::Unmarked
        && !matches!(author, EchoAuthor::Bot(_));
    is_unmarked
        .then(|| UnmarkedMessage { id: inbound.message_id.clone(), text: content.text.clone() })
}

impl<'a> From<&'a InboundKind> for ArrivalKind<'a> {
    fn from(kind: &'a InboundKind) -> Self {
        match kind {
            InboundKind::Message(content) => {
                let mentions = Mentions::in_text(&content.text);
                Self::Message {
                    entry: Entry::message(content, &mentions),
                    wordless: content.is_gesture(),
                    files: content.attachments.iter().filter(|it| it.has_media()).count(),
                    awaits_question: content.awaits_question(),
                    mentions: json_text(&mentions),
                    answer: Answer::in_message(content).map(|answer| match answer {
                        Answer::Tap { .. } => AnswerKind::Tap,
                        _ => AnswerKind::Typed,
                    }),
                }
            }
            InboundKind::Standby(content) => {
                Self::Standby { entry: Entry::from(&Event::Standby(content.clone())) }
            }
            InboundKind::Activity(what) => {
                Self::Note { entry: Entry::from(&Event::Activity { what: what.clone() }) }
            }
            InboundKind::Referral(referral) => {
                Self::Referral { entry: Entry::from(&Event::Referral(referral.clone())) }
            }
            // Only if it names no message. See `Store::unsend`.
            InboundKind::Unsent => {
                Self::Note { entry: Entry::from(&Event::Activity { what: Activity::Unsent }) }
            }
            InboundKind::Echo { author, content } => {
                let by_staff =
                    || Entry::from(&Event::StaffReply { staff: None, content: content.clone() });
                let echo = || Entry::from(&Event::Echo(content.clone()));
                match author {
                    EchoAuthor::Bot(part) => Self::OwnEcho { part },
                    EchoAuthor::Staff => Self::Staff { entry: by_staff() },
                    EchoAuthor::Inbox { .. } => {
                        Self::Inbox { entry: by_staff(), as_automatic: echo() }
                    }
                    EchoAuthor::Unsigned { message_id } => {
                        Self::Unsigned { entry: echo(), message_id, text: &content.text }
                    }
                    EchoAuthor::Automatic => Self::Automatic { entry: echo() },
                }
            }
        }
    }
}
