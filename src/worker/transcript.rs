//! From a conversation's log to the lines that the model reads.
//!
//! Square brackets mark what the system says there, so all other text loses its own.

use jiff::Timestamp;

use super::{
    memory::{Memory, is_too_long},
    photos::Photos,
};
use crate::{
    agent::{Line, Speaker},
    config::Profile,
    domain::{
        Attachment, AttachmentKind, Content, Language, Quoted, Referral,
        audit::{Event, Record, Seq},
        text::{shorten, without_brackets},
    },
    model::EARLIER_NOT_SHOWN,
    sentences::disclosure,
};

/// The store gives 40 messages at most, the waiting ones included.
const MAX_HISTORY_LINES: usize = 38;
/// In characters.
const MAX_HISTORY: usize = 8000;
/// In characters, of a quoted message or a title.
const MAX_EXCERPT: usize = 400;
/// In characters. Anyone can comment, so a long one must not cost much.
const MAX_COMMENT: usize = 1000;

pub struct Transcript<'a> {
    pub memory: &'a Memory,
    pub profile: &'a Profile,
    /// The records that a message may reply to.
    pub quotable: Vec<&'a Record>,
}

/// A customer's line in the making.
#[derive(Default)]
struct Message {
    pieces: Vec<String>,
    about: Vec<String>,
    photos: Vec<Vec<u8>>,
}

impl Transcript<'_> {
    /// The lines that the model is shown of the history, and the record that they start at if some are left out.
    /// Once they outgrow the limits, the older half goes at once: a start that moved with each turn could not be cached.
    pub fn history(&self, records: &[Record], photos: &mut Photos) -> (Vec<Line>, Option<Seq>) {
        let start = records.iter().position(|it| Some(it.seq) == self.memory.history_from);
        let numbered = |record: &Record| Some((record.seq, self.line(record, photos)?));
        let (seqs, mut lines): (Vec<_>, Vec<_>) =
            records[start.unwrap_or(0)..].iter().filter_map(numbered).unzip();
        let mut from = start.map(|start| records[start].seq);
        if count_too_old(&lines, MAX_HISTORY_LINES, MAX_HISTORY) > 0 {
            let half = count_too_old(&lines, MAX_HISTORY_LINES / 2 + 1, MAX_HISTORY / 2);
            // The newest line stays if it alone is over half of the limit.
            let dropped = half.min(count_too_old(&lines, 1, MAX_HISTORY));
            lines.drain(..dropped);
            from = seqs.get(dropped).copied();
        }
        if let (Some(_), Some(first)) = (from, lines.first()) {
            lines.insert(0, Line::new(Speaker::Customer, first.time, EARLIER_NOT_SHOWN));
        }
        (lines, from)
    }

    pub fn lines(&self, records: &[Record], photos: &mut Photos) -> Vec<Line> {
        records.iter().filter_map(|record| self.line(record, photos)).collect()
    }

    fn line(&self, record: &Record, photos: &mut Photos) -> Option<Line> {
        let line = |speaker, text: &str| Line::new(speaker, record.time, text);
        Some(match &record.event {
            Event::MessageIn(_) | Event::Standby(_) if self.is_withheld(record) => {
                line(Speaker::Customer, "[A message that was passed to staff]")
            }
            Event::MessageIn(content) | Event::Standby(content) => {
                let Message { pieces, about, photos } = self.message(content, photos);
                let (words, about) = (content.words().into_owned(), about.join(";\n"));
                Line { words, about, photos, ..line(Speaker::Customer, &pieces.join(" ")) }
            }
            Event::Comment(content) => comment_line(content, record.time),
            Event::Referral(referral) => {
                let about = referral.ad_title.clone().unwrap_or_default();
                Line { about, ..line(Speaker::Customer, &came_from(referral)) }
            }
            Event::Reply { text, .. } => {
                line(Speaker::Bot, &without_brackets(self.without_disclosure(text)))
            }
            Event::StaffReply { content, .. } => {
                line(Speaker::Staff, &without_brackets(&content.describe()))
            }
            Event::Echo(content) => line(Speaker::Shop, &without_brackets(&content.describe())),
            Event::StaffAction { .. } => {
                line(Speaker::Customer, "[Staff have dealt with everything above]")
            }
            _ => return None,
        })
    }

    /// The message's context, then its attachments, then its text.
    fn message(&self, content: &Content, photos: &mut Photos) -> Message {
        let mut message = Message::default();
        let late = content.sent_at.map(|at| self.profile.local_time(at));
        message.pieces.extend(late.map(|time| format!("[Sent {time}, and delivered late]")));
        if let Some(referral) = &content.referral {
            message.pieces.push(came_from(referral));
            message.about.extend(referral.ad_title.clone());
        }
        if content.edited {
            message.pieces.push("[Edited an earlier message, which now reads]".to_owned());
        }
        if content.is_reply() {
            let known = content.quoted.and_then(|quoted| self.quote(quoted, photos, &mut message));
            let words = known.unwrap_or_else(|| "an earlier message".to_owned());
            message.pieces.push(format!("[Replying to {words}]"));
        }
        for attachment in &content.attachments {
            let photo = photos.take(attachment);
            message.pieces.push(describe(attachment, photo.is_some()));
            message.about.extend(attachment.title.clone());
            message.photos.extend(photo);
        }
        message.pieces.extend(content.has_text().then(|| without_brackets(&content.text)));
        message
    }

    /// Words for the quoted message. Its topic and photos are added to `message`.
    fn quote(&self, quoted: Quoted, photos: &mut Photos, message: &mut Message) -> Option<String> {
        let record =
            self.quotable.iter().find(|it| it.seq == quoted.seq && !self.is_withheld(it))?;
        let (what, text) = match (&record.event, quoted.picture) {
            (Event::Reply { pictures, .. }, Some(index)) => {
                ("your picture of", self.profile.picture_subject(pictures.get(index)?))
            }
            (Event::Reply { text, .. }, None) => {
                ("your message", self.without_disclosure(text).to_owned())
            }
            (Event::MessageIn(content) | Event::Standby(content), _) => {
                message.photos.extend(content.attachments.iter().filter_map(|it| photos.take(it)));
                ("their own message", content.describe())
            }
            (other, _) => ("the shop's message", other.content()?.describe()),
        };
        let words = format!("{what} {}", excerpt(&text));
        message.about.push(shorten(&text, MAX_EXCERPT));
        Some(words)
    }

    /// Left in, the model would learn to repeat it.
    fn without_disclosure<'t>(&self, reply: &'t str) -> &'t str {
        let rest = |language| reply.strip_prefix(&disclosure(self.profile, language));
        rest(Language::Vi).or_else(|| rest(Language::En)).unwrap_or(reply)
    }

    fn is_withheld(&self, record: &Record) -> bool {
        self.memory.is_withheld(record) || record.event.content().is_some_and(is_too_long)
    }
}

