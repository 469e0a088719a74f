//! Each part's health, derived from what its last real attempts did.
//!
//! A fault is reported once, however many answers run into it. Redis holds the faults for all
//! processes; each keeps a copy, so that the usual success costs no round trip.

use std::{
    collections::{HashMap, HashSet},
    sync::{Mutex, MutexGuard},
    time::{Duration, Instant},
};

use jiff::Timestamp;

use crate::{
    domain::{CustomerId, Fault, FaultChange, FaultReport, Reason},
    store::{Store, StoreError},
};

/// This many failures, or refused customers, with no success between them make a fault.
const FAILURES_TO_A_FAULT: usize = 3;

/// What one real use of a part showed. A cause goes to the process log, so it must hold no secret
/// and nothing of a customer's.
#[derive(Clone, Copy)]
pub enum Attempt<'a> {
    Worked,
    /// A check passed. That says nothing about causes that only real use meets.
    Checked,
    /// It may work next time. A fault once it goes on.
    Failed(Cause<'a>),
    /// It may work for another customer. A fault once several are refused.
    Refused(&'a CustomerId, &'a Reason),
    /// A fault at once.
    Broken(Cause<'a>),
}

#[derive(Clone, Copy)]
pub struct Cause<'a> {
    pub reason: &'a Reason,
    /// No health check can detect this cause, so only a real answer or send can show that it is over.
    pub needs_real_use: bool,
}

impl<'a> Cause<'a> {
    /// A cause that a health check can detect, so a passing check clears it.
    pub fn plain(reason: &'a Reason) -> Self {
        Self { reason, needs_real_use: false }
    }
}

pub struct Faults {
    store: Store,
    state: Mutex<State>,
    /// Held while Redis is written or read, so that changes arrive in order.
    saving: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct State {
    active: HashMap<Fault, FaultReport>,
    /// Changes to `active` that Redis does not have yet.
    unsaved: HashMap<Fault, FaultChange>,
    streaks: HashMap<Fault, Streak>,
}

/// A part's failures since its last success, while they are too few for a fault.
#[derive(Default)]
struct Streak {
    failures: usize,
    refused: HashSet<CustomerId>,
    /// The first failure that no check has followed.
    unchecked_since: Option<Instant>,
}

impl Faults {
    pub fn new(store: Store) -> Self {
        Self { store, state: Mutex::default(), saving: Default::default() }
    }

    pub async fn raise(&self, fault: Fault, cause: &Reason) {
        self.note(fault, Attempt::Broken(Cause::plain(cause))).await;
    }

    pub async fn clear(&self, fault: Fault) {
        self.note(fault, Attempt::Worked).await;
    }

    /// Takes an attempt into account, and tells Redis at once if a fault began or ended.
    pub async fn note(&self, fault: Fault, attempt: Attempt<'_>) {
        if self.observe(fault, attempt)
            && let Err(error) = self.save().await
        {
            let cause = self.get(fault).map(|report| report.cause.to_string());
            tracing::warn!(%fault, cause, "a change of health is not stored yet: {error}");
        }
    }

    /// As [`Self::note`], but leaves Redis to the next [`Self::sync`]. True if a fault began or ended.
    pub fn observe(&self, fault: Fault, attempt: Attempt) -> bool {
        let mut state = self.state();
        match attempt {
            Attempt::Worked => {
                state.streaks.remove(&fault);
                state.end(fault)
            }
            Attempt::Checked => {
                // Customers who were refused stay counted, since the check may not be like their requests.
                state.streaks.entry(fault).and_modify(|streak| streak.failures = 0);
                state.active.get(&fault).is_some_and(|report| !report.needs_real_use)
                    && state.end(fault)
            }
            Attempt::Broken(cause) => state.begin(fault, cause),
            Attempt::Failed(cause) => {
                let streak = state.streak(fault);
                streak.failures += 1;
                (streak.failures >= FAILURES_TO_A_FAULT || state.active.contains_key(&fault))
                    && state.begin(fault, cause)
            }
            Attempt::Refused(customer, reason) => {
                let cause = Cause { reason, needs_real_use: true };
                let refused = &mut state.streak(fault).refused;
                refused.insert(customer.clone());
                refused.len() >= FAILURES_TO_A_FAULT && state.begin(fault, cause)
            }
        }
    }

