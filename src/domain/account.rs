//! Who may use the console.

use std::{fmt, str::FromStr};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::crypto::secret_digest;

#[derive(Clone, Serialize, Deserialize)]
pub struct Account {
    pub name: StaffName,
    pub role: Role,
    pub password_hash: String,
    /// Only an owner has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recovery: Option<Recovery>,
}

/// What is kept of a recovery code.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recovery {
    pub digest: String,
    pub made_at: Timestamp,
}

impl Account {
    pub fn new(name: StaffName, role: Role, password_hash: String) -> Self {
        Self { name, role, password_hash, recovery: None }
    }

    pub fn is_owner(&self) -> bool {
        self.role == Role::Owner
    }

    /// `Lan (owner)`, for the audit log.
    pub fn label(&self) -> String {
        format!("{} ({})", self.name, self.role)
    }

    /// A digest of the salted password hash. A session or a device keeps it, so that a new password or a
    /// recreated account ends them.
    pub fn password_stamp(&self) -> String {
        secret_digest(&self.password_hash)
    }

    /// Changes whenever the account does. A form holds it, to name the state that its page showed.
    pub fn version(&self) -> String {
        let code = self.recovery.as_ref().map_or("", |recovery| &recovery.digest);
        secret_digest(&format!("{} {} {code}", self.role, self.password_hash))
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    /// May also manage staff, erase customers, export the log, teach the bot and connect Zalo
    Owner,
    /// May read, reply and take over
    Staff,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StaffName(String);

#[derive(Debug, thiserror::Error)]
#[error("a name has 1 to 40 letters, digits, spaces or . _ - @")]
pub struct BadStaffName;

impl StaffName {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The same in any case, since a phone's keyboard capitalises by itself.
    pub fn key(&self) -> String {
        self.0.to_lowercase()
    }
}

impl FromStr for StaffName {
    type Err = BadStaffName;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name: String = text.trim().nfc().collect();
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || " ._-@".contains(c));
        let fits = (1..=40).contains(&name.chars().count());
        (is_plain && fits).then_some(Self(name)).ok_or(BadStaffName)
    }
}

impl fmt::Display for StaffName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
