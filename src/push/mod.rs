//! Web Push: sending a notification to a browser through its maker's push service.

mod encryption;
mod vapid;

use std::time::Duration;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use reqwest::{StatusCode, Url, header};
use serde::Serialize;
use tokio::sync::OnceCell;

use self::{
    encryption::{BrowserKeys, encrypt},
    vapid::Vapid,
};
use crate::{
    domain::{Reason, Subscription, text::shorten},
    http,
    store::{Store, StoreError},
};

/// The only hosts that are contacted, since an endpoint is whatever a browser says. A leading dot
/// stands for any subdomain.
const SERVICES: [&str; 4] =
    ["fcm.googleapis.com", ".push.apple.com", ".push.services.mozilla.com", ".notify.windows.com"];
const MAX_ENDPOINT_BYTES: usize = 2048;
const TIMEOUT: Duration = Duration::from_secs(10);
/// How long the service keeps a push for a device that is offline.
pub const TIME_TO_LIVE: Duration = Duration::from_secs(24 * 3600);
/// Limits that keep a message within the 3,993 bytes that fit a push, whatever its letters.
const MAX_TITLE_CHARS: usize = 80;
const MAX_BODY_CHARS: usize = 300;

pub struct WebPush {
    /// Stands in for every push service: a push goes to `<base>/<host>/<path>`.
    base_url: Option<String>,
    public_url: Option<String>,
    store: Store,
    http: reqwest::Client,
    /// The signing key, cached so that a fault of Redis can still be pushed.
    vapid: OnceCell<Vapid>,
}

/// What `service-worker.js` shows.
#[derive(Serialize)]
pub struct PushMessage {
    title: String,
    body: String,
    /// The path that a tap opens.
    url: String,
    /// A notification replaces an earlier one with the same tag.
    tag: String,
}

pub enum PushError {
    /// The subscription has ended for good.
    Gone,
    Failed {
        cause: Reason,
        retry_after: Option<Duration>,
    },
}

impl PushMessage {
    pub fn new(title: &str, body: &str, url: String, tag: String) -> Self {
        let (title, body) = (shorten(title, MAX_TITLE_CHARS), shorten(body, MAX_BODY_CHARS));
        Self { title, body, url, tag }
    }
}

impl WebPush {
    pub fn new(
        base_url: Option<String>,
        public_url: Option<String>,
        store: Store,
        http: reqwest::Client,
    ) -> Self {
        Self { base_url, public_url, store, http, vapid: OnceCell::new() }
    }

    /// The key that a browser subscribes with.
    pub async fn public_key(&self) -> Result<String, StoreError> {
        Ok(self.vapid().await?.public_key())
    }

    pub async fn send(&self, to: &Subscription, message: &PushMessage) -> Result<(), PushError> {
        let failed = |cause| PushError::Failed { cause, retry_after: None };
        let json = serde_json::to_vec(message).expect("it is plain data");
        let (endpoint, body) = prepare(to, &json).ok_or(PushError::Gone)?;
        let vapid = self.vapid().await.map_err(|error| failed(error.reason()))?;
        let url = match &self.base_url {
            Some(base) => endpoint.as_str().replacen("https:/", base, 1),
            None => endpoint.to_string(),
        };
        let request = (self.http.post(url).timeout(TIMEOUT))
            .header(header::AUTHORIZATION, vapid.authorization(&endpoint))
            .header(header::CONTENT_ENCODING, "aes128gcm")
            .header(header::CONTENT_TYPE, "application/octet-stream")
            .header("ttl", TIME_TO_LIVE.as_secs())
            // Anything less may wait for a sleeping phone to wake.
            .header("urgency", "high");
        let sent = request.body(body).send().await;
        let response = sent.map_err(|error| failed(Reason::Text(http::cause(error))))?;
        match response.status() {
            status if status.is_success() => Ok(()),
            StatusCode::NOT_FOUND | StatusCode::GONE => Err(PushError::Gone),
            status => Err(PushError::Failed {
                cause: Reason::PushServiceAnswered { status: status.to_string() },
                retry_after: http::retry_after(response.headers()),
            }),
        }
    }

    async fn vapid(&self) -> Result<&Vapid, StoreError> {
        self.vapid.get_or_try_init(|| Vapid::load(&self.store, self.public_url.as_deref())).await
    }
}

/// Whether its endpoint is a known push service's, and its keys are sound.
pub fn is_usable(subscription: &Subscription) -> bool {
    prepare(subscription, b"").is_some()
}

/// The address and the encrypted body of a push, unless the subscription is unusable.
fn prepare(to: &Subscription, message: &[u8]) -> Option<(Url, Vec<u8>)> {
    let endpoint = to.endpoint.parse().ok().filter(is_push_service)?;
    let keys = BrowserKeys { p256dh: decode(&to.p256dh)?, auth: decode(&to.auth)? };
    Some((endpoint, encrypt(message, &keys).ok()?))
}

fn is_push_service(url: &Url) -> bool {
    let host = url.domain().unwrap_or_default();
    let is_host = |known: &&str| host == *known || known.starts_with('.') && host.ends_with(known);
    // The authority also holds any user name and port.
    url.scheme() == "https"
        && url.authority() == host
        && SERVICES.iter().any(is_host)
        && url.as_str().len() <= MAX_ENDPOINT_BYTES
}

fn decode<const N: usize>(base64url: &str) -> Option<[u8; N]> {
    BASE64_URL_SAFE_NO_PAD.decode(base64url.trim_end_matches('=')).ok()?.try_into().ok()
}
