//! One-time links, with which someone makes an account or sets a new password.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Role, StaffName};
use crate::crypto::{random_alphanumeric, secret_digest};

#[derive(Clone, Serialize, Deserialize)]
pub struct AccountLink {
    /// Names the link on pages. It is no secret.
    pub id: String,
    /// The digest of the link's token. The token itself is not stored.
    pub digest: String,
    pub grant: Grant,
    /// `None` for a link that a command printed.
    pub made_by: Option<StaffName>,
    #[serde(with = "jiff::fmt::serde::timestamp::millisecond::required")]
    pub expires_at: Timestamp,
}

/// What the holder of a link may do.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Grant {
    /// Make the owner's account, while there is no account at all.
    FirstOwner,
    Invitation {
        role: Role,
    },
    PasswordReset {
        name: StaffName,
    },
}

impl AccountLink {
    /// The link and its token, which `token_for` makes from the link's id.
    pub fn new(
        grant: Grant,
        made_by: Option<StaffName>,
        token_for: impl FnOnce(&str) -> String,
    ) -> (Self, String) {
        let id = random_alphanumeric(20);
        let token = token_for(&id);
        let expires_at = Timestamp::now() + grant.lifetime();
        (Self { id, digest: secret_digest(&token), grant, made_by, expires_at }, token)
    }

    pub fn has_token(&self, token: &str) -> bool {
        self.digest == secret_digest(token)
    }

    /// `#x7Kq`, by which people tell invitations apart.
    pub fn short_id(&self) -> String {
        format!("#{}", &self.id[..4])
    }

    /// For the audit log: `#x7Kq (staff)`, or the name whose password it resets.
    pub fn label(&self) -> String {
        match &self.grant {
            Grant::FirstOwner => self.short_id(),
            Grant::Invitation { role } => format!("{} ({role})", self.short_id()),
            Grant::PasswordReset { name } => name.to_string(),
        }
    }
}

impl Grant {
    pub fn lifetime(&self) -> SignedDuration {
        SignedDuration::from_hours(match self {
            Self::Invitation { .. } => 72,
            Self::FirstOwner | Self::PasswordReset { .. } => 24,
        })
    }

    /// The account whose password it resets.
    pub fn account(&self) -> Option<&StaffName> {
        match self {
            Self::PasswordReset { name } => Some(name),
            Self::FirstOwner | Self::Invitation { .. } => None,
        }
    }
}
