//! Reading an order's status from a shop's own words.

use super::Stage;

/// One of the fixed statuses that a shop's words are sorted into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Status(Stage);

impl Status {
    /// `None` if the words say nothing that is known.
    pub fn of(words: &str) -> Option<Self> {
        Stage::of(words).map(Self)
    }

    pub fn stage(self) -> Stage {
        self.0
    }

    /// In our own words, which hold nothing of the order's.
    pub fn words(self) -> String {
        self.0.status()
    }
}
