//! What the owner is shown of orders before relying on them.

use std::path::Path;

use super::{
    Orders, OrdersError, Preview,
    from_table::{Hints, file},
};
use crate::config::{Env, Profile};

pub enum Checked {
    Table(Box<Preview>),
    /// What can be said of a source that is not a table, in a few words.
    Other(String),
}

/// Reads `path` as `profile` would, whichever source it names.
pub fn check_file(path: &Path, profile: &Profile) -> Result<Checked, OrdersError> {
    let hints = Hints::of(profile);
    Ok(Checked::Table(Preview::of(&file::read(path, &hints, None)?, &hints).into()))
}

/// Opens the source that `profile` names, and reads or contacts it.
pub async fn check_source(profile: &Profile, env: &Env) -> Result<Checked, OrdersError> {
    let orders = Orders::open(profile, env)?;
    let words = orders.probe().await?;
    Ok(match orders.in_use.load().source.snapshot() {
        Some(snapshot) => Checked::Table(Preview::of(&snapshot, &Hints::of(profile)).into()),
        None => Checked::Other(words),
    })
}
