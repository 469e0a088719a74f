//! Proving to a push service that a push comes from the server that the browser subscribed to: RFC 8292.

use std::{collections::HashMap, sync::Mutex};

use aws_lc_rs::{
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use jiff::{SignedDuration, Timestamp};
use reqwest::Url;
use secrecy::ExposeSecret;
use serde_json::json;

use crate::{
    http,
    store::{Store, StoreError},
};

/// Push services allow a day at most.
const TOKEN_LIFETIME: SignedDuration = SignedDuration::from_hours(12);
/// A token is used again for this long, rather than signed for each push.
const TOKEN_REUSE: SignedDuration = SignedDuration::from_hours(2);
/// Stands in for a contact address. Apple refuses a token without one, or with one on localhost.
const NO_CONTACT: &str = "mailto:shopbot@example.com";

pub struct Vapid {
    key: EcdsaKeyPair,
    contact: String,
    /// The signed token for each push service's origin, with when it was signed.
    tokens: Mutex<HashMap<String, (Timestamp, String)>>,
}

impl Vapid {
    /// Loads the shop's signing key, and makes one if there is none yet.
    pub async fn load(store: &Store, public_url: Option<&str>) -> Result<Self, StoreError> {
        let candidate = EcdsaKeyPair::generate_pkcs8(&ES256, &SystemRandom::new())
            .expect("the system has a source of randomness");
        let stored = store.vapid_key(&BASE64.encode(candidate)).await?;
        let pkcs8 = BASE64.decode(stored.expose_secret()).map_err(|_| StoreError::Unreadable)?;
        let key = EcdsaKeyPair::from_pkcs8(&ES256, &pkcs8).map_err(|_| StoreError::Unreadable)?;
        let is_public = |url: &&str| {
            let is_local = |url: Url| url.host_str().is_none_or(http::is_loopback);
            url.starts_with("https://") && !url.parse().is_ok_and(is_local)
        };
        let contact = public_url.filter(is_public).unwrap_or(NO_CONTACT).to_owned();
        Ok(Self { key, contact, tokens: Mutex::default() })
    }

    /// The public key in base64url, as a browser takes it.
    pub fn public_key(&self) -> String {
        BASE64.encode(self.key.public_key())
    }

    /// The `Authorization` header of a push to this endpoint.
    pub fn authorization(&self, endpoint: &Url) -> String {
        let (origin, now) = (endpoint.origin().ascii_serialization(), Timestamp::now());
        let mut tokens = self.tokens.lock().expect("no holder panics");
        tokens.retain(|_, (signed_at, _)| now.duration_since(*signed_at).abs() < TOKEN_REUSE);
        let (_, token) =
            tokens.entry(origin).or_insert_with_key(|origin| (now, self.sign(origin, now)));
        format!("vapid t={token}, k={}", self.public_key())
    }

    fn sign(&self, origin: &str, now: Timestamp) -> String {
        let header = json!({ "typ": "JWT", "alg": "ES256" });
        let expires = (now + TOKEN_LIFETIME).as_second();
        let claims = json!({ "aud": origin, "exp": expires, "sub": self.contact });
        let signed = [header, claims].map(|part| BASE64.encode(part.to_string())).join(".");
        let signature =
            self.key.sign(&SystemRandom::new(), signed.as_bytes()).expect("the key was checked");
        format!("{signed}.{}", BASE64.encode(signature))
    }
}
