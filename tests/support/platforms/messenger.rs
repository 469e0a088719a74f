use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;

use super::{
    Channel, Request, Response, Sent, State, Verdict, Webhook, comments, instagram, late_messages,
    new_id, now_ms,
};

pub const APP_ID: &str = "555000111";
pub const APP_SECRET: &str = "meta-app-hushhush";
pub const VERIFY_TOKEN: &str = "meta-verify-hushhush";
pub const PAGE_ID: &str = "444000222";
pub const PAGE_TOKEN: &str = "meta-page-hushhush";
/// The Page's token after a reset.
pub const NEW_PAGE_TOKEN: &str = "meta-new-page-hushhush";
/// Valid tokens that will not do for a bot.
pub const USER_TOKEN: &str = "meta-user-hushhush";
pub const EXPIRING_TOKEN: &str = "meta-expiring-hushhush";
pub const SEND_ONLY_TOKEN: &str = "meta-send-only-hushhush";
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

pub(super) fn judge(request: &Request, state: &mut State) -> Verdict {
    let body = request.json();
    let is_reset = state.reset_tokens.contains(&Channel::Messenger);
    let page_token = if is_reset { NEW_PAGE_TOKEN } else { PAGE_TOKEN };
    if request.bearer() == Some(&format!("{APP_ID}|{APP_SECRET}")) {
        return judge_for_app(request, page_token, state);
    }
    let parameter = |name| request.query(name).or(body[name].as_str().map(str::to_owned));
    match parameter("access_token").as_deref().or(request.bearer()) {
        Some(token) if token == page_token => {}
        Some(PAGE_TOKEN) => return Verdict::Answer(error(400, 190, 460)),
        _ => return Verdict::Refuse("wrong Page token", error(400, 190, 0)),
    }
    if parameter("appsecret_proof") != Some(hmac_hex(APP_SECRET, page_token)) {
        return Verdict::Refuse("wrong appsecret_proof", error(400, 100, 0));
    }
    if let Some(verdict) = comments::judge(request, state) {
        return verdict;
    }
    match request.url.path().split('/').collect::<Vec<_>>()[..] {
        ["", version, "me" | PAGE_ID, "messages"] if version.starts_with('v') => {
            send(&body, state).unwrap_or_else(|| Verdict::Refuse("bad send", error(400, 100, 0)))
        }
        ["", _, "me" | PAGE_ID, "subscribed_apps"] if request.method == "POST" => {
            let fields = parameter("subscribed_fields").unwrap_or_default();
            state.page_fields = fields.split(',').map(str::to_owned).collect();
            Verdict::Answer(Response::new(200, json!({"success": true})))
        }
        ["", _, "me" | PAGE_ID, "subscribed_apps"] => {
            let app = json!({"id": APP_ID, "subscribed_fields": state.page_fields});
            let apps = Vec::from_iter((!state.page_fields.is_empty()).then_some(app));
            Verdict::Answer(Response::new(200, json!({"data": apps})))
        }
        ["", _, PAGE_ID, "message_templates"] => {
            late_messages::judge_templates(request, &mut state.grants)
        }
        ["", _, PAGE_ID] if request.method == "GET" => {
            let mut page = json!({"id": PAGE_ID});
            if state.instagram.is_linked && state.instagram.is_permitted {
                page["instagram_business_account"] = json!({"id": instagram::ACCOUNT_ID});
            }
            Verdict::Answer(Response::new(200, page))
        }
        ["", _, id] if parameter("fields").as_deref() == Some("name,username") => {
            Verdict::Profile {
                id: id.to_owned(),
                known: |name| json!({"username": name}),
                unknown: error(400, 230, 0),
            }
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

/// A call with the app's own token.
fn judge_for_app(request: &Request, page_token: &str, state: &State) -> Verdict {
    let verdict = match request.url.path().split('/').collect::<Vec<_>>()[..] {
        ["", _, "debug_token"] => request.query("input_token").map(|token| {
            Verdict::Answer(Response::new(
                200,
                json!({"data": describe(&token, page_token, state)}),
            ))
        }),
        ["", _, APP_ID, "subscriptions"] if request.method == "POST" => subscription(request),
        ["", _, APP_ID, "subscriptions"] => {
            let objects =
                ["page"].into_iter().chain(state.instagram.has_webhook.then_some("instagram"));
            let fields = state.board.granted(&["messages", "feed", "comments", "live_comments"]);
            let fields = Vec::from_iter(fields.map(|name| json!({"name": name})));
            let webhook = |object| json!({"object": object, "active": true, "fields": fields});
            let webhooks = Vec::from_iter(objects.map(webhook));
            Some(Verdict::Answer(Response::new(200, json!({"data": webhooks}))))
        }
        _ => None,
    };
    verdict.unwrap_or_else(|| Verdict::Refuse("bad call for the app", error(400, 100, 0)))
}

fn describe(token: &str, page_token: &str, state: &State) -> Value {
    let mut scopes = vec!["pages_messaging", "pages_manage_metadata"];
    scopes.extend(state.board.granted(&comments::PERMISSIONS));
    scopes.extend(state.grants.utility_messaging.then_some("pages_utility_messaging"));
    if state.instagram.is_permitted {
        scopes.extend(["instagram_basic", "instagram_manage_messages"]);
    }
    let mut facts =
        json!({"is_valid": true, "profile_id": PAGE_ID, "expires_at": 0, "scopes": scopes});
    match token {
        USER_TOKEN => facts["profile_id"] = Value::Null,
        EXPIRING_TOKEN => facts["expires_at"] = (now_ms() / 1000 + 3600).into(),
        SEND_ONLY_TOKEN => facts["scopes"] = json!(["pages_messaging"]),
        _ => facts["is_valid"] = (token == page_token).into(),
    }
    facts
}

fn subscription(request: &Request) -> Option<Verdict> {
    let webhook =
        Webhook { url: request.form("callback_url")?, secret: request.form("verify_token")? };
    let fields = request.form("fields")?;
    let is_whole = request.form("object")? == "page"
        && ["messages", "feed"].iter().all(|&needed| fields.split(',').any(|it| it == needed));
    (is_whole && webhook.url.starts_with("https://"))
        .then_some(Verdict::SetWebhook(Channel::Messenger, webhook))
}

fn send(body: &Value, state: &State) -> Option<Verdict> {
    let (to, message) = (&body["recipient"]["id"], &body["message"]);
    let channel = state.meta_channel(to.as_str()?);
    if channel == Channel::Instagram && !state.instagram.is_linked {
        return Some(Verdict::Answer(error(400, 100, 2_534_013)));
    }
    if let Some(action) = body["sender_action"].as_str() {
        let receipt = json!({"recipient_id": to});
        let to = to.as_str().filter(|_| message.is_null())?.to_owned();
        return match action {
            "typing_on" => Some(Verdict::Typing { channel, to, receipt }),
            "typing_off" | "mark_seen" => Some(Verdict::Answer(Response::new(200, receipt))),
            _ => None,
        };
    }
    if let Some(refusal) = late_messages::refusal(body, state) {
        return Some(refusal);
    }
    let length = |text: &Value| text.as_str().map_or(0, |text| text.chars().count());
    let buttons = message["quick_replies"].as_array().map_or(&[][..], Vec::as_slice);
    let buttons_fit = buttons.len() <= 13 && buttons.iter().all(|b| length(&b["title"]) <= 20);
    if !buttons_fit || length(&message["metadata"]) > 1000 {
        return None;
    }
    let template = late_messages::filled_template(message, &state.grants);
    let text = message
        .get("text")
        .or(template.as_ref())
        .unwrap_or(&message["attachment"]["payload"]["url"]);
    let sent = Sent::new(channel, to, text, body)?;
    let echo = echo_of(&sent, message)?;
    let message_id = echo["entry"][0]["messaging"][0]["message"]["mid"].as_str()?.to_owned();
    let receipt = json!({"recipient_id": to, "message_id": message_id});
    Some(Verdict::Send { sent: Sent { message_id, ..sent }, receipt, echo: Some(echo) })
}

/// The webhook body that reports a send. `None` for a text that is too long for Instagram.
pub(super) fn echo_of(sent: &Sent, message: &Value) -> Option<Value> {
    if sent.channel == Channel::Instagram {
        let content = match message.get("attachment") {
            Some(picture) => json!({"attachments": [picture]}),
            None if sent.text.len() > instagram::MAX_TEXT_BYTES => return None,
            None => json!({"text": sent.text}),
        };
        return Some(instagram::batch([instagram::echo(&sent.to, content)]));
    }
    let mut echo = echo(&sent.to, APP_ID.parse().unwrap(), &sent.text);
    if let Some(metadata) = message.get("metadata") {
        echo["message"]["metadata"] = metadata.clone();
    }
    Some(batch([echo]))
}
