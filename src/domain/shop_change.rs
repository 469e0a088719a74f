//! The record of edits to the shop's profile.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Actor, stored};

/// One value before and after an edit, each as TOML. `None` where it was not there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShopChange {
    pub path: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
}

/// One save, as the history keeps it for undoing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Revision {
    pub id: String,
    pub time: Timestamp,
    #[serde(with = "stored")]
    pub by: Actor,
    pub changes: Vec<ShopChange>,
    /// The id of the revision that this one took back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoes: Option<String>,
}

impl Revision {
    /// How many the history keeps.
    pub const MAX_KEPT: usize = 100;

    pub fn is_undone_in(&self, history: &[Self]) -> bool {
        history.iter().any(|later| later.undoes.as_ref() == Some(&self.id))
    }
}

impl fmt::Display for ShopChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, after] = [&self.before, &self.after].map(|it| it.as_deref().unwrap_or("none"));
        write!(f, "{}: {before} -> {after}", self.path.join("."))
    }
}
