//! Digests, and comparing secrets in constant time.

use hmac::{Hmac, KeyInit, Mac};
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

pub fn hmac_sha256(key: &SecretString, message: &[u8]) -> [u8; 32] {
    let mac = Hmac::<Sha256>::new_from_slice(key.expose_secret().as_bytes())
        .expect("HMAC takes a key of any length");
    mac.chain_update(message).finalize().into_bytes().into()
}

pub fn sha256(pieces: &[&[u8]]) -> [u8; 32] {
    pieces.iter().fold(Sha256::new(), Sha256::chain_update).finalize().into()
}

/// Meta and Zalo both ask for this proof that the sender of a token also holds the app's secret.
pub fn appsecret_proof(app_secret: &SecretString, token: &str) -> String {
    hex::encode(hmac_sha256(app_secret, token.as_bytes()))
}

pub fn is_digest(given_hex: &[u8], digest: &[u8; 32]) -> bool {
    let mut given = [0; 32];
    hex::decode_to_slice(given_hex, &mut given).is_ok() && given.ct_eq(digest).into()
}

pub fn is_secret(given: &[u8], secret: &SecretString) -> bool {
    given.ct_eq(secret.expose_secret().as_bytes()).into()
}
