//! Digests, signatures and random tokens. Secrets are compared in constant time.

use hmac::{Hmac, KeyInit, Mac};
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256, Sha512};
use subtle::ConstantTimeEq;

/// 256 random bits, in hex.
pub fn random_token() -> String {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    hex::encode(bytes)
}

/// Letters of both cases and digits, each equally likely.
pub fn random_alphanumeric(length: usize) -> String {
    let bytes = std::iter::repeat_with(random_number).flat_map(u64::to_le_bytes);
    bytes.filter(u8::is_ascii_alphanumeric).map(char::from).take(length).collect()
}

pub fn random_number() -> u64 {
    getrandom::u64().expect("the system has a source of randomness")
}

/// A webhook's signature header, in Meta's form, which alerts use too.
pub fn body_signature(key: &SecretString, body: &str) -> String {
    format!("sha256={}", hmac_hex(key, body))
}

pub fn hmac_hex(key: &SecretString, text: &str) -> String {
    hex::encode(hmac_sha256(key, text.as_bytes()))
}

pub fn hmac_sha256(key: &SecretString, message: &[u8]) -> [u8; 32] {
    let mac = Hmac::<Sha256>::new_from_slice(key.expose_secret().as_bytes())
        .expect("HMAC takes a key of any length");
    mac.chain_update(message).finalize().into_bytes().into()
}

pub fn hmac_sha512(key: &SecretString, message: &[u8]) -> [u8; 64] {
    let mac = Hmac::<Sha512>::new_from_slice(key.expose_secret().as_bytes())
        .expect("HMAC takes a key of any length");
    mac.chain_update(message).finalize().into_bytes().into()
}

pub fn sha256(pieces: &[&[u8]]) -> [u8; 32] {
    pieces.iter().fold(Sha256::new(), Sha256::chain_update).finalize().into()
}

/// What is stored in place of a long random secret, so that a copy of the data opens nothing.
pub fn secret_digest(secret: &str) -> String {
    hex::encode(sha256(&[secret.as_bytes()]))
}

/// Meta and Zalo both ask for this proof that the sender of a token also holds the app's secret.
pub fn appsecret_proof(app_secret: &SecretString, token: &str) -> String {
    hmac_hex(app_secret, token)
}

pub fn is_digest<const N: usize>(given_hex: &[u8], digest: &[u8; N]) -> bool {
    let mut given = [0; N];
    hex::decode_to_slice(given_hex, &mut given).is_ok() && given.ct_eq(digest).into()
}

pub fn is_secret(given: &[u8], secret: &SecretString) -> bool {
    given.ct_eq(secret.expose_secret().as_bytes()).into()
}
