use serde::{Deserialize, Serialize};

use super::Channel;

/// A part of the set-up that has stopped working, or soon will, and needs the owner.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Fault {
    Messenger,
    ZaloOa,
    ZaloBot,
    /// Well-formed events arrive with a bad signature, as they do when a secret is wrong.
    Signature,
    /// Meta has told the Page that it breaks a policy.
    PageWarning,
    PageBlocked,
    Model,
    Budget,
    Orders,
    ShopFile,
    AlertChat,
    AlertUrl,
    /// A picture is too large for a channel.
    Pictures,
    /// Messages cannot be stored.
    Storage,
    Disk,
    Memory,
}

impl Fault {
    /// Whether the part still works.
    pub fn is_warning(self) -> bool {
        matches!(self, Self::PageWarning | Self::Pictures | Self::Disk | Self::Memory)
    }
}

impl From<Channel> for Fault {
    fn from(channel: Channel) -> Self {
        match channel {
            Channel::Messenger => Self::Messenger,
            Channel::ZaloOa => Self::ZaloOa,
            Channel::ZaloBot => Self::ZaloBot,
        }
    }
}