/// How many of the oldest lines must go for the rest to fit.
fn count_too_old(lines: &[Line], max_lines: usize, max_chars: usize) -> usize {
    let mut chars = 0;
    let fits = |line: &&Line| {
        chars += line.text.chars().count();
        chars <= max_chars
    };
    lines.len() - lines.iter().rev().take(max_lines).take_while(fits).count()
}

/// A comment, as the model reads it in its own turn and in the chat that follows.
pub fn comment_line(comment: &Content, time: Timestamp) -> Line {
    let post = comment.attachments.first().and_then(|post| post.title.clone());
    let quoted = post.as_deref().map(|post| serde_json::json!(without_brackets(post)).to_string());
    let quoted = quoted.unwrap_or_else(|| "whose words are not known".to_owned());
    let words = shorten(&comment.text, MAX_COMMENT);
    let text = format!("[Commented under the post {quoted}] {}", without_brackets(&words));
    Line { words, about: post.unwrap_or_default(), ..Line::new(Speaker::Customer, time, &text) }
}

fn came_from(Referral { ad_title, reference }: &Referral) -> String {
    let source =
        ad_title.as_ref().map_or("a link".to_owned(), |title| format!("the ad {}", excerpt(title)));
    let reference =
        reference.as_ref().map(|reference| format!(", with the ref {}", excerpt(reference)));
    format!("[Came from {source}{}]", reference.unwrap_or_default())
}

fn describe(attachment: &Attachment, is_shown: bool) -> String {
    let name = match attachment.kind {
        AttachmentKind::Post => "Shared a post".to_owned(),
        AttachmentKind::Product => "Shared a product".to_owned(),
        AttachmentKind::Story => "Replying to the shop's story".to_owned(),
        AttachmentKind::StoryMention => "Mentioned the shop in their story".to_owned(),
        kind => kind.to_string(),
    };
    let title =
        attachment.title.as_ref().map(|title| format!(" {}", excerpt(title))).unwrap_or_default();
    match (&attachment.heard, attachment.map_link()) {
        (Some(heard), _) => format!("[Voice note, as heard] {}", without_brackets(heard)),
        (_, Some(link)) => {
            format!("[Pinned a place{title}, which can be an order's address: {link}]")
        }
        _ if is_shown => format!("[{name}{title}, shown above]"),
        _ => format!("[{name}{title}]"),
    }
}

/// Outside text for use inside a note: short, on one line and in quotes.
fn excerpt(text: &str) -> String {
    serde_json::json!(without_brackets(&shorten(text, MAX_EXCERPT))).to_string()
}

/// What the customer typed last that the model may read, newest first.
pub fn latest_texts<'a>(
    records: impl DoubleEndedIterator<Item = &'a Record>,
    memory: &Memory,
) -> Vec<&'a str> {
    let readable =
        records.rev().filter_map(|record| memory.readable(record)).map(|it| it.text.as_str());
    let mut size = 0;
    let fits = |text: &&str| {
        size += text.chars().count();
        size <= MAX_HISTORY
    };
    readable.take_while(fits).collect()
}
