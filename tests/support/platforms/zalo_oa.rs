use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use reqwest::Url;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Channel, Request, Response, Sent, Verdict, messenger::hmac_hex, new_id, now_ms};

pub const APP_ID: &str = "2468000000000000013";
pub const APP_SECRET: &str = "zalo-app-hushhush";
pub const OA_ID: &str = "1357000000000000024";
pub const SECRET_KEY: &str = "zalo-oa-hushhush";
pub const FIRST_REFRESH_TOKEN: &str = "refresh-hushhush-0";
const CODE: &str = "code-hushhush";

/// Each refresh ends the pair before it.
pub struct Tokens {
    pub refreshes: u32,
    /// Whether the newest access token still works.
    pub access_is_live: bool,
    /// Whether the newest refresh token still works.
    pub refresh_is_live: bool,
    /// What the next refresh says of its access token's life.
    pub lifetime_seconds: u32,
    /// The PKCE challenge of the consent whose code is still unspent.
    challenge: Option<String>,
}

impl Default for Tokens {
    fn default() -> Self {
        Self {
            refreshes: 0,
            access_is_live: false,
            refresh_is_live: true,
            lifetime_seconds: 90_000,
            challenge: None,
        }
    }
}

impl Tokens {
    fn newest(&self, kind: &str) -> String {
        format!("{kind}-hushhush-{}", self.refreshes)
    }
}

/// An event such as `user_send_image`, from a customer.
pub fn event(user_id: &str, name: &str, mut message: Value) -> Value {
    message["msg_id"] = new_id().into();
    json!({
        "app_id": APP_ID,
        "event_name": name,
        "sender": {"id": user_id},
        "recipient": {"id": OA_ID},
        "user_id_by_app": format!("9{user_id}"),
        "timestamp": now_ms().to_string(),
        "message": message,
    })
}

pub fn text(user_id: &str, text: &str) -> Value {
    event(user_id, "user_send_text", json!({"text": text}))
}

pub fn attachment(user_id: &str, kind: &str, payload: Value) -> Value {
    let message = json!({"attachments": [{"type": kind, "payload": payload}]});
    event(user_id, &format!("user_send_{kind}"), message)
}

/// The echo of a text that the OA sent through an API.
pub fn echo(user_id: &str, text: &str) -> Value {
    let mut echo = event(user_id, "oa_send_text", json!({"text": text}));
    echo["sender"]["id"] = OA_ID.into();
    echo["recipient"]["id"] = user_id.into();
    echo
}

/// The echo of a text that a person typed in the OA's chat tool.
pub fn staff_echo(user_id: &str, text: &str) -> Value {
    let mut echo = echo(user_id, text);
    echo["sender"]["admin_id"] = "8642000000000000035".into();
    echo
}

/// Zalo reports failures inside a 200.
pub fn error(code: i32) -> Response {
    Response::new(200, json!({"error": code, "message": "Zalo error"}))
}

pub(super) fn seal(body: &Value, secret: &str) -> (&'static str, String, String) {
    let wire = body.to_string();
    let timestamp = body["timestamp"].to_string().replace('"', "");
    let hash = Sha256::digest([APP_ID, &wire, &timestamp, secret].concat());
    ("x-zevent-signature", format!("mac={}", hex::encode(hash)), wire)
}

/// Refuses a picture of over 1 MB. Only the bot's own pictures are fetched, at its loopback address.
pub(super) fn judge_picture(request: &Request, bot: Option<String>) -> Option<Verdict> {
    let url = Url::parse(picture_of(&request.json()).as_str()?).ok()?;
    let name = url.path().strip_prefix("/pictures/")?;
    let fetched = super::http::get(&format!("{}/pictures/{name}", bot?));
    let bytes: u64 = fetched.header("content-length")?.parse().ok()?;
    (bytes > 1_000_000).then(|| Verdict::Refuse("a picture over 1 MB", error(-201)))
}

fn picture_of(body: &Value) -> &Value {
    &body["message"]["attachment"]["payload"]["elements"][0]["url"]
}

