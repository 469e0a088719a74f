//! The browsers' push services, and the browsers behind them. It decrypts by itself, with none of the bot's code.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use aws_lc_rs::{
    aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey},
    agreement::{self, ECDH_P256, PrivateKey},
    signature::{self, ECDSA_P256_SHA256_FIXED},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;

use super::{
    Browser, Gate, Request, Response, SECRET, Server, between, clock, gate::Doorway, until,
    wait_for,
};

pub const PAGE: &str = "/console/notifications";

/// Dropping it fails the test if a push broke the protocol.
pub struct PushService {
    state: Arc<Mutex<State>>,
    server: Server,
}

#[derive(Default)]
struct State {
    /// By endpoint.
    devices: HashMap<String, Arc<Device>>,
    refusals: Vec<String>,
}

/// One browser's subscription.
pub struct Device {
    endpoint: String,
    private_key: PrivateKey,
    auth: [u8; 16],
    /// The VAPID key that it subscribed with.
    server_key: String,
    status: Mutex<u16>,
    /// Each message, with the status that it was answered with.
    pushes: Mutex<Vec<(Value, u16)>>,
    doorway: Doorway,
}

impl PushService {
    pub fn start() -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let server = Server::start(move |request| {
            let endpoint = format!("https:/{}", request.url.path());
            let device = shared.lock().unwrap().devices.get(&endpoint).cloned();
            let taken = device.ok_or("no such subscription").and_then(|it| it.take(&request));
            let status = taken.unwrap_or_else(|why| {
                shared.lock().unwrap().refusals.push(format!("{endpoint}: {why}"));
                400
            });
            Some(Response::new(status, "").with_header("location", "/redirected"))
        });
        Self { state, server }
    }

    /// For `PUSH_API_BASE`.
    pub fn url(&self) -> String {
        self.server.url()
    }

    /// Subscribes at a service's host with the key that this page offers, and tells the bot nothing.
    pub fn subscribe(&self, host: &str, page: &str) -> Arc<Device> {
        let mut state = self.state.lock().unwrap();
        let device = Arc::new(Device {
            endpoint: format!("https://{host}/send/{SECRET}-{}", state.devices.len()),
            private_key: PrivateKey::generate(&ECDH_P256).unwrap(),
            auth: fastrand::u128(..).to_le_bytes(),
            server_key: between(page, "data-key=\"", "\"").to_owned(),
            status: Mutex::new(201),
            pushes: Mutex::default(),
            doorway: Doorway::default(),
        });
        state.devices.insert(device.endpoint.clone(), device.clone());
        device
    }

    /// Turns notifications on in this browser, as the page's script does.
    #[track_caller]
    pub fn turn_on(&self, browser: &Browser, host: &str) -> Arc<Device> {
        let device = self.subscribe(host, &browser.page(PAGE));
        super::assert_has(&device.offer(browser, json!({})), "Notifications are on");
        device
    }
}

impl Drop for PushService {
    fn drop(&mut self) {
        let refusals = self.state.lock().unwrap().refusals.clone();
        match std::thread::panicking() {
            true => eprintln!("--- refused by the push service\n{refusals:#?}"),
            false => assert_eq!(refusals, [""; 0], "the push service refused a request"),
        }
    }
}

impl Device {
    /// The fields of the form that turns notifications on.
    pub fn fields(&self) -> Value {
        let (p256dh, auth) = (BASE64.encode(self.public_key()), BASE64.encode(self.auth));
        json!({"endpoint": self.endpoint, "p256dh": p256dh, "auth": auth})
    }

    /// Submits its fields with these `changes`, and gives the page that follows.
    #[track_caller]
    pub fn offer(&self, browser: &Browser, changes: Value) -> String {
        let fields = super::with(self.fields(), changes);
        let fields =
            ["endpoint", "p256dh", "auth"].map(|name| (name, fields[name].as_str().unwrap()));
        browser.submit(&format!("{PAGE}/on"), &fields)
    }

    pub fn answer_with(&self, status: u16) {
        *self.status.lock().unwrap() = status;
    }

    /// Makes its pushes hang.
    pub fn hold(&self) -> Gate {
        self.doorway.close()
    }

    /// Every message that was taken, once there are at least `count`.
    #[track_caller]
    pub fn messages(&self, count: usize) -> Vec<Value> {
        wait_for(&format!("{count} push(es)"), || {
            let pushes = self.pushes.lock().unwrap();
            let taken = pushes.iter().filter(|(_, status)| *status == 201);
            Some(Vec::from_iter(taken.map(|(it, _)| it.clone()))).filter(|all| all.len() >= count)
        })
    }

