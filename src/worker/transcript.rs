//! From a conversation's log to the lines that the model reads.

use super::memory::{Memory, is_too_long};
use crate::{
    agent::{Line, Speaker},
    config::Profile,
    domain::{
        Language,
        audit::{Event, Record},
    },
    sentences::disclosure,
};

/// In characters. Every call pays for the history again.
const MAX_HISTORY: usize = 8000;

/// The newest lines that fit in the history together.
pub fn history(records: &[Record], memory: &Memory, profile: &Profile) -> Vec<Line> {
    let (mut lines, mut size) = (lines(records, memory, profile), 0);
    let first_too_many = lines.iter().rposition(|line| {
        size += line.text.chars().count();
        size > MAX_HISTORY
    });
    lines.split_off(first_too_many.map_or(0, |index| index + 1))
}

pub fn lines(records: &[Record], memory: &Memory, profile: &Profile) -> Vec<Line> {
    let disclosures = [Language::Vi, Language::En].map(|language| disclosure(profile, language));
    let line = |record: &Record| {
        let (speaker, text) = match &record.event {
            Event::MessageIn(content) | Event::Standby(content) => {
                match memory.is_withheld(record) || is_too_long(content) {
                    true => (Speaker::Customer, "[A message that was passed to staff]".to_owned()),
                    false => (Speaker::Customer, content.describe()),
                }
            }
            // Left in, the model would learn to repeat it.
            Event::Reply { text, .. } => (
                Speaker::Bot,
                disclosures
                    .iter()
                    .find_map(|opening| text.strip_prefix(opening))
                    .unwrap_or(text)
                    .to_owned(),
            ),
            Event::StaffReply { content, .. } => (Speaker::Staff, content.describe()),
            Event::Echo(content) => (Speaker::Shop, content.describe()),
            Event::StaffAction { .. } => {
                (Speaker::Customer, "[Staff have dealt with everything above]".to_owned())
            }
            _ => return None,
        };
        Some(Line { speaker, time: record.time, text })
    };
    records.iter().filter_map(line).collect()
}

/// What the customer typed last that the model may read, newest first.
pub fn latest_texts<'a>(
    records: impl DoubleEndedIterator<Item = &'a Record>,
    memory: &Memory,
) -> Vec<&'a str> {
    let readable = records.rev().filter_map(|record| match &record.event {
        Event::MessageIn(content) if !memory.is_withheld(record) && !is_too_long(content) => {
            Some(content.text.as_str())
        }
        _ => None,
    });
    let mut size = 0;
    let fits = |text: &&str| {
        size += text.chars().count();
        size <= MAX_HISTORY
    };
    readable.take_while(fits).collect()
}
