//! When a source on a server is read next.

use std::time::{Duration, Instant};

use crate::http;

pub struct Schedule {
    interval: Duration,
    /// Reads that have failed in a row.
    failures: u32,
    last_read: Instant,
    /// Zero until the first read.
    pause: Duration,
}

impl Schedule {
    pub fn new(interval: Duration) -> Self {
        Self { interval, failures: 0, last_read: Instant::now(), pause: Duration::ZERO }
    }

    pub fn is_due(&self) -> bool {
        self.last_read.elapsed() >= self.pause
    }

    /// Starts the pause after a read. It is shorter after a failure, but never under the server's `min_pause`.
    pub fn record(&mut self, succeeded: bool, min_pause: Duration) {
        self.failures = if succeeded { 0 } else { self.failures + 1 };
        let pause =
            if succeeded { self.interval } else { http::backoff(self.failures + 1, self.interval) };
        (self.last_read, self.pause) = (Instant::now(), pause.max(min_pause));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    #[test]
    fn a_failure_is_retried_sooner_and_then_ever_later() {
        let mut schedule = Schedule::new(MINUTE);
        let mut pause_after = |succeeded| {
            schedule.record(succeeded, Duration::ZERO);
            schedule.pause
        };

        let pauses: Vec<_> = (0..20).map(|_| pause_after(false)).collect();

        assert!(pauses[0] <= Duration::from_secs(2) && pauses[..5].is_sorted(), "{pauses:?}");
        assert!((MINUTE / 2..=MINUTE).contains(&pauses[19]), "{pauses:?}");
        assert_eq!(pause_after(true), MINUTE);
        assert!(pause_after(false) <= Duration::from_secs(2));
    }

    #[test]
    fn the_servers_own_pause_holds_after_a_failure_too() {
        for succeeded in [true, false] {
            let mut schedule = Schedule::new(MINUTE);
            schedule.record(succeeded, 10 * MINUTE);
            assert_eq!(schedule.pause, 10 * MINUTE);
        }
    }
}
