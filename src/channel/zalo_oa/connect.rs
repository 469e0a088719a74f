//! Authorising the app for an OA in the owner's browser: OAuth with PKCE.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use reqwest::Url;
use serde::Deserialize;

use super::{ZaloOaSettings, token::TokenKeeper};
use crate::{
    channel::SendError,
    crypto::{random_alphanumeric, sha256},
    store::{Store, StoreError},
};

/// Zalo takes a verifier of exactly this many letters and digits.
const VERIFIER_LENGTH: usize = 43;

pub struct Connector {
    pub(super) settings: ZaloOaSettings,
    pub(super) store: Store,
    pub(super) tokens: TokenKeeper,
}

/// The query that Zalo sends the owner back with.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Callback {
    state: String,
    code: String,
    oa_id: String,
}

#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error("this attempt is used, too old, or someone else's")]
    Stale,
    #[error("permission was not given")]
    Declined,
    #[error("permission was given for another OA than ZALO_OA_ID")]
    OtherOa,
    #[error(transparent)]
    Zalo(#[from] SendError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Connector {
    /// Zalo's page that asks for permission. Only `staff` can finish what this begins.
    pub async fn begin(&self, staff: &str, callback_url: &str) -> Result<Url, StoreError> {
        let (state, verifier) = (random_alphanumeric(VERIFIER_LENGTH), random_verifier());
        self.store.save_zalo_verifier(&verifier_key(&state, staff), &verifier).await?;
        let challenge = BASE64_URL_SAFE_NO_PAD.encode(sha256(&[verifier.as_bytes()]));
        let query = [
            ("app_id", self.settings.app_id.as_str()),
            ("redirect_uri", callback_url),
            ("code_challenge", &challenge),
            ("state", &state),
        ];
        let page = format!("{}/v4/oa/permission", self.settings.oauth_base);
        Ok(Url::parse_with_params(&page, query).expect("the base was checked at start"))
    }

    pub async fn finish(&self, staff: &str, callback: Callback) -> Result<(), ConnectError> {
        let verifier = self.store.take_zalo_verifier(&verifier_key(&callback.state, staff)).await?;
        let verifier = verifier.ok_or(ConnectError::Stale)?;
        if callback.code.is_empty() {
            return Err(ConnectError::Declined);
        }
        if callback.oa_id != self.settings.oa_id {
            return Err(ConnectError::OtherOa);
        }
        Ok(self.tokens.redeem(callback.code, verifier).await?)
    }
}

fn verifier_key(state: &str, staff: &str) -> String {
    hex::encode(sha256(&[&sha256(&[state.as_bytes()]), staff.as_bytes()]))
}

/// Zalo asks for a mix of upper case, lower case and digits.
fn random_verifier() -> String {
    let kinds = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
    loop {
        let verifier = random_alphanumeric(VERIFIER_LENGTH);
        if kinds.iter().all(|is_kind| verifier.as_bytes().iter().any(is_kind)) {
            return verifier;
        }
    }
}
