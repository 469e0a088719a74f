//! Reading the audit log, a page at a time.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Store, StoreError,
    entry::record,
    script::{Lua, script},
};
use crate::domain::{
    CustomerId,
    audit::{Record, Seq},
};

static READ_AUDIT: Lua = script!("read_audit", flags "no-writes", uses "conversation");
static READ_LOG: Lua = script!("read_log", flags "no-writes", uses "conversation");

/// Small enough that reading never holds Redis up for long.
const PAGE: usize = 250;

/// A stretch of the log across customers.
#[derive(Clone, Default)]
pub struct AuditRange {
    pub since: Option<Timestamp>,
    pub before: Option<Timestamp>,
    /// Only errors and events that are not routine.
    pub notable: bool,
    pub newest_first: bool,
    /// Where the last page ended.
    pub after: Option<Position>,
}

/// A place in the log across customers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position(String);

pub struct AuditPage {
    /// Events that were written together, in the range's order, each group with its position.
    pub groups: Vec<(Position, Vec<Record>)>,
    pub is_last: bool,
}

/// Neighbouring events of one log.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Run {
    position: String,
    customer: Option<CustomerId>,
    seq: u64,
    stored: Vec<String>,
}

impl Run {
    fn records(&self) -> Result<Vec<Record>, StoreError> {
        self.stored
            .iter()
            .zip(self.seq..)
            .map(|(stored, seq)| record(self.customer.as_ref(), Seq(seq), stored))
            .collect()
    }
}

impl Store {
    /// The next page of `range`, which is moved past it.
    pub async fn audit_page(&self, range: &mut AuditRange) -> Result<AuditPage, StoreError> {
        #[derive(Deserialize)]
        struct Runs {
            #[serde(default)]
            runs: Vec<Run>,
        }
        let mut from =
            range.since.map_or("-".to_owned(), |time| time.as_millisecond().max(0).to_string());
        let mut to = range
            .before
            .map_or("+".to_owned(), |time| (time.as_millisecond() - 1).max(0).to_string());
        if let Some(Position(after)) = &range.after {
            *(if range.newest_first { &mut to } else { &mut from }) = format!("({after}");
        }
        let args = json!({
            "from": from, "to": to, "count": PAGE, "notable": range.notable, "newest_first": range.newest_first,
        });
        let mut groups = Vec::new();
        for run in self.run::<Runs>(&READ_AUDIT, &args).await?.runs {
            let mut records = run.records()?;
            if range.newest_first {
                records.reverse();
            }
            groups.push((Position(run.position), records));
        }
        range.after = groups.last().map(|(position, _)| position.clone()).or(range.after.take());
        Ok(AuditPage { is_last: groups.len() < PAGE, groups })
    }

    /// A page of one conversation's events, from `from` on; empty at the end.
    pub async fn conversation_log(
        &self,
        customer: &CustomerId,
        from: Seq,
    ) -> Result<Vec<Record>, StoreError> {
        self.run::<Run>(&READ_LOG, &json!({ "customer": customer, "from": from, "count": PAGE }))
            .await?
            .records()
    }
}
