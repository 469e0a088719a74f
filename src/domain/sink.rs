use serde::Serialize;

use super::Fault;

/// Where alerts go: the owner's Zalo chat, or `ALERT_URL`.
#[derive(Clone, Copy, Debug, Serialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Sink {
    Chat,
    Url,
}

impl Sink {
    /// Stands while it takes no alerts.
    pub fn fault(self) -> Fault {
        match self {
            Self::Chat => Fault::AlertChat,
            Self::Url => Fault::AlertUrl,
        }
    }
}
