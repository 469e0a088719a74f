//! How Meta proves that a request is its own.

use secrecy::SecretString;
use serde::Deserialize;

use crate::{
    channel::Rejection,
    crypto::{hmac_sha256, is_digest, is_secret},
};

pub const SIGNATURE_HEADER: &str = "x-hub-signature-256";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Handshake {
    #[serde(rename = "hub.mode")]
    mode: String,
    #[serde(rename = "hub.verify_token")]
    verify_token: String,
    #[serde(rename = "hub.challenge")]
    challenge: String,
}

pub fn is_signed(app_secret: &SecretString, signature: Option<&[u8]>, body: &[u8]) -> bool {
    signature
        .and_then(|signature| signature.strip_prefix(b"sha256="))
        .is_some_and(|hex| is_digest(hex, &hmac_sha256(app_secret, body)))
}

/// The answer to Meta's check of a webhook's address, if the query holds the verify token.
pub fn handshake(verify_token: &SecretString, query: &str) -> Result<String, Rejection> {
    let asked: Handshake = serde_urlencoded::from_str(query).map_err(|_| Rejection::Malformed)?;
    let known = is_secret(asked.verify_token.as_bytes(), verify_token);
    (known && asked.mode == "subscribe").then_some(asked.challenge).ok_or(Rejection::Unsigned)
}
