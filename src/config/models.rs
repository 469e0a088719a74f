//! Which models answer, where they are and what they cost.

use std::{str::FromStr, time::Duration};

use reqwest::Url;
use secrecy::ExposeSecret;

use super::{API_KEY, ApiKey, Env, SettingError};
use crate::http::public_host;

const ANTHROPIC: &str = "https://api.anthropic.com";
/// The name of the demo's stand-in for Claude.
pub const SCRIPTED_MODEL: &str = "scripted";
const PRICES: &str =
    "the US dollars for a million input, output and cache read tokens, such as 0.15,0.60,0.02";

#[derive(Clone)]
pub struct ModelSettings {
    pub first: ModelServer,
    /// Answers while the first is failing.
    pub fallback: Option<ModelServer>,
    /// For one request, in place of the default.
    pub timeout: Option<Duration>,
}

/// A model, and the server that runs it behind the Messages API.
#[derive(Clone)]
pub struct ModelServer {
    pub name: String,
    pub base_url: String,
    pub key: KeySource,
    pub prices: Option<TokenPrices>,
}

#[derive(Clone)]
pub enum KeySource {
    /// `ANTHROPIC_API_KEY`, or else the key that was set in the console.
    Claudes,
    Own(Option<ApiKey>),
}

/// US dollars for a million tokens.
#[derive(Clone, Copy)]
pub struct TokenPrices {
    pub input: f64,
    pub output: f64,
    pub cache_read: f64,
}

impl ModelSettings {
    /// Every variable that [`Self::from_env`] reads.
    pub const VARIABLES: [&str; 8] = [
        "MODEL",
        "ANTHROPIC_BASE_URL",
        "MODEL_PRICES",
        "MODEL_TIMEOUT_SECONDS",
        "FALLBACK_MODEL",
        "FALLBACK_BASE_URL",
        "FALLBACK_API_KEY",
        "FALLBACK_MODEL_PRICES",
    ];

    pub fn from_env(env: &Env) -> Result<Self, SettingError> {
        let first = ModelServer {
            name: env.get("MODEL").unwrap_or("claude-sonnet-5-6").to_owned(),
            base_url: base_url(env, "ANTHROPIC_BASE_URL", ANTHROPIC)?,
            key: KeySource::Claudes,
            prices: env.parse("MODEL_PRICES", PRICES, |_| true)?,
        };
        let seconds = env.parse("MODEL_TIMEOUT_SECONDS", "a whole number from 1 to 600", |it| {
            (1..=600).contains(it)
        })?;
        let fallback = fallback(env, &first)?;
        Ok(Self { first, fallback, timeout: seconds.map(Duration::from_secs) })
    }

    /// Whether the environment lets a real model answer, so that a sandbox needs no scripted one.
    pub fn is_usable_in(env: &Env) -> bool {
        env.get(API_KEY).is_some() || Self::from_env(env).is_ok_and(|it| !it.first.needs_key())
    }
}

fn fallback(env: &Env, first: &ModelServer) -> Result<Option<ModelServer>, SettingError> {
    let Some(name) = env.get("FALLBACK_MODEL") else {
        let is_begun =
            ["FALLBACK_BASE_URL", "FALLBACK_API_KEY"].iter().any(|it| env.get(it).is_some());
        let missing = SettingError::Missing { what: "A fallback", names: vec!["FALLBACK_MODEL"] };
        return if is_begun { Err(missing) } else { Ok(None) };
    };
    let mut server = ModelServer {
        name: name.to_owned(),
        base_url: base_url(env, "FALLBACK_BASE_URL", &first.base_url)?,
        key: KeySource::Claudes,
        prices: env.parse("FALLBACK_MODEL_PRICES", PRICES, |_| true)?,
    };
    let own_key = env.token("FALLBACK_API_KEY")?.map(|key| ApiKey { key, workspace_id: None });
    // Two Claude models share the key. It goes to no other provider's server.
    let shares_key = server.base_url == first.base_url || server.is_claude() && first.is_claude();
    if own_key.is_some() || !shares_key {
        server.key = KeySource::Own(own_key);
    }
    Ok(Some(server))
}

/// Many providers give their address with the `/v1` that a request adds.
fn base_url(env: &Env, name: &'static str, default: &str) -> Result<String, SettingError> {
    let url = env.base_url(name, default)?;
    Ok(url.trim_end_matches("/messages").trim_end_matches("/v1").to_owned())
}

impl ModelServer {
    /// Whether it goes by one of Anthropic's own ids, and so takes all that Anthropic's API does.
    pub fn is_claude(&self) -> bool {
        self.name.starts_with("claude-")
    }

    /// Whether it may be shown tool calls that it did not make. llama.cpp drops them without an error if the
    /// model's chat template has no place for them.
    pub fn takes_look_ahead(&self) -> bool {
        self.is_claude() || self.name == SCRIPTED_MODEL
    }

    /// A key of Anthropic's that was left in the console must not follow `MODEL` to another provider.
    pub fn may_get(&self, key: &ApiKey) -> bool {
        self.is_claude()
            || self.is_at_anthropic()
            || !key.key.expose_secret().starts_with("sk-ant-")
    }

    pub fn is_at_anthropic(&self) -> bool {
        self.base_url == ANTHROPIC
    }

    /// Whether it runs on this machine or its private network.
    pub fn is_own_server(&self) -> bool {
        public_host(&self.base_url).is_none()
    }

    pub fn needs_key(&self) -> bool {
        self.is_claude() || !self.is_own_server()
    }

    /// llama.cpp drops a PDF without an error, and its model would then make up the copy.
    pub fn takes_pdfs(&self) -> bool {
        self.is_claude() || !self.is_own_server()
    }

    pub fn messages_url(&self) -> Url {
        format!("{}/v1/messages", self.base_url).parse().expect("the settings hold a URL")
    }
}

impl FromStr for TokenPrices {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let price = |it: &str| it.trim().parse().ok().filter(|usd| (0.0..=10_000.0).contains(usd));
        match text.split(',').map(price).collect::<Option<Vec<f64>>>().as_deref() {
            Some(&[input, output, cache_read]) => Ok(Self { input, output, cache_read }),
            _ => Err(()),
        }
    }
}
