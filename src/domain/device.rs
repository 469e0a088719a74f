//! A browser in which a member of staff has turned notifications on.

use std::{fmt, num::ParseIntError, str::FromStr};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Language, Reason, StaffName, stored};
use crate::crypto::sha256;

#[derive(Clone, Serialize, Deserialize)]
pub struct Device {
    pub account: StaffName,
    /// Such as `iPhone · Safari`.
    pub label: String,
    /// The console's language when notifications were turned on.
    pub language: Language,
    pub added_at: Timestamp,
    pub subscription: Subscription,
    /// `None` unless the last push failed.
    pub failure: Option<PushFailure>,
}

/// A Web Push subscription, as the browser gave it. The keys are in base64url.
#[derive(Clone, Serialize, Deserialize)]
pub struct Subscription {
    pub endpoint: String,
    pub p256dh: String,
    pub auth: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PushFailure {
    /// The first failure since the last success.
    pub since: Timestamp,
    #[serde(with = "stored")]
    pub cause: Reason,
}

/// A digest of the subscription's endpoint, so a browser that subscribes twice is one device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct DeviceId(u64);

impl Device {
    pub fn id(&self) -> DeviceId {
        let digest = sha256(&[self.subscription.endpoint.as_bytes()]);
        DeviceId(u64::from_be_bytes(*digest.first_chunk().expect("a digest is longer")))
    }

    pub fn belongs_to(&self, name: &str) -> bool {
        name.parse().is_ok_and(|name: StaffName| name.key() == self.account.key())
    }
}

impl fmt::Display for DeviceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for DeviceId {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(text, 16).map(Self)
    }
}

impl From<DeviceId> for String {
    fn from(id: DeviceId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for DeviceId {
    type Error = ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
