//! Instagram's side of the Graph API. Its calls come with the Page's token, and `messenger` judges them.

use serde_json::{Value, json};

use super::{Channel, Platforms, State, messenger, now_ms};

pub const ACCOUNT_ID: &str = "17841400000000333";
pub const MAX_TEXT_BYTES: usize = 1000;

/// What the owner has done at Meta. At first she has done all of it.
pub struct Account {
    pub is_linked: bool,
    /// The Page's token has Instagram's permissions.
    pub is_permitted: bool,
    /// The app's webhook for Instagram, which only the dashboard sets.
    pub has_webhook: bool,
}

impl Default for Account {
    fn default() -> Self {
        Self { is_linked: true, is_permitted: true, has_webhook: true }
    }
}

impl Platforms {
    pub fn change_instagram(&self, change: impl FnOnce(&mut Account)) {
        change(&mut self.state().instagram);
    }
}

/// A webhook body with these events of [`messenger`]'s, as the Instagram account gets them.
pub fn batch(events: impl IntoIterator<Item = Value>) -> Value {
    let readdress = |mut event: Value| {
        for party in ["sender", "recipient"] {
            if event[party]["id"] == messenger::PAGE_ID {
                event[party]["id"] = ACCOUNT_ID.into();
            }
        }
        event
    };
    let events = Vec::from_iter(events.into_iter().map(readdress));
    let entry = json!({"id": ACCOUNT_ID, "time": now_ms(), "messaging": events});
    json!({"object": "instagram", "entry": [entry]})
}

/// The echo of what the account sent. It does not say whether that was the bot or a person.
pub fn echo(id: &str, mut message: Value) -> Value {
    message["is_echo"] = true.into();
    let mut event = messenger::message(ACCOUNT_ID, message);
    event["recipient"]["id"] = id.into();
    event
}

impl State {
    /// Notes on which of Meta's platforms the people in a webhook are.
    pub(super) fn note_meta_customers(&mut self, channel: Channel, body: &Value) {
        let entries = body["entry"].as_array().into_iter().flatten();
        for event in entries.filter_map(|entry| entry["messaging"].as_array()).flatten() {
            let id = event["sender"]["id"].as_str().map(str::to_owned);
            self.meta_customers.extend(id.map(|id| (id, channel)));
        }
    }

    /// Meta tells the platform from the recipient's id. Tests use one id on both, so the last message counts.
    pub(super) fn meta_channel(&self, id: &str) -> Channel {
        self.meta_customers.get(id).copied().unwrap_or(Channel::Messenger)
    }
}