    pub fn get(&self, fault: Fault) -> Option<FaultReport> {
        self.state().active.get(&fault).cloned()
    }

    /// Whether the part has a fault, or has failed since its last success.
    pub fn is_in_doubt(&self, fault: Fault) -> bool {
        let state = self.state();
        state.active.contains_key(&fault) || state.streaks.contains_key(&fault)
    }

    /// Whether failures that began at least `wait` ago have led to neither a success nor a fault, so that the
    /// part should be checked. It is not true again until the part fails again.
    pub fn take_doubt(&self, fault: Fault, wait: Duration) -> bool {
        let mut state = self.state();
        let since = state.streaks.get_mut(&fault).map(|streak| &mut streak.unchecked_since);
        since.and_then(|since| since.take_if(|since| since.elapsed() >= wait)).is_some()
    }

    /// What Redis holds, with the changes that this process could not store yet.
    pub async fn load(&self) -> Result<HashMap<Fault, FaultReport>, StoreError> {
        let _turn = self.saving.lock().await;
        let mut faults = self.store.faults().await?;
        let mut state = self.state();
        for &fault in state.unsaved.keys() {
            match state.active.get(&fault) {
                Some(report) => faults.insert(fault, report.clone()),
                None => faults.remove(&fault),
            };
        }
        state.active.clone_from(&faults);
        Ok(faults)
    }

    /// Stores this process's changes, and learns those of the others.
    pub async fn sync(&self) -> Result<(), StoreError> {
        self.save().await?;
        self.load().await.map(drop)
    }

    /// Tells Redis directly, for a caller who must know that the change is stored.
    pub async fn store_change(&self, fault: Fault, change: &FaultChange) -> Result<(), StoreError> {
        match (self.store.change_fault(fault, change).await?, change) {
            (true, FaultChange::Began { cause, .. }) => tracing::error!(%fault, "{cause}"),
            (true, FaultChange::Ended) => tracing::info!(%fault, "working again"),
            _ => {}
        }
        Ok(())
    }

    async fn save(&self) -> Result<(), StoreError> {
        let _turn = self.saving.lock().await;
        let unsaved = self.state().unsaved.clone();
        for (fault, change) in unsaved {
            self.store_change(fault, &change).await?;
            self.state().unsaved.retain(|&other, newest| other != fault || *newest != change);
        }
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }
}

impl<'a> Attempt<'a> {
    /// For a check that settles the matter: it found this `problem`, or none.
    pub fn finding(problem: Option<&'a Reason>) -> Self {
        problem.map_or(Self::Worked, |reason| Self::Broken(Cause::plain(reason)))
    }
}

impl State {
    fn streak(&mut self, fault: Fault) -> &mut Streak {
        let streak = self.streaks.entry(fault).or_default();
        streak.unchecked_since.get_or_insert_with(Instant::now);
        streak
    }

    /// Begins a fault or gives it its newest cause. True if it is new.
    fn begin(&mut self, fault: Fault, Cause { reason, needs_real_use }: Cause) -> bool {
        self.streaks.remove(&fault);
        let (now, cause) = (Timestamp::now(), reason.clone());
        let since = self.active.get(&fault).map(|report| report.since);
        let report = FaultReport {
            since: since.unwrap_or(now),
            last: now,
            cause: cause.clone(),
            needs_real_use,
        };
        self.active.insert(fault, report);
        let is_stored =
            since.is_some() && !matches!(self.unsaved.get(&fault), Some(FaultChange::Began { .. }));
        let change = if is_stored {
            FaultChange::GoesOn { cause, needs_real_use }
        } else {
            FaultChange::Began { cause, needs_real_use }
        };
        self.unsaved.insert(fault, change);
        since.is_none()
    }

    fn end(&mut self, fault: Fault) -> bool {
        let was_active = self.active.remove(&fault).is_some();
        if was_active {
            self.unsaved.insert(fault, FaultChange::Ended);
        }
        was_active
    }
}
