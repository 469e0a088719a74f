//! The owner's test cases, and their last run.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    LEASE, Store, StoreError,
    entry::Entry,
    script::{json_text, shared::KEY_CASES},
};
use crate::{
    crypto::random_token,
    domain::{
        CaseId, CaseResult, RunEnd, SavedCase,
        audit::{Event, StaffAction},
    },
};

pub struct CaseBook {
    /// Sorted by name.
    pub cases: Vec<ListedCase>,
    /// The latest run. `None` before the first.
    pub run: Option<CaseRun>,
}

pub struct ListedCase {
    pub id: CaseId,
    pub case: SavedCase,
    /// `None` if the last run did not reach it, or it has been edited since.
    pub result: Option<CaseResult>,
    /// The case as it is stored, which an edit names.
    pub stored: String,
}

pub struct CaseRun {
    pub started: Timestamp,
    /// `None` while it is under way.
    pub end: Option<RunEnd>,
}

/// The right to run the cases. It lapses after [`LEASE`] unless it is renewed.
#[derive(Serialize)]
pub struct RunLease(String);

#[derive(PartialEq, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum CaseWrite {
    Changed,
    Unchanged,
    Full,
    /// The case was edited or removed after the page showed it.
    Stale,
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum CasesArgs<'a> {
    Save { id: &'a CaseId, case: String, replaces: Option<&'a str>, most: usize, entry: Entry },
    Remove { id: &'a CaseId, entry: Entry },
    Start { token: &'a RunLease, lease_ms: u128, keeps_results: bool, entry: Entry },
    Renew { token: &'a RunLease, lease_ms: u128 },
    Record { token: &'a RunLease, id: &'a CaseId, case: &'a str, result: String },
    Finish { token: &'a RunLease, ended: String },
    Stop { ended: String, entry: Entry },
}

impl CaseBook {
    pub fn is_running(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.end.is_none())
    }
}

impl Store {
    pub async fn cases(&self) -> Result<CaseBook, StoreError> {
        type Hash = HashMap<String, String>;
        let (cases, results, run, is_leased): (Hash, Hash, Hash, bool) = redis::pipe()
            .atomic()
            .hgetall(self.key(KEY_CASES))
            .hgetall(self.key_of(KEY_CASES, "results"))
            .hgetall(self.key_of(KEY_CASES, "run"))
            .exists(self.key_of(KEY_CASES, "lease"))
            .query_async(&mut self.redis.clone())
            .await?;
        let listed = |(id, stored): (String, String)| {
            // A result that another build wrote in another shape counts as not run.
            let result = results.get(&id).and_then(|result| serde_json::from_str(result).ok());
            Ok(ListedCase { id: CaseId(id), case: serde_json::from_str(&stored)?, result, stored })
        };
        let mut cases = cases.into_iter().map(listed).collect::<Result<Vec<_>, StoreError>>()?;
        cases.sort_by(|a, b| (&a.case.name, &a.id.0).cmp(&(&b.case.name, &b.id.0)));

        let started =
            run.get("started").and_then(|ms| Timestamp::from_millisecond(ms.parse().ok()?).ok());
        let ended = run.get("ended").and_then(|ended| serde_json::from_str(ended).ok());
        let end = (!is_leased).then(|| ended.unwrap_or(RunEnd::Interrupted));
        Ok(CaseBook { cases, run: started.map(|started| CaseRun { started, end }) })
    }

    /// A case that already has this id stays as it is, unless this one `replaces` it.
    pub async fn save_case(
        &self,
        staff: &str,
        id: &CaseId,
        case: &SavedCase,
        replaces: Option<&str>,
    ) -> Result<CaseWrite, StoreError> {
        let (case, entry) = (json_text(case), audit(staff, StaffAction::SaveCase));
        self.run(&CasesArgs::Save { id, case, replaces, most: SavedCase::MAX_COUNT, entry }).await
    }

    pub async fn remove_case(&self, staff: &str, id: &CaseId) -> Result<(), StoreError> {
        let entry = audit(staff, StaffAction::RemoveCase);
        self.run(&CasesArgs::Remove { id, entry }).await.map(drop)
    }

    /// Takes the lease for a run. `None` if a run is under way, in any process.
    pub async fn start_case_run(
        &self,
        staff: &str,
        keeps_results: bool,
    ) -> Result<Option<RunLease>, StoreError> {
        let (token, entry) = (RunLease(random_token()), audit(staff, StaffAction::RunCases));
        let args =
            CasesArgs::Start { token: &token, lease_ms: LEASE.as_millis(), keeps_results, entry };
        Ok((self.run(&args).await? == CaseWrite::Changed).then_some(token))
    }

    /// False if the run has been stopped, or its lease has lapsed.
    pub async fn renew_case_run(&self, token: &RunLease) -> Result<bool, StoreError> {
        let args = CasesArgs::Renew { token, lease_ms: LEASE.as_millis() };
        Ok(self.run(&args).await? == CaseWrite::Changed)
    }

    pub async fn record_case(
        &self,
        token: &RunLease,
        ListedCase { id, stored, .. }: &ListedCase,
        result: &CaseResult,
    ) -> Result<(), StoreError> {
        let args = CasesArgs::Record { token, id, case: stored, result: json_text(result) };
        self.run(&args).await.map(drop)
    }

    pub async fn finish_case_run(&self, token: &RunLease, end: &RunEnd) -> Result<(), StoreError> {
        self.run(&CasesArgs::Finish { token, ended: json_text(end) }).await.map(drop)
    }

    pub async fn stop_case_run(&self, staff: &str) -> Result<(), StoreError> {
        let (ended, entry) = (json_text(&RunEnd::Stopped), audit(staff, StaffAction::StopCases));
        self.run(&CasesArgs::Stop { ended, entry }).await.map(drop)
    }
}

/// The audit entry for an action on cases. It lacks the case's words, so that deleting a case leaves none of them.
fn audit(staff: &str, action: StaffAction) -> Entry {
    Entry::from(&Event::by_staff(staff, action, None))
}
