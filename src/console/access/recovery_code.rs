//! An owner's recovery code, which sets a new password when she has forgotten hers.

use std::fmt;

use askama::Template;
use jiff::Timestamp;

use super::constant_time_eq;
use crate::{
    console::{PageResult, Viewer, render},
    crypto::{hmac_sha256, secret_digest},
    domain::{Account, Recovery},
};

/// Crockford's base 32, which has no I, L or O to mistake for a digit.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// 100 bits, so a plain digest is safe to store.
const LENGTH: usize = 20;

pub struct RecoveryCode(String);

#[derive(Template)]
#[template(path = "console/access/recovery_code.html")]
struct CodePage<'a> {
    page: &'a Viewer,
    name: &'a str,
    code: String,
    next: &'a str,
}

impl RecoveryCode {
    /// The code that a form makes. `seed` is a random value that only the form holds, so a form that is
    /// sent twice makes one code, and whichever answer the browser shows is right.
    pub fn from_form(seed: &str, account: &Account) -> Self {
        let bytes = hmac_sha256(&account.password_hash.as_str().into(), seed.as_bytes());
        let letter = |byte: &u8| char::from(ALPHABET[usize::from(byte % 32)]);
        Self(bytes[..LENGTH].iter().map(letter).collect())
    }

    /// Reads a code as it was typed, forgiving case, spaces, dashes and letters that look like digits.
    pub fn typed(text: &str) -> Self {
        let letters = text.to_uppercase().replace('O', "0").replace(['I', 'L'], "1");
        Self(letters.chars().filter(char::is_ascii_alphanumeric).collect())
    }

    /// `account` with the code that this form makes, if it is an owner's.
    pub fn renew(seed: &str, account: Account) -> Account {
        let digest = secret_digest(&Self::from_form(seed, &account).0);
        let recovery = account.is_owner().then(|| Recovery { digest, made_at: Timestamp::now() });
        Account { recovery, ..account }
    }

    /// Whether this is the account's current recovery code.
    pub fn is_of(&self, account: &Account) -> bool {
        let digest = secret_digest(&self.0);
        account
            .recovery
            .as_ref()
            .is_some_and(|recovery| constant_time_eq(&digest, &recovery.digest))
    }

    /// The page that shows the code, and leads on to `next`.
    pub fn show(&self, page: &Viewer, account: &Account, next: &str) -> PageResult {
        render(&CodePage { page, name: account.name.as_str(), code: self.to_string(), next })
    }
}

impl fmt::Display for RecoveryCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups: Vec<_> = self.0.as_bytes().chunks(4).map(String::from_utf8_lossy).collect();
        f.write_str(&groups.join("-"))
    }
}
