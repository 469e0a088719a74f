use serde::{Deserialize, Serialize};

use super::Channel;

/// A part of the set-up that has stopped working and needs the owner.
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
    Model,
    Budget,
    Orders,
    ShopFile,
    AlertChat,
    AlertUrl,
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
