//! Reporting an operating fault once, however many answers run into it.

use std::{collections::HashSet, sync::Mutex};

use crate::{
    domain::Fault,
    store::{Store, StoreError},
};

pub struct Faults {
    store: Store,
    /// A copy of what Redis holds, so that the usual success costs no round trip.
    active: Mutex<HashSet<Fault>>,
}

impl Faults {
    pub fn new(store: Store) -> Self {
        Self { store, active: Mutex::default() }
    }

    /// `cause` goes to the process log, so it must hold no secret and nothing of a customer's.
    pub async fn raise(&self, fault: Fault, cause: &str) {
        let is_new = self.active().insert(fault);
        if is_new && self.store.set_fault(fault, Some(cause)).await.unwrap_or(true) {
            tracing::error!(%fault, "{cause}");
        }
    }

    pub async fn clear(&self, fault: Fault) {
        let was_active = self.active().remove(&fault);
        if was_active && self.store.set_fault(fault, None).await.unwrap_or(false) {
            tracing::info!(%fault, "working again");
        }
    }

    pub async fn note<E: ToString>(&self, fault: Fault, outcome: Result<(), E>) {
        match outcome.map_err(|error| error.to_string()) {
            Ok(()) => self.clear(fault).await,
            Err(cause) => self.raise(fault, &cause).await,
        }
    }

    /// Learns what other processes have raised and cleared.
    pub async fn sync(&self) -> Result<(), StoreError> {
        let faults = self.store.faults().await?;
        *self.active() = faults.into_keys().collect();
        Ok(())
    }

    fn active(&self) -> std::sync::MutexGuard<'_, HashSet<Fault>> {
        self.active.lock().expect("no holder panics")
    }
}
