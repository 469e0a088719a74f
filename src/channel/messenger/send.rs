//! Messages, typing and customers' names, through the Graph API.

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Messenger;
use crate::{
    channel::{SendError, Sent, exchange::Answer, wire::Scalar},
    domain::{Button, Part, PartId},
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Receipt {
    recipient_id: Scalar,
    message_id: Scalar,
}

impl Messenger {
    pub async fn send_part(
        &self,
        to: &str,
        id: Option<&PartId>,
        part: &Part,
    ) -> Result<Sent, SendError> {
        let mut message = match &part.picture {
            Some(url) => json!({ "attachment": { "type": "image", "payload": { "url": url } } }),
            None => json!({ "text": part.text }),
        };
        if let Some(id) = id {
            message["metadata"] = id.to_string().into();
        }
        if !part.buttons.is_empty() {
            let quick_reply = |button: &Button| json!({ "content_type": "text", "title": button.title, "payload": button.payload });
            message["quick_replies"] = part.buttons.iter().map(quick_reply).collect();
        }
        let body =
            json!({ "recipient": { "id": to }, "messaging_type": "RESPONSE", "message": message });
        let answer = self.post(&body).await?;
        let Receipt { recipient_id, message_id } = answer.json();
        if recipient_id.is_empty() && message_id.is_empty() {
            return Err(answer.unexplained());
        }
        Ok(Sent { message_id: message_id.filled() })
    }

    pub async fn show_typing(&self, to: &str) -> Result<(), SendError> {
        let body = json!({ "recipient": { "id": to }, "sender_action": "typing_on" });
        self.post(&body).await.map(drop)
    }

    pub async fn fetch_name(&self, psid: &str) -> Option<String> {
        let request =
            self.graph.request(Method::GET, psid).query(&[("fields", "first_name,last_name")]);
        let profile: Value = self.graph.call(request).await.ok()?.json();
        Some(
            ["first_name", "last_name"]
                .iter()
                .filter_map(|part| profile[part].as_str())
                .collect::<Vec<_>>()
                .join(" "),
        )
    }

    async fn post(&self, body: &Value) -> Result<Answer, SendError> {
        self.graph.call(self.graph.edge(Method::POST, "messages").json(body)).await
    }
}
