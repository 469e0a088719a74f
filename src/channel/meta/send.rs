//! Messages, typing and customers' profiles, through the Graph API.

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Graph, errors};
use crate::{
    channel::{SendError, Sent, exchange::Answer, wire::Scalar},
    domain::{Button, LatePermit, Part, PartId},
};

/// Meta's answer to a message that it took.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Receipt {
    pub recipient_id: Scalar,
    pub message_id: Scalar,
}

impl Receipt {
    /// Fails if the answer has neither id, since the message may then not have gone out.
    pub fn read(answer: &Answer) -> Result<Self, SendError> {
        let receipt: Self = answer.json();
        if receipt.recipient_id.is_empty() && receipt.message_id.is_empty() {
            return Err(answer.unexplained());
        }
        Ok(receipt)
    }
}

impl Graph {
    pub async fn send_part(
        &self,
        to: &str,
        id: Option<&PartId>,
        part: &Part,
    ) -> Result<Sent, SendError> {
        let answer = self.post(&send_body(to, id, part)).await;
        let answer = answer.map_err(|error| match &part.late_permit {
            Some(permit) => errors::for_late_send(error, permit),
            None => error,
        })?;
        Ok(Sent { message_id: Receipt::read(&answer)?.message_id.filled() })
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

fn send_body(to: &str, id: Option<&PartId>, part: &Part) -> Value {
    let mut body = json!({ "recipient": { "id": to }, "message": message(part) });
    if let Some(id) = id {
        body["message"]["metadata"] = id.to_string().into();
    }
    let (kind, tag) = match part.late_permit {
        None => ("RESPONSE", None),
        Some(LatePermit::StaffReply) => ("MESSAGE_TAG", Some("HUMAN_AGENT")),
        Some(LatePermit::Template { .. }) => ("UTILITY", None),
    };
    body["messaging_type"] = kind.into();
    if let Some(tag) = tag {
        body["tag"] = tag.into();
    }
    body
}

fn message(part: &Part) -> Value {
    if let Some(LatePermit::Template { name, language, values }) = &part.late_permit {
        let parameters =
            Vec::from_iter(values.iter().map(|it| json!({ "type": "text", "text": it })));
        let components = json!([{ "type": "body", "parameters": parameters }]);
        let language = json!({ "code": language });
        return json!({ "template": { "name": name, "language": language, "components": components } });
    }
    let mut message = match &part.picture {
        Some(url) => json!({ "attachment": { "type": "image", "payload": { "url": url } } }),
        None => json!({ "text": part.text }),
    };
    if !part.buttons.is_empty() {
        let quick_reply = |button: &Button| json!({ "content_type": "text", "title": button.title, "payload": button.payload });
        message["quick_replies"] = part.buttons.iter().map(quick_reply).collect();
    }
    message
}
