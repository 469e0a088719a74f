use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use strum::{EnumMessage, VariantArray};

/// A chat platform. Its name in kebab case is in customer ids and its own webhook's address, and its
/// `message` is what the platform calls a customer's id.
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
    strum::EnumMessage,
    strum::EnumString,
    strum::VariantArray,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Channel {
    #[strum(message = "psid")]
    Messenger,
    #[strum(message = "user id")]
    ZaloOa,
    #[strum(message = "chat id")]
    ZaloBot,
    #[strum(message = "id")]
    Instagram,
}

/// One conversation: a channel and the id that the platform gives the customer there.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct CustomerId {
    channel: Channel,
    id: String,
}

#[derive(Debug, thiserror::Error)]
#[error("a customer is written {}", CustomerId::formats())]
pub struct BadCustomerId;

impl CustomerId {
    /// The id becomes part of Redis keys, so only a short, plain one is accepted.
    pub fn new(channel: Channel, id: &str) -> Result<Self, BadCustomerId> {
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
        if id.is_empty() || id.len() > 160 || !id.bytes().all(plain) {
            return Err(BadCustomerId);
        }
        Ok(Self { channel, id: id.to_owned() })
    }

    /// How an id is written on each channel, for help and errors: `messenger:<psid>, … or …`.
    pub fn formats() -> String {
        let format =
            |channel: &Channel| format!("{channel}:<{}>", channel.get_message().unwrap_or("id"));
        let mut formats: Vec<_> = Channel::VARIANTS.iter().map(format).collect();
        let last = formats.pop().unwrap_or_default();
        format!("{} or {last}", formats.join(", "))
    }

    pub fn channel(&self) -> Channel {
        self.channel
    }

    pub fn platform_id(&self) -> &str {
        &self.id
    }
}

impl fmt::Display for CustomerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.channel, self.id)
    }
}

impl FromStr for CustomerId {
    type Err = BadCustomerId;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (channel, id) = text.trim().split_once(':').ok_or(BadCustomerId)?;
        Self::new(channel.to_lowercase().parse().map_err(|_| BadCustomerId)?, id.trim())
    }
}

impl TryFrom<String> for CustomerId {
    type Error = BadCustomerId;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<CustomerId> for String {
    fn from(customer: CustomerId) -> Self {
        customer.to_string()
    }
}

/// Stands for a conversation in links and indexes, where a customer's id must not be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ConversationNo(pub u64);

impl fmt::Display for ConversationNo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ConversationState {
    Flagged,
    Paused,
    Blocked,
    /// None of the others: the bot has it in hand.
    Bot,
}
