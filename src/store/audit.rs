//! Reading the audit log, a page at a time.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Store, StoreError,
    entry::{is_routine, record},
    search::Query,
};
use crate::domain::{
    CustomerId,
    audit::{Record, Seq},
    text::fold_words,
};

/// Small enough that reading never holds Redis up for long.
pub const LOG_PAGE: usize = 250;

/// A stretch of the log across customers.
#[derive(Clone, Default)]
pub struct AuditRange {
    pub since: Option<Timestamp>,
    pub before: Option<Timestamp>,
    pub filter: AuditFilter,
    pub newest_first: bool,
    /// Where the last page ended.
    pub after: Option<Position>,
}

#[derive(Clone, Default)]
pub struct AuditFilter {
    /// An event's name.
    pub event: Option<String>,
    pub tool: Option<String>,
    pub errors_only: bool,
    /// Words that a message holds, in any order and with or without diacritics.
    pub words: Option<String>,
}

impl AuditFilter {
    /// Whether the index of rare events holds every match.
    fn is_notable(&self) -> bool {
        self.errors_only
            || !is_routine(self.event.as_deref().unwrap_or("tool_call"), self.tool.as_deref())
    }

    fn matcher(&self) -> impl Fn(&Record) -> bool {
        let words = self.words.as_deref().map(|typed| (fold_words(typed), Query::typed(typed)));
        move |Record { event, .. }| {
            self.event.as_ref().is_none_or(|name| name == event.name())
                && self.tool.as_deref().is_none_or(|tool| Some(tool) == event.tool())
                && (!self.errors_only || event.is_error())
                && words.as_ref().is_none_or(|(phrase, query)| {
                    // As one phrase it may start inside a word, as a phone's last digits do.
                    let text = event.text().map(fold_words);
                    text.is_some_and(|text| text.contains(phrase) || query.matches(&text))
                })
        }
    }
}

/// A place in the log across customers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Position(String);

impl TryFrom<String> for Position {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let read = |(ms, n): (&str, &str)| {
            let (ms, n) = (ms.parse::<i64>().ok().filter(|ms| *ms > 0)?, n.parse::<u64>().ok()?);
            Some(Self(format!("{ms}-{n}")))
        };
        text.split_once('-').and_then(read).ok_or("not a place in the audit log")
    }
}

impl Position {
    /// When the events there were written.
    pub fn time(&self) -> Option<Timestamp> {
        Timestamp::from_millisecond(self.0.split_once('-')?.0.parse().ok()?).ok()
    }
}

pub struct AuditPage {
    /// Events that were written together, in the range's order, each group with its position.
    pub groups: Vec<(Position, Vec<Record>)>,
    pub is_last: bool,
}

/// Neighbouring events of one log.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Run {
    position: String,
    customer: Option<CustomerId>,
    seq: u64,
    stored: Vec<String>,
}

impl Run {
    pub fn records(&self) -> Result<Vec<Record>, StoreError> {
        self.stored
            .iter()
            .zip(self.seq..)
            .map(|(stored, seq)| record(self.customer.as_ref(), Seq(seq), stored))
            .collect()
    }
}

#[derive(Serialize)]
pub(super) struct ReadAuditArgs {
    /// Both ends are stream ids, as `XRANGE` takes them.
    from: String,
    to: String,
    count: usize,
    notable: bool,
    newest_first: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Runs {
    #[serde(default)]
    runs: Vec<Run>,
    is_last: bool,
}

#[derive(Serialize)]
pub(super) struct ReadLogArgs<'a> {
    customer: &'a CustomerId,
    from: Seq,
    count: usize,
}

impl Store {
    /// The next page of `range`, which is moved past it.
    pub async fn audit_page(&self, range: &mut AuditRange) -> Result<AuditPage, StoreError> {
        let mut from =
            range.since.map_or("-".to_owned(), |time| time.as_millisecond().max(0).to_string());
        let mut to = range
            .before
            .map_or("+".to_owned(), |time| (time.as_millisecond() - 1).max(0).to_string());
        if let Some(Position(after)) = &range.after {
            *(if range.newest_first { &mut to } else { &mut from }) = format!("({after}");
        }
        let args = ReadAuditArgs {
            from,
            to,
            count: LOG_PAGE,
            notable: range.filter.is_notable(),
            newest_first: range.newest_first,
        };
        let (mut groups, filter) = (Vec::new(), range.filter.clone());
        let matches = filter.matcher();
        let Runs { runs, is_last } = self.run(&args).await?;
        for run in runs {
            let mut records = run.records()?;
            records.retain(&matches);
            if range.newest_first {
                records.reverse();
            }
            groups.push((Position(run.position), records));
        }
        range.after = groups.last().map(|(position, _)| position.clone()).or(range.after.take());
        Ok(AuditPage { is_last, groups })
    }

    /// About `want` matches, and where to go on from unless the range is at its end. A search gives up
    /// after `patience`, so it may return few or none and still have more to scan.
    pub async fn search_audit(
        &self,
        mut range: AuditRange,
        want: usize,
        patience: Duration,
    ) -> Result<(Vec<Record>, Option<Position>), StoreError> {
        let (began, mut found) = (Instant::now(), Vec::new());
        loop {
            let page = self.audit_page(&mut range).await?;
            let mut groups = page.groups.into_iter().peekable();
            while let Some((position, records)) = groups.next() {
                found.extend(records);
                if found.len() >= want && (groups.peek().is_some() || !page.is_last) {
                    return Ok((found, Some(position)));
                }
            }
            if page.is_last || began.elapsed() > patience {
                return Ok((found, range.after.filter(|_| !page.is_last)));
            }
        }
    }

    /// One event of a conversation, unless it has expired.
    pub async fn event(
        &self,
        customer: &CustomerId,
        seq: Seq,
    ) -> Result<Option<Record>, StoreError> {
        let mut records =
            self.run(&ReadLogArgs { customer, from: seq, count: 1 }).await?.records()?;
        Ok(records.pop().filter(|record| record.seq == seq))
    }

    /// A page of one conversation's events, from `from` on; empty at the end.
    pub async fn conversation_log(
        &self,
        customer: &CustomerId,
        from: Seq,
    ) -> Result<Vec<Record>, StoreError> {
        self.run(&ReadLogArgs { customer, from, count: LOG_PAGE }).await?.records()
    }
}
