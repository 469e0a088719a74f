//! Signs a body as its platform would, and hands it to the adapter.

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use shopbot::{
    channel::{
        Notice, Rejection,
        instagram::{self, InstagramSettings},
        messenger::{self, MessengerSettings},
        zalo_bot::{self, ZaloBotSettings},
        zalo_oa::{self, ZaloOaSettings},
    },
    domain::Inbound,
};

pub const PAGE: &str = "1001";
pub const INSTAGRAM: &str = "17841400000000001";
pub const OA: &str = "3330000000000000003";

pub fn messenger_settings() -> MessengerSettings {
    MessengerSettings {
        app_id: "3003".into(),
        app_secret: "test-secret".into(),
        verify_token: "verify".into(),
        page_id: PAGE.into(),
        page_token: "token".into(),
        api_base: String::new(),
    }
}

pub fn zalo_oa_settings() -> ZaloOaSettings {
    ZaloOaSettings {
        app_id: "111".into(),
        app_secret: "app-secret".into(),
        oa_id: OA.into(),
        oa_secret_key: "s3cret".into(),
        first_refresh_token: None,
        api_base: String::new(),
        oauth_base: String::new(),
    }
}

pub fn zalo_bot_settings() -> ZaloBotSettings {
    ZaloBotSettings { token: "1:a".into(), secret: "bot-secret".into(), api_base: String::new() }
}

pub fn messenger_signature(body: &[u8]) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(b"test-secret").unwrap().chain_update(body);
    format!("sha256={}", hex::encode(mac.finalize().into_bytes()))
}

pub fn from_messenger(body: impl AsRef<[u8]>) -> Result<Vec<Inbound>, Rejection> {
    let signature = messenger_signature(body.as_ref());
    messenger::receive(&messenger_settings(), Some(signature.as_bytes()), body.as_ref())
}

pub fn from_instagram(body: impl AsRef<[u8]>) -> Result<Vec<Inbound>, Rejection> {
    let settings = InstagramSettings { page: messenger_settings(), account_id: INSTAGRAM.into() };
    let signature = messenger_signature(body.as_ref());
    instagram::receive(&settings, Some(signature.as_bytes()), body.as_ref())
}

pub fn instagram_batch(events: &[Value]) -> String {
    json!({ "object": "instagram", "entry": [{ "id": INSTAGRAM, "messaging": events }] })
        .to_string()
}

pub fn batch(events: &[Value]) -> String {
    json!({ "object": "page", "entry": [{ "id": PAGE, "messaging": events }] }).to_string()
}

/// An event from customer 2002, with `fields` laid over it.
pub fn event(fields: Value) -> Value {
    let (sender, recipient) = (json!({ "id": "2002" }), json!({ "id": PAGE }));
    let base =
        json!({ "sender": sender, "recipient": recipient, "timestamp": 1_700_000_000_000_u64 });
    overlay(base, fields)
}

pub fn overlay(mut base: Value, fields: Value) -> Value {
    base.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    base
}

pub fn from_zalo_oa(event: &Value) -> Result<Option<Notice>, Rejection> {
    let field = |name: &str| event[name].as_str().unwrap_or_default();
    let signed = format!("{}{event}{}s3cret", field("app_id"), field("timestamp"));
    let signature = format!("mac={}", hex::encode(Sha256::digest(signed)));
    zalo_oa::receive(&zalo_oa_settings(), Some(signature.as_bytes()), event.to_string().as_bytes())
}

pub fn from_zalo_bot(update: &Value) -> Result<Option<Inbound>, Rejection> {
    zalo_bot::receive(&zalo_bot_settings(), Some(b"bot-secret"), update.to_string().as_bytes())
}
