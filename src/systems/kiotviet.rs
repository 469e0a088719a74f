//! KiotViet's retail API: signing in, and GET requests.

use std::time::{Duration, Instant};

use reqwest::{Response, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, de::DeserializeOwned};
use tokio::sync::Mutex;

use super::{request, settings};
use crate::{
    config::{Env, KiotVietConfig},
    domain::{
        Reason,
        text::{fold_words, has_any_phrase},
    },
};

/// The most that a list gives at once.
pub const MAX_PAGE_SIZE: usize = 100;
const SERVICE: &str = "KiotViet";
const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);
/// A token is given up this long before it expires.
const EXPIRY_MARGIN: Duration = Duration::from_secs(60);
const MAX_MIB: usize = 16;
/// The status of every error of KiotViet's own. Only its message tells them apart.
const BUSINESS_ERROR: u16 = 420;
const NOT_FOUND_PHRASES: &[&str] =
    &["khong ton tai", "khong con ton tai", "khong tim thay", "not found"];
/// The name of the shop's setting, which the error quotes while it is off.
const ORDERING_SETTING: &str = "cho phep dat hang";

pub struct KiotViet {
    client: reqwest::Client,
    api_base: String,
    token_url: String,
    retailer: String,
    client_id: SecretString,
    client_secret: SecretString,
    /// Locked while signing in, so that requests made at once share one token.
    token: Mutex<Option<Token>>,
}

/// One page of a list.
#[derive(Deserialize)]
pub struct Page<T> {
    /// The length of the whole list.
    pub total: usize,
    #[serde(default = "Vec::new")]
    pub data: Vec<T>,
}

pub enum Failure {
    /// No record has this code or id. The cause is for a list, where it means a wrong setting.
    NotFound(Reason),
    /// The shop has turned ordering off, and so keeps only invoices.
    OrderingOff,
    Other(Reason),
}

struct Token {
    value: SecretString,
    asked_at: Instant,
    lifetime: Duration,
}

#[derive(Deserialize)]
struct Grant {
    access_token: String,
    expires_in: u64,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ErrorBody {
    response_status: ErrorStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ErrorStatus {
    error_code: String,
    message: String,
}

impl KiotViet {
    /// Signs in at the first request.
    pub fn new(config: &KiotVietConfig, env: &Env) -> Result<Self, Reason> {
        let retailer = config.retailer.trim();
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if retailer.is_empty() || !retailer.bytes().all(is_plain) {
            return Err(Reason::NotARetailer);
        }
        let token_base = settings::base_url("token_base", &config.token_base)?;
        Ok(Self {
            api_base: settings::base_url("api_base", &config.api_base)?,
            token_url: format!("{token_base}/connect/token"),
            retailer: retailer.to_owned(),
            client_id: settings::secret(env, &config.client_id_env)?,
            client_secret: settings::secret(env, &config.client_secret_env)?,
            token: Mutex::default(),
            client: request::client()?,
        })
    }

    /// The JSON at `path`, which may hold a query. After a 401 it signs in again, once.
    pub async fn get<T: DeserializeOwned + Send + 'static>(
        &self,
        path: &str,
    ) -> Result<T, Failure> {
        let token = self.token(None).await?;
        let mut response = self.send(path, &token).await?;
        if response.status() == StatusCode::UNAUTHORIZED {
            response = self.send(path, &self.token(Some(&token)).await?).await?;
        }
        match response.status().as_u16() {
            BUSINESS_ERROR => Err(Failure::explain(&request::error_text(response).await)),
            status @ 404 => Err(Failure::NotFound(request::refusal(status))),
            status @ (401 | 403) => Err(Reason::KiotVietRefusedShop.with_status(status).into()),
            429 => Err(Reason::KiotVietRateLimit.into()),
            _ => Ok(request::json(response, MAX_MIB).await?),
        }
    }

    async fn send(&self, path: &str, token: &SecretString) -> Result<Response, Reason> {
        let request = (self.client.get(format!("{}{path}", self.api_base)))
            .bearer_auth(token.expose_secret())
            .header("Retailer", &self.retailer)
            .header("accept", "application/json");
        request.timeout(REQUEST_TIMEOUT).send().await.map_err(unanswered)
    }

    /// The cached token, unless it is about to expire or is the `refused` one.
    async fn token(&self, refused: Option<&SecretString>) -> Result<SecretString, Reason> {
        let mut cached = self.token.lock().await;
        let is_good = |token: &Token| {
            token.asked_at.elapsed() + EXPIRY_MARGIN < token.lifetime
                && refused.is_none_or(|it| it.expose_secret() != token.value.expose_secret())
        };
        let token = match cached.take().filter(is_good) {
            Some(token) => token,
            None => self.sign_in().await?,
        };
        Ok(cached.insert(token).value.clone())
    }

    async fn sign_in(&self) -> Result<Token, Reason> {
        let asked_at = Instant::now();
        let request = self.client.post(&self.token_url).form(&[
            ("grant_type", "client_credentials"),
            ("scopes", "PublicApi.Access"),
            ("client_id", self.client_id.expose_secret()),
            ("client_secret", self.client_secret.expose_secret()),
        ]);
        let response = request.timeout(REQUEST_TIMEOUT).send().await.map_err(unanswered)?;
        if matches!(response.status().as_u16(), 400 | 401) {
            return Err(Reason::KiotVietRefusedClient);
        }
        let Grant { access_token, expires_in } = request::json(response, MAX_MIB).await?;
        let lifetime = Duration::from_secs(expires_in);
        Ok(Token { value: access_token.into(), asked_at, lifetime })
    }
}

impl Failure {
    pub fn into_reason(self) -> Reason {
        match self {
            Self::NotFound(cause) | Self::Other(cause) => cause,
            Self::OrderingOff => refused(),
        }
    }

    /// Sorts a business error. Its message is never repeated, since it may quote a customer's details.
    fn explain(body: &str) -> Self {
        let body: ErrorBody = serde_json::from_str(body).unwrap_or_default();
        let ErrorStatus { error_code, message } = body.response_status;
        let is_a_name = (1..=64).contains(&error_code.len())
            && error_code.bytes().all(|byte| byte.is_ascii_alphabetic());
        let cause = if is_a_name { refused().with_code(error_code) } else { refused() };
        let words = fold_words(&message);
        if words.contains(ORDERING_SETTING) {
            Self::OrderingOff
        } else if has_any_phrase(&words, NOT_FOUND_PHRASES) {
            Self::NotFound(cause)
        } else {
            Self::Other(cause)
        }
    }
}

impl From<Reason> for Failure {
    fn from(cause: Reason) -> Self {
        Self::Other(cause)
    }
}

fn refused() -> Reason {
    Reason::RequestRefused { service: SERVICE.to_owned() }
}

fn unanswered(error: reqwest::Error) -> Reason {
    if error.is_timeout() {
        return Reason::NoAnswerInTime { service: SERVICE.to_owned() };
    }
    request::unreached(error)
}
