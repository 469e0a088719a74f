//! Meta's notices that the Page has broken a policy. They have no sender, so they belong to no conversation.

use serde::Deserialize;

use super::{MessengerSettings, account};
use crate::{
    channel::{PolicyNotice, incoming::sent_at, meta::Batch, wire::Scalar},
    domain::text::{for_terminal, shorten},
};

const MAX_REASON_CHARS: usize = 300;

#[derive(Deserialize)]
struct Event {
    #[serde(default)]
    timestamp: Scalar,
    #[serde(alias = "policy-enforcement")]
    policy_enforcement: Enforcement,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Enforcement {
    action: Scalar,
    reason: Scalar,
}

/// The notices for this shop's Page in a body that [`super::receive`] has verified, oldest first.
pub fn policy_notices(settings: &MessengerSettings, body: &[u8]) -> Vec<PolicyNotice> {
    let account = account(settings);
    let entries = Batch::if_containing("enforcement", body).entries_of(&account);
    let raw = entries.flat_map(|entry| entry.messaging);
    let mut events: Vec<Event> =
        raw.filter_map(|raw| serde_json::from_str(raw.get()).ok()).collect();
    events.sort_by_cached_key(|event| sent_at(&event.timestamp));
    events.into_iter().map(|event| event.policy_enforcement.into_notice()).collect()
}

impl Enforcement {
    fn into_notice(self) -> PolicyNotice {
        let reason =
            self.reason.filled().map(|reason| for_terminal(&shorten(&reason, MAX_REASON_CHARS)));
        match &*self.action {
            "block" => PolicyNotice::Block { reason },
            "unblock" => PolicyNotice::Unblock,
            // An action that is new to us needs the owner too.
            _ => PolicyNotice::Warning { reason },
        }
    }
}
