use serde::{Serialize, Serializer};

use super::{DeviceId, Fault};

/// Where alerts go. Each sink has a queue of its own, so one that fails holds up no other.
///
/// It prints as its kind alone, since a device's id must stay out of the log.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Sink {
    /// The owner's Zalo chat.
    Chat,
    /// One browser of a member of staff.
    Push(DeviceId),
    Telegram,
    /// `ALERT_URL`.
    Url,
}

impl Sink {
    /// The sinks that settings turn on. Devices come and go while the bot runs.
    pub const FROM_SETTINGS: [Self; 3] = [Self::Chat, Self::Telegram, Self::Url];

    /// The fault that is raised while this sink fails. Devices share one, which is raised when all of them fail.
    pub fn fault(self) -> Fault {
        match self {
            Self::Chat => Fault::AlertChat,
            Self::Push(_) => Fault::AlertPush,
            Self::Telegram => Fault::AlertTelegram,
            Self::Url => Fault::AlertUrl,
        }
    }

    /// Names its queue.
    pub fn code(self) -> String {
        match self {
            Self::Push(device) => device.to_string(),
            _ => self.to_string(),
        }
    }
}

impl Serialize for Sink {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.code().serialize(serializer)
    }
}