pub(super) fn judge(request: &Request, tokens: &mut Tokens) -> Verdict {
    match request.url.path() {
        "/v4/oa/permission" => consent(request, tokens),
        "/v4/oa/access_token" if request.form("code").is_some() => redeem(request, tokens),
        "/v4/oa/access_token" => refresh(request, tokens),
        "/v3.0/oa/message/cs" => send(request, tokens),
        "/v3.0/oa/user/detail"
            if request.header("access_token") == Some(&tokens.newest("access")) =>
        {
            let asked: Value =
                request.query("data").unwrap_or_default().parse().unwrap_or_default();
            Verdict::Profile {
                id: asked["user_id"].as_str().unwrap_or("").to_owned(),
                known: |name| json!({"error": 0, "data": {"display_name": name}}),
                unknown: error(-212),
            }
        }
        "/v2.0/oa/getoa" if request.header("access_token") == Some(&tokens.newest("access")) => {
            let details = json!({"error": 0, "message": "Success", "data": {"oa_id": OA_ID}});
            Verdict::Answer(Response::new(200, details))
        }
        "/v2.0/oa/getoa" => Verdict::Answer(error(-216)),
        _ => Verdict::Answer(error(-212)),
    }
}

/// The admin agrees at once.
fn consent(request: &Request, tokens: &mut Tokens) -> Verdict {
    let [Some(app), Some(back), Some(challenge), Some(state)] =
        ["app_id", "redirect_uri", "code_challenge", "state"].map(|name| request.query(name))
    else {
        return Verdict::Refuse("bad request for permission", error(-14003));
    };
    if app != APP_ID {
        return Verdict::Refuse("unknown app", error(-14002));
    }
    tokens.challenge = Some(challenge);
    let back = Url::parse_with_params(&back, [("code", CODE), ("oa_id", OA_ID), ("state", &state)]);
    Verdict::Answer(Response::new(302, "").with_header("location", back.unwrap()))
}

fn redeem(request: &Request, tokens: &mut Tokens) -> Verdict {
    let verifier = request.form("code_verifier").unwrap_or_default();
    if !is_from_the_app(request, "authorization_code")
        || verifier.len() != 43
        || !verifier.bytes().all(|byte| byte.is_ascii_alphanumeric())
        || !verifier.contains(char::is_uppercase)
        || !verifier.contains(char::is_lowercase)
        || !verifier.contains(char::is_numeric)
        || tokens.challenge.take() != Some(BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier)))
    {
        return Verdict::Refuse("bad code exchange", error(-14002));
    }
    if request.form("code").as_deref() != Some(CODE) {
        return Verdict::Answer(error(-14019));
    }
    tokens.refresh_is_live = true;
    grant(tokens)
}

fn is_from_the_app(request: &Request, grant_type: &str) -> bool {
    request.header("secret_key") == Some(APP_SECRET)
        && request.form("app_id").as_deref() == Some(APP_ID)
        && request.form("grant_type").as_deref() == Some(grant_type)
}

fn refresh(request: &Request, tokens: &mut Tokens) -> Verdict {
    if !is_from_the_app(request, "refresh_token") {
        return Verdict::Refuse("bad refresh", error(-14002));
    }
    if request.form("refresh_token") != Some(tokens.newest("refresh")) {
        return Verdict::Refuse("a refresh token works once", error(-14014));
    }
    if !tokens.refresh_is_live {
        return Verdict::Answer(error(-14014));
    }
    grant(tokens)
}

fn grant(tokens: &mut Tokens) -> Verdict {
    tokens.refreshes += 1;
    tokens.access_is_live = true;
    let pair = json!({
        "access_token": tokens.newest("access"),
        "refresh_token": tokens.newest("refresh"),
        "expires_in": tokens.lifetime_seconds.to_string(),
    });
    Verdict::Answer(Response::new(200, pair))
}

fn send(request: &Request, tokens: &Tokens) -> Verdict {
    let access = tokens.newest("access");
    if !tokens.access_is_live || request.header("access_token") != Some(&access) {
        return Verdict::Answer(error(-216));
    }
    if request.header("appsecret_proof").is_some_and(|proof| proof != hmac_hex(APP_SECRET, &access))
    {
        return Verdict::Refuse("wrong appsecret_proof", error(-242));
    }
    let body = request.json();
    let picture = picture_of(&body);
    let (to, text) =
        (&body["recipient"]["user_id"], body["message"].get("text").unwrap_or(picture));
    let Some(sent) = Sent::new(Channel::ZaloOa, to, text, &body) else {
        return Verdict::Refuse("bad send", error(-201));
    };
    let echo = echo(&sent.to, if picture.is_null() { &sent.text } else { "" });
    let id = &echo["message"]["msg_id"];
    let data = json!({"message_id": id, "user_id": to, "quota": {"quota_type": "reply"}});
    let receipt = json!({"error": 0, "message": "Success", "data": data});
    Verdict::Send { sent, receipt, echo: Some(echo) }
}
