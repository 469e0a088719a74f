//! Messages, typing and customers' profiles, through the Graph API.

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Graph;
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

impl Graph {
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

    /// Those of these fields of a customer's profile that Meta gives, in the same order.
    pub async fn profile(&self, id: &str, fields: &[&str]) -> Option<Vec<String>> {
        let request = self.request(Method::GET, id).query(&[("fields", fields.join(","))]);
        let profile: Value = self.call(request).await.ok()?.json();
        let values = fields.iter().filter_map(|field| profile[field].as_str());
        Some(values.filter(|value| !value.is_empty()).map(str::to_owned).collect())
    }

    async fn post(&self, body: &Value) -> Result<Answer, SendError> {
        self.call(self.edge(Method::POST, "messages").json(body)).await
    }
}
