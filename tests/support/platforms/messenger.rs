use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;

use super::{Channel, Request, Response, Sent, Verdict, new_id, now_ms};

pub const APP_ID: &str = "555000111";
pub const APP_SECRET: &str = "meta-app-hushhush";
pub const VERIFY_TOKEN: &str = "meta-verify-hushhush";
pub const PAGE_ID: &str = "444000222";
pub const PAGE_TOKEN: &str = "meta-page-hushhush";
/// The app id on what is sent from the Page's own inbox.
pub const INBOX_APP_ID: u64 = 263_902_037_430_900;

/// A webhook body with these events in one entry.
pub fn batch(events: impl IntoIterator<Item = Value>) -> Value {
    let entry = json!({"id": PAGE_ID, "time": now_ms(), "messaging": Vec::from_iter(events)});
    json!({"object": "page", "entry": [entry]})
}

/// An event from a customer, with its payload under `kind`: `message`, `postback`, `read` and so on.
pub fn event(psid: &str, kind: &str, payload: Value) -> Value {
    json!({"sender": {"id": psid}, "recipient": {"id": PAGE_ID}, "timestamp": now_ms(), kind: payload})
}

pub fn message(psid: &str, mut message: Value) -> Value {
    message["mid"] = new_id().into();
    event(psid, "message", message)
}

pub fn text(psid: &str, text: &str) -> Value {
    message(psid, json!({"text": text}))
}

pub fn attachment(psid: &str, kind: &str, payload: Value) -> Value {
    message(psid, json!({"attachments": [{"type": kind, "payload": payload}]}))
}

/// The echo of a text that the Page sent through this app.
pub fn echo(psid: &str, app_id: u64, text: &str) -> Value {
    let mut event = message(PAGE_ID, json!({"is_echo": true, "app_id": app_id, "text": text}));
    event["recipient"]["id"] = psid.into();
    event
}

/// A failure of the Graph API. Subcode 0 is none.
pub fn error(status: u16, code: u32, subcode: u32) -> Response {
    let mut error = json!({"message": "Graph error", "type": "OAuthException", "code": code});
    if subcode != 0 {
        error["error_subcode"] = subcode.into();
    }
    Response::new(status, json!({"error": error}))
}

pub fn hmac_hex(secret: &str, text: &str) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).unwrap();
    hex::encode(mac.chain_update(text).finalize().into_bytes())
}

/// Meta escapes slashes and all that is not ASCII, so JSON that was parsed and written again has another hash.
pub(super) fn seal(body: &Value, secret: &str) -> (&'static str, String, String) {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(b'/') => "\\/".to_owned(),
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    let wire: String = body.to_string().encode_utf16().map(escape).collect();
    ("x-hub-signature-256", format!("sha256={}", hmac_hex(secret, &wire)), wire)
}

pub(super) fn judge(request: &Request, subscribed_fields: &mut Vec<String>) -> Verdict {
    let body = request.json();
    if request.url.path().ends_with("/debug_token")
        && request.bearer() == Some(&format!("{APP_ID}|{APP_SECRET}"))
    {
        let is_valid = request.query("input_token").as_deref() == Some(PAGE_TOKEN);
        let token = json!({"is_valid": is_valid, "profile_id": PAGE_ID, "expires_at": 0});
        return Verdict::Answer(Response::new(200, json!({"data": token})));
    }
    let parameter = |name| request.query(name).or(body[name].as_str().map(str::to_owned));
    if parameter("access_token").as_deref().or(request.bearer()) != Some(PAGE_TOKEN) {
        return Verdict::Refuse("wrong Page token", error(400, 190, 0));
    }
    if parameter("appsecret_proof") != Some(hmac_hex(APP_SECRET, PAGE_TOKEN)) {
        return Verdict::Refuse("wrong appsecret_proof", error(400, 100, 0));
    }
    match request.url.path().split('/').collect::<Vec<_>>()[..] {
        ["", version, "me" | PAGE_ID, "messages"] if version.starts_with('v') => {
            send(&body).unwrap_or_else(|| Verdict::Refuse("bad send", error(400, 100, 0)))
        }
        ["", _, "me" | PAGE_ID, "subscribed_apps"] if request.method == "POST" => {
            let fields = parameter("subscribed_fields").unwrap_or_default();
            *subscribed_fields = fields.split(',').map(str::to_owned).collect();
            Verdict::Answer(Response::new(200, json!({"success": true})))
        }
        ["", _, "me" | PAGE_ID, "subscribed_apps"] => {
            let app = json!({"id": APP_ID, "subscribed_fields": subscribed_fields});
            let apps = Vec::from_iter((!subscribed_fields.is_empty()).then_some(app));
            Verdict::Answer(Response::new(200, json!({"data": apps})))
        }
        ["", _, psid] if request.method == "GET" => Verdict::Profile {
            id: psid.to_owned(),
            known: |name| {
                let (first, last) = name.split_once(' ').unwrap_or((name, ""));
                json!({"first_name": first, "last_name": last})
            },
            unknown: error(400, 100, 2_018_247),
        },
        // What an app without further permissions is told.
        _ => Verdict::Answer(error(400, 100, 2_018_247)),
    }
}

fn send(body: &Value) -> Option<Verdict> {
    let (to, message) = (&body["recipient"]["id"], &body["message"]);
    if let Some(action) = body["sender_action"].as_str() {
        let receipt = json!({"recipient_id": to});
        let to = to.as_str().filter(|_| message.is_null())?.to_owned();
        return match action {
            "typing_on" => Some(Verdict::Typing { channel: Channel::Messenger, to, receipt }),
            "typing_off" | "mark_seen" => Some(Verdict::Answer(Response::new(200, receipt))),
            _ => None,
        };
    }
    let typed = matches!(
        (body["messaging_type"].as_str(), body["tag"].as_str()),
        (Some("RESPONSE" | "UPDATE"), None) | (Some("MESSAGE_TAG"), Some("HUMAN_AGENT"))
    );
    let length = |text: &Value| text.as_str().map_or(0, |text| text.chars().count());
    let buttons = message["quick_replies"].as_array().map_or(&[][..], Vec::as_slice);
    let buttons_fit = buttons.len() <= 13 && buttons.iter().all(|b| length(&b["title"]) <= 20);
    if !typed || !buttons_fit || length(&message["metadata"]) > 1000 {
        return None;
    }
    let text = message.get("text").unwrap_or(&message["attachment"]["payload"]["url"]);
    let sent = Sent::new(Channel::Messenger, to, text, body)?;
    let mut echo = echo(&sent.to, APP_ID.parse().unwrap(), &sent.text);
    if let Some(metadata) = message.get("metadata") {
        echo["message"]["metadata"] = metadata.clone();
    }
    let sent = Sent { message_id: echo["message"]["mid"].as_str()?.to_owned(), ..sent };
    let receipt = json!({"recipient_id": to, "message_id": sent.message_id});
    Some(Verdict::Send { sent, receipt, echo: Some(batch([echo])) })
}
