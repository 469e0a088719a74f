//! What Overview counts for each day.

use super::Usd;

#[derive(Clone, Copy, Debug, Default)]
pub struct DayFigures {
    pub conversations: u64,
    /// Those that were flagged or that staff wrote in.
    pub needed_staff: u64,
    pub answers: u64,
    /// Summed over the answers.
    pub wait_ms: u64,
    pub cost: Usd,
}

impl DayFigures {
    /// The share of the day's conversations that needed no staff, from 0 to 1.
    pub fn share_without_staff(&self) -> Option<f64> {
        let alone = self.conversations.saturating_sub(self.needed_staff);
        (self.conversations > 0).then(|| alone as f64 / self.conversations as f64)
    }

    pub fn average_wait_ms(&self) -> Option<f64> {
        (self.answers > 0).then(|| self.wait_ms as f64 / self.answers as f64)
    }
}
