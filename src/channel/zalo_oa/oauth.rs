//! The one call that trades a refresh token, or a code from the owner's consent, for a new pair.

use jiff::{SignedDuration, Timestamp};
use secrecy::ExposeSecret;
use serde::Deserialize;

use super::ZaloOaSettings;
use crate::{
    channel::{Failure, SendError, exchange, wire::Scalar},
    domain::Reason,
    store::ZaloTokens,
};

/// The documented life of an access token, in seconds: 25 hours.
const LIFETIME: i64 = 90_000;

#[derive(Clone, Copy)]
pub enum Credential<'a> {
    RefreshToken(&'a str),
    Code { code: &'a str, verifier: &'a str },
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Grant {
    access_token: Scalar,
    refresh_token: Scalar,
    expires_in: Scalar,
    error: Scalar,
}

/// Trades the credential for a new token pair, which uses the credential up. Fails with `Credentials` when Zalo
/// refuses it, and otherwise with `Wait`.
pub async fn request_tokens(
    settings: &ZaloOaSettings,
    http: &reqwest::Client,
    credential: Credential<'_>,
    spent_setting: Option<String>,
) -> Result<ZaloTokens, SendError> {
    let mut form = vec![("app_id", settings.app_id.as_str())];
    match credential {
        Credential::RefreshToken(token) => {
            form.extend([("grant_type", "refresh_token"), ("refresh_token", token)]);
        }
        Credential::Code { code, verifier } => {
            form.extend([
                ("grant_type", "authorization_code"),
                ("code", code),
                ("code_verifier", verifier),
            ]);
        }
    }
    let request = http
        .post(format!("{}/v4/oa/access_token", settings.oauth_base))
        .header("secret_key", settings.app_secret.expose_secret())
        .form(&form);
    // However this call ends, no message to a customer was under way.
    let passing = |error: SendError| Failure::Wait(None).because(error.cause);
    let answer = exchange::call("Zalo's token service", request).await.map_err(passing)?;
    let grant: Grant = answer.json();
    if let (Some(access), Some(refresh)) =
        (grant.access_token.filled(), grant.refresh_token.filled())
    {
        let seconds = grant.expires_in.number().filter(|seconds| (1..LIFETIME).contains(seconds));
        let expires_at = Timestamp::now() + SignedDuration::from_secs(seconds.unwrap_or(LIFETIME));
        return Ok(ZaloTokens { access, refresh, expires_at, spent_setting });
    }
    if answer.by_status().0 != Failure::Final {
        return Err(passing(answer.unexplained()));
    }
    Err(Failure::Credentials.because(refusal(credential, grant.error.number())))
}

/// What Zalo refused, and what the owner should check.
fn refusal(credential: Credential, code: Option<i64>) -> Reason {
    let with_code = |refused| code.into_iter().fold(refused, Reason::with_code).into();
    match credential {
        Credential::RefreshToken(_) => {
            Reason::CheckSecretOrReconnect { cause: with_code(Reason::RefreshTokenRefused) }
        }
        Credential::Code { .. } => {
            Reason::CheckSecretAndCallback { cause: with_code(Reason::AuthorisationRefused) }
        }
    }
}