    #[track_caller]
    pub fn wait_for_attempts(&self, count: usize) {
        until(&format!("{count} attempt(s)"), || self.pushes.lock().unwrap().len() >= count);
    }

    fn public_key(&self) -> Vec<u8> {
        self.private_key.compute_public_key().unwrap().as_ref().to_vec()
    }

    fn take(&self, request: &Request) -> Result<u16, &'static str> {
        require(request.method == "POST", "not a POST")?;
        require(request.header("ttl").is_some_and(|ttl| ttl.parse::<u32>().is_ok()), "no TTL")?;
        require(request.header("content-encoding") == Some("aes128gcm"), "a wrong encoding")?;
        require(request.bytes.len() <= 4096, "too large")?;
        self.check_vapid(request.header("authorization").unwrap_or_default())?;
        let message = self.decrypt(&request.bytes).ok_or("it cannot be decrypted")?;
        self.doorway.pass();
        let status = *self.status.lock().unwrap();
        self.pushes.lock().unwrap().push((message, status));
        Ok(status)
    }

    fn check_vapid(&self, header: &str) -> Result<(), &'static str> {
        let parameters = header.strip_prefix("vapid t=").and_then(|rest| rest.split_once(", k="));
        let (token, key) = parameters.ok_or("no VAPID token")?;
        require(key == self.server_key, "not the key that was subscribed with")?;
        let decode = |text| BASE64.decode(text).map_err(|_| "not base64url");
        let [head, claims, signature] = token.split('.').collect::<Vec<_>>()[..] else {
            return Err("not a JWT");
        };
        signature::UnparsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, decode(key)?)
            .verify(format!("{head}.{claims}").as_bytes(), &decode(signature)?)
            .map_err(|_| "a bad signature")?;
        let read = |part| serde_json::from_slice::<Value>(&decode(part)?).map_err(|_| "not JSON");
        let (head, claims) = (read(head)?, read(claims)?);
        require(head["alg"] == "ES256", "a wrong algorithm")?;
        require(claims["aud"] == self.endpoint.split("/send/").next().unwrap(), "a wrong aud")?;
        let left = claims["exp"].as_i64().unwrap_or_default() - clock::now().as_second();
        require((1..=24 * 3600).contains(&left), "a wrong exp")?;
        let contact = claims["sub"].as_str().unwrap_or_default();
        let is_contact = contact.starts_with("mailto:") || contact.starts_with("https://");
        require(is_contact && !contact.contains("localhost"), "a wrong sub")
    }

    fn decrypt(&self, body: &[u8]) -> Option<Value> {
        let (header, record) = body.split_at_checked(86)?;
        let (salt, sender) = (&header[..16], &header[21..]);
        let record_size = u32::from_be_bytes(header[16..20].try_into().unwrap());
        require(header[20] == 65 && record.len() <= record_size as usize, "").ok()?;
        let peer = agreement::UnparsedPublicKey::new(&ECDH_P256, sender);
        let shared = agreement::agree(&self.private_key, peer, (), |it| Ok(it.to_vec())).ok()?;
        let info = [b"WebPush: info\0", &self.public_key()[..], sender].concat();
        let secret = hkdf(&self.auth, &shared, &info);
        let key = hkdf(salt, &secret, b"Content-Encoding: aes128gcm\0");
        let nonce = hkdf(salt, &secret, b"Content-Encoding: nonce\0");
        let key = LessSafeKey::new(UnboundKey::new(&AES_128_GCM, &key[..16]).ok()?);
        let nonce = Nonce::try_assume_unique_for_key(&nonce[..12]).ok()?;
        let mut record = record.to_vec();
        let plain = key.open_in_place(nonce, Aad::empty(), &mut record).ok()?;
        serde_json::from_slice(plain.strip_suffix(&[2])?).ok()
    }
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), &'static str> {
    holds.then_some(()).ok_or(otherwise)
}

/// The first block of HKDF-SHA256.
fn hkdf(salt: &[u8], secret: &[u8], info: &[u8]) -> Vec<u8> {
    let mac = |key: &[u8], text: &[u8]| {
        let mac = Hmac::<Sha256>::new_from_slice(key).unwrap();
        mac.chain_update(text).finalize().into_bytes().to_vec()
    };
    mac(&mac(salt, secret), &[info, &[1]].concat())
}
