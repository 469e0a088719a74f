use std::{collections::HashMap, fmt, str::FromStr, sync::LazyLock};

use jiff::{SignedDuration, Timestamp, fmt::serde::timestamp::millisecond};
use serde::{Deserialize, Serialize};
use strum::{EnumCount, ParseError, VariantArray};

use super::{Channel, Reason, stored};

/// A part of the set-up that has stopped working, or soon will, and needs the owner.
///
/// It is stored and printed as a code in snake case: `shop_file`, or for a channel `zalo_oa`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::EnumCount,
    strum::EnumDiscriminants,
    strum::FromRepr,
)]
#[serde(into = "&str", try_from = "String")]
#[strum_discriminants(derive(strum::Display), strum(serialize_all = "snake_case"))]
pub enum Fault {
    /// Replies do not go out on this channel.
    #[strum(disabled)]
    Channel(Channel),
    /// Well-formed events arrive with a bad signature, as they do when a secret is wrong.
    Signature,
    /// Meta has told the Page that it breaks a policy.
    PageWarning,
    PageBlocked,
    /// Comments get no private replies.
    Comments,
    /// Comments cannot be hidden, or answered in public.
    CommentModeration,
    Model,
    FallbackModel,
    /// Voice notes are not turned into text.
    Transcription,
    Budget,
    Orders,
    Products,
    ShopFile,
    AlertChat,
    /// No device takes push notifications, though some are turned on.
    AlertPush,
    AlertTelegram,
    AlertUrl,
    /// A picture is too large for a channel.
    Pictures,
    /// Messages cannot be stored.
    Storage,
    Disk,
    Memory,
    /// Redis had replicas, or has Sentinels, and no replica takes its writes.
    Replica,
    /// The nightly backup was not made.
    Backup,
}

impl Fault {
    /// Whether the part still works.
    pub fn is_warning(self) -> bool {
        matches!(
            self,
            Self::PageWarning
                | Self::Pictures
                | Self::Disk
                | Self::Memory
                | Self::Replica
                | Self::Backup
        )
    }
}

/// Each channel's fault, then the others. `COUNT` and `from_repr` leave out the disabled variant.
impl VariantArray for Fault {
    const VARIANTS: &'static [Self] = &{
        let mut all = [Self::Signature; Channel::VARIANTS.len() + Fault::COUNT];
        let mut index = 0;
        while index < all.len() {
            all[index] = match index.checked_sub(Channel::VARIANTS.len()) {
                None => Self::Channel(Channel::VARIANTS[index]),
                Some(other) => Self::from_repr(other).unwrap(),
            };
            index += 1;
        }
        all
    };
}

static CODES: LazyLock<HashMap<Fault, String>> = LazyLock::new(|| {
    let code = |fault| match fault {
        Fault::Channel(channel) => channel.to_string().replace('-', "_"),
        other => FaultDiscriminants::from(other).to_string(),
    };
    Fault::VARIANTS.iter().map(|&fault| (fault, code(fault))).collect()
});

impl From<Channel> for Fault {
    fn from(channel: Channel) -> Self {
        Self::Channel(channel)
    }
}

impl From<&Fault> for &'static str {
    fn from(fault: &Fault) -> Self {
        &CODES[fault]
    }
}

impl From<Fault> for &'static str {
    fn from(fault: Fault) -> Self {
        (&fault).into()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.into())
    }
}

impl FromStr for Fault {
    type Err = ParseError;

    fn from_str(code: &str) -> Result<Self, ParseError> {
        let found = CODES.iter().find_map(|(&fault, known)| (known == code).then_some(fault));
        found.ok_or(ParseError::VariantNotFound)
    }
}

impl TryFrom<String> for Fault {
    type Error = ParseError;

    fn try_from(code: String) -> Result<Self, ParseError> {
        code.parse()
    }
}

#[derive(Clone, Deserialize)]
pub struct FaultReport {
    #[serde(with = "millisecond::required")]
    pub since: Timestamp,
    /// When the part last failed. Version 0.1 did not store it.
    #[serde(default, with = "millisecond::required")]
    pub last: Timestamp,
    /// The cause of the latest failure.
    #[serde(with = "stored")]
    pub cause: Reason,
    /// No check can show that this cause is over.
    #[serde(default)]
    pub needs_real_use: bool,
}

impl FaultReport {
    pub fn last_failure(&self) -> Timestamp {
        self.last.max(self.since)
    }

    /// How long ago the part last failed.
    pub fn age(&self) -> SignedDuration {
        Timestamp::now().duration_since(self.last_failure())
    }
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum FaultChange {
    Began {
        #[serde(with = "stored")]
        cause: Reason,
        needs_real_use: bool,
    },
    /// Changes nothing if another process has seen the fault end.
    GoesOn {
        #[serde(with = "stored")]
        cause: Reason,
        needs_real_use: bool,
    },
    Ended,
}
