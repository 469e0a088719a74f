//! The customers, and the webhooks for what they send.

use serde_json::{Value, json};

use crate::support::{
    Channel,
    platforms::{instagram, messenger, zalo_bot, zalo_oa},
};

pub struct Chat {
    pub channel: Channel,
    pub id: &'static str,
    pub phone: &'static str,
}

pub const CHATS: [Chat; 3] = [
    Chat { channel: Channel::Messenger, id: "7001", phone: "0901000011" },
    Chat { channel: Channel::ZaloOa, id: "7002", phone: "0901000012" },
    Chat { channel: Channel::ZaloBot, id: "7003", phone: "0901000013" },
];

/// The chat whose phone and order numbers this one knows.
pub fn friend_of(chat: usize) -> usize {
    (chat + 1) % CHATS.len()
}

/// The shop's own log is the first conversation, and the chats begin in their order.
pub fn conversation(chat: usize) -> String {
    format!("/console/conversations/{}", chat + 2)
}

impl Chat {
    pub fn text(&self, text: &str) -> Value {
        self.channel.text_event(self.id, text)
    }

    pub fn photo(&self, caption: &str, url: &str) -> Value {
        let image =
            json!({"text": caption, "attachments": [{"type": "image", "payload": {"url": url}}]});
        match self.channel {
            Channel::Messenger => messenger::batch([messenger::message(self.id, image)]),
            Channel::Instagram => instagram::batch([messenger::message(self.id, image)]),
            Channel::ZaloOa => zalo_oa::event(self.id, "user_send_image", image),
            Channel::ZaloBot => {
                zalo_bot::event(self.id, "image", json!({"photo": url, "caption": caption}))
            }
        }
    }

    /// An older message, edited to say "ok". Only Messenger has edits.
    pub fn edited_yes(&self) -> Option<Value> {
        let edit = messenger::event(self.id, "message_edit", json!({"mid": "older", "text": "ok"}));
        (self.channel == Channel::Messenger).then(|| messenger::batch([edit]))
    }

    /// "Ok" in reply to a message. Zalo Bot has no quotes.
    pub fn yes_quoting(&self, id: &str) -> Option<Value> {
        let on_meta =
            || messenger::message(self.id, json!({"text": "ok", "reply_to": {"mid": id}}));
        match self.channel {
            Channel::Messenger => Some(messenger::batch([on_meta()])),
            Channel::Instagram => Some(instagram::batch([on_meta()])),
            Channel::ZaloOa => {
                let message = json!({"text": "ok", "quote_msg_id": id});
                Some(zalo_oa::event(self.id, "user_send_text", message))
            }
            Channel::ZaloBot => None,
        }
    }

    pub fn tap(&self, button: &Value) -> Value {
        let tap = json!({"text": button["title"], "quick_reply": {"payload": button["payload"]}});
        messenger::batch([messenger::message(self.id, tap)])
    }

    /// Messenger delivers a burst in one webhook, so the bot sees all of it at once.
    pub fn sends_bursts_whole(&self) -> bool {
        self.channel == Channel::Messenger
    }

    pub fn burst(&self, webhooks: Vec<Value>) -> Vec<Value> {
        let event = |webhook: &Value| webhook["entry"][0]["messaging"][0].clone();
        match self.sends_bursts_whole() {
            true => vec![messenger::batch(webhooks.iter().map(event))],
            false => webhooks,
        }
    }
}
