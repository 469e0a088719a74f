//! What the platforms' webhooks have in common.

use jiff::Timestamp;

use super::wire::Scalar;
use crate::{
    crypto::sha256,
    domain::{
        Attachment, AttachmentKind, CommentEvent, Content, CustomerId, Inbound, text::shorten,
    },
};

/// One thing that a webhook reports.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Event(Inbound),
    Comment(CommentEvent),
    /// The customer asks for their data to be erased. At least one of the two names them.
    Withdrawal {
        customer: Option<CustomerId>,
        alias: Option<String>,
        /// As the audit log names it.
        platform: &'static str,
    },
    Policy(PolicyNotice),
}

/// What Meta has done about the Page breaking one of its policies. Its faults are the Page's.
#[derive(Clone, Debug, PartialEq)]
pub enum PolicyNotice {
    Warning { reason: Option<String> },
    Block { reason: Option<String> },
    Unblock,
}

/// Why a webhook's request gives no events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// An event for this shop with a bad signature, as arrives when a secret is set wrongly.
    Forged,
    /// Anything else without a good signature.
    Unsigned,
    /// Well signed, but not the platform's format.
    Malformed,
}

/// The most attachments that are kept of one message. Staff see the rest in the platform's inbox.
pub(super) const MAX_ATTACHMENTS: usize = 50;
const MAX_ID_CHARS: usize = 300;
/// Enough of a post's words to tell what it offers.
const MAX_LABEL_CHARS: usize = 500;
const MAX_URL_BYTES: usize = 4096;
/// Unix times from here up are milliseconds: this is 1973 in those, and the year 5138 in seconds.
const FIRST_MILLISECOND_COUNT: i64 = 100_000_000_000;

/// Reads a Unix time in seconds or milliseconds. A time that is missing or in the future becomes now.
pub(super) fn sent_at(stamp: &Scalar) -> Timestamp {
    let now = Timestamp::now();
    let time = match stamp.number() {
        Some(count @ FIRST_MILLISECOND_COUNT..) => Timestamp::from_millisecond(count).ok(),
        Some(count @ 1..) => Timestamp::from_second(count).ok(),
        _ => None,
    };
    time.map_or(now, |time| time.min(now))
}

/// An id for an event that has none of its own. A redelivery repeats the event's bytes.
pub(super) fn fingerprint(pieces: &[&[u8]]) -> String {
    hex::encode(&sha256(pieces)[..16])
}

/// A message's own id. `None` if it is blank, or too long to be real.
pub(super) fn message_id(id: &Scalar) -> Option<String> {
    id.clone().filled().filter(|id| id.chars().count() < MAX_ID_CHARS)
}

/// The id of a quoted message. One that is too long to be real is cut, and so matches none.
pub(super) fn quoted_id(id: &str) -> String {
    id.chars().take(MAX_ID_CHARS).collect()
}

/// An attachment that keeps its URL only if that is HTTP or HTTPS, since staff will click it.
pub(super) fn attachment(kind: AttachmentKind, url: Option<String>) -> Attachment {
    let url = url.filter(|url| url.starts_with("https://") || url.starts_with("http://"));
    Attachment::new(kind, url.filter(|url| url.len() <= MAX_URL_BYTES))
}

/// `None` unless the two are numbers that name a place on Earth.
pub(super) fn pin(latitude: &str, longitude: &str) -> Option<Attachment> {
    Attachment::pin(latitude.trim().parse().ok()?, longitude.trim().parse().ok()?)
}

/// A title or a `ref`, cut to a length that can be stored and shown. `None` if it is blank.
pub(super) fn label(text: &str) -> Option<String> {
    Some(shorten(text.trim(), MAX_LABEL_CHARS)).filter(|text| !text.is_empty())
}

/// A message's content. One with nothing readable gets an `Other` attachment, so that a person looks at it.
pub(super) fn content(text: String, mut attachments: Vec<Attachment>) -> Content {
    attachments.truncate(MAX_ATTACHMENTS);
    if text.is_empty() && attachments.is_empty() {
        attachments.push(attachment(AttachmentKind::Other, None));
    }
    Content { text, attachments, ..Content::default() }
}
