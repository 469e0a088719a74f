use std::sync::{Arc, Condvar, Mutex};

use super::until;

/// Keeps a fake from answering the requests that arrive, until they are let through or this is dropped.
#[must_use = "a gate opens when it is dropped"]
pub struct Gate(Arc<Queue>);

/// The fake's side: where a gate may stand.
#[derive(Default)]
pub struct Doorway(Mutex<Option<Arc<Queue>>>);

#[derive(Default)]
struct Queue {
    counts: Mutex<Counts>,
    moved: Condvar,
}

#[derive(Default)]
struct Counts {
    arrived: usize,
    admitted: usize,
}

impl Gate {
    /// Waits until `count` requests in all have come to the gate.
    #[track_caller]
    pub fn wait_for(&self, count: usize) {
        until(&format!("{count} request(s) at the gate"), || self.arrived() >= count);
    }

    pub fn arrived(&self) -> usize {
        self.0.counts.lock().unwrap().arrived
    }

    /// Lets the oldest request through, or the next one if none is waiting.
    pub fn admit_one(&self) {
        self.0.counts.lock().unwrap().admitted += 1;
        self.0.moved.notify_all();
    }

    pub fn open(self) {}
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.0.counts.lock().unwrap().admitted = usize::MAX;
        self.0.moved.notify_all();
    }
}

impl Doorway {
    pub fn close(&self) -> Gate {
        Gate(self.0.lock().unwrap().insert(Arc::default()).clone())
    }

    pub fn pass(&self) {
        let Some(queue) = self.0.lock().unwrap().clone() else { return };
        let mut counts = queue.counts.lock().unwrap();
        counts.arrived += 1;
        let place = counts.arrived;
        drop(queue.moved.wait_while(counts, |counts| counts.admitted < place).unwrap());
    }
}
