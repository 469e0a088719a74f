//! What the owner pastes to connect a service, and why that can be refused.

use crate::{config::SettingError, domain::Reason};

/// In Vietnamese and in English.
pub type Words = (&'static str, &'static str);

pub struct SecretForm {
    /// All that is stored for the service: the fields, and what shopbot finds out or makes up.
    /// The first is never optional.
    pub variables: &'static [&'static str],
    pub fields: &'static [Field],
    /// Where to find what must be pasted.
    pub help: Words,
    /// The site that `help` speaks of.
    pub site: Option<&'static str>,
}

pub struct Field {
    pub variable: &'static str,
    pub label: Words,
    /// It is never shown again.
    pub is_secret: bool,
    pub is_optional: bool,
}

/// Why a service was not connected. It never holds a pasted value.
pub enum SetupError {
    /// The value of this variable is wrong.
    Wrong { variable: &'static str, why: Words },
    /// The platform could not verify the webhook's address.
    WebhookUnreachable,
    /// The service failed, or refused for a reason that is not one value's.
    Failed(Reason),
}

impl Field {
    pub const fn secret(variable: &'static str, label: Words) -> Self {
        Self { variable, label, is_secret: true, is_optional: false }
    }
}

impl From<SettingError> for SetupError {
    fn from(error: SettingError) -> Self {
        match error {
            SettingError::Missing { names, .. } => Self::missing(names[0]),
            SettingError::Invalid { name, .. } => Self::Wrong {
                variable: name,
                why: (
                    "Không đúng định dạng. Hãy sao chép lại, không kèm chữ nào khác.",
                    "This is not in the right form. Copy it again, with nothing around it.",
                ),
            },
        }
    }
}

impl SetupError {
    pub fn missing(variable: &'static str) -> Self {
        Self::Wrong { variable, why: ("Hãy điền ô này.", "Fill this in.") }
    }
}
