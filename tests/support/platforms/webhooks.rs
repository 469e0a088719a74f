//! Setting a webhook through a platform's API, which tries the address before it answers.

use serde_json::json;

use super::{Channel, Gate, Mishap, Platforms, Response, Shared, http, messenger, zalo_bot};

/// The only address that the platforms can reach. It stands for a proxy in front of every running process.
pub const PUBLIC_URL: &str = "https://bot.example.com";

#[derive(Clone, Debug, PartialEq)]
pub struct Webhook {
    pub url: String,
    /// Meta's verify token, or the secret that Zalo repeats.
    pub secret: String,
}

impl Platforms {
    /// As it was last set through the API.
    pub fn webhook(&self, channel: Channel) -> Option<Webhook> {
        self.state().webhooks.get(&channel).cloned()
    }

    /// The next call that sets a webhook goes wrong like this.
    pub fn fail_next_webhook(&self, mishap: Mishap) {
        self.state().webhook_mishap = Some(mishap);
    }

    /// Calls that set a webhook take effect, then wait at the gate before they are answered.
    pub fn hold_webhooks(&self) -> Gate {
        self.shared.webhook_doorway.close()
    }

    /// Ends the channel's token, as a reset or a changed password does, and gives the one that works now.
    pub fn reset_token(&self, channel: Channel) -> &'static str {
        let mut state = self.state();
        state.reset_tokens.push(channel);
        match channel {
            Channel::Messenger => messenger::NEW_PAGE_TOKEN,
            Channel::ZaloBot => zalo_bot::NEW_TOKEN,
            Channel::Instagram => panic!("Instagram uses Messenger's token"),
            Channel::ZaloOa => panic!("an OA's tokens are in `zalo_tokens`"),
        }
    }
}

impl Shared {
    pub(super) fn set_webhook(&self, channel: Channel, webhook: Webhook) -> Option<Response> {
        let mishap = self.state().webhook_mishap.take();
        match mishap {
            Some(Mishap::Rejected(response)) => return Some(response),
            Some(Mishap::CutBeforeDelivery) => return None,
            _ => {}
        }
        let bots = self.state().subscribers.clone();
        let is_verified = webhook.url == format!("{PUBLIC_URL}/webhooks/{channel}")
            && bots.iter().all(|bot| verifies(channel, bot, &webhook.secret));
        let response = match channel {
            Channel::Messenger if !is_verified => return Some(messenger::error(400, 2200, 0)),
            Channel::Messenger => json!({"success": true}),
            // Zalo saves the address either way.
            _ => json!({"ok": true, "result": {"verification": {"ok": is_verified}}}),
        };
        self.state().webhooks.insert(channel, webhook);
        self.webhook_doorway.pass();
        match mishap {
            Some(Mishap::DeliveredBut(response)) => Some(response),
            Some(_) => None,
            None => Some(Response::new(200, response)),
        }
    }
}

fn verifies(channel: Channel, bot: &str, secret: &str) -> bool {
    let url = format!("{bot}/webhooks/{channel}");
    if channel == Channel::Messenger {
        let query = format!("hub.mode=subscribe&hub.challenge=1158&hub.verify_token={secret}");
        return http::get(&format!("{url}?{query}")).body == "1158";
    }
    let (header, proof, wire) = zalo_bot::seal(&json!({"event_name": "webhook.test"}), secret);
    http::post(&url, &[(header, &proof)], &wire).status == 200
}
