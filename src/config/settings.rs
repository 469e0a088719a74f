//! The environment, checked and typed. `.env.example` explains each name.

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
};

use jiff::SignedDuration;
use reqwest::Url;
use secrecy::SecretString;

use super::{Connections, Env, ModelSettings, Profile, SettingError, TrustedProxies};
use crate::{
    domain::{Channel, CustomerId, Sink, Usd},
    store::RedisAddress,
};

#[derive(Clone)]
pub struct Settings {
    pub bind: SocketAddr,
    pub metrics_bind: Option<SocketAddr>,
    /// Where the proxy serves the bot, without a trailing slash.
    pub public_url: Option<String>,
    pub trusted_proxies: TrustedProxies,
    pub log_format: LogFormat,
    pub shop_file: PathBuf,
    /// For the secrets that the shop file names.
    pub env: Env,
    pub store: StoreSettings,
    pub model: ModelSettings,
    /// `None` leaves voice notes to staff.
    pub transcription: Option<TranscriptionSettings>,
    pub max_turns: u32,
    pub max_concurrent_answers: usize,
    pub answers_per_hour: u32,
    /// DAILY_BUDGET_USD, which prevails over the profile's budget. Read it with [`Self::daily_budget_for`].
    pub daily_budget: Option<Usd>,
    /// One customer may spend the budget divided by this.
    pub budget_shares: f64,
    /// The keys and tokens from the environment. `Shop::connections` adds those that were set in the console.
    pub connections: Connections,
    pub alerts: AlertSettings,
}

#[derive(Clone)]
pub struct AlertSettings {
    /// A chat with the shop's Zalo Bot.
    pub chat: Option<CustomerId>,
    /// The URL, which for a team chat is itself a secret, and the key that signs what is posted to it.
    pub url: Option<(SecretString, SecretString)>,
    pub telegram: Option<TelegramSettings>,
    /// Stands in for the browsers' push services.
    pub push_base_url: Option<String>,
}

#[derive(Clone)]
pub struct TelegramSettings {
    pub base_url: String,
    pub token: SecretString,
    pub chat_id: String,
}

#[derive(Clone, Copy, Default, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

#[derive(Clone)]
pub struct StoreSettings {
    /// `None` for a private Redis in `data_dir`.
    pub url: Option<SecretString>,
    pub prefix: String,
    pub data_dir: PathBuf,
    pub retention: SignedDuration,
}

#[derive(Clone)]
pub struct TranscriptionSettings {
    /// The whole address of the endpoint.
    pub url: String,
    pub model: String,
    pub api_key: Option<SecretString>,
}

const DEFAULT_DAILY_BUDGET: Usd = Usd(5.0);
const ADDRESS: &str = "an address and port, such as 127.0.0.1:8080";
const COUNT: &str = "a whole number from 1 to 1000000";

impl Settings {
    pub fn from_env(env: &Env) -> Result<Self, SettingError> {
        let budget = env.parse(
            "DAILY_BUDGET_USD",
            "a number of dollars, such as 5 or 0.50",
            |usd: &f64| usd.is_finite() && *usd >= 0.0,
        )?;
        Ok(Self {
            bind: env
                .parse("BIND", ADDRESS, |_| true)?
                .unwrap_or((Ipv4Addr::LOCALHOST, 8080).into()),
            metrics_bind: env.parse("METRICS_BIND", ADDRESS, |_| true)?,
            public_url: env.url("PUBLIC_URL")?,
            trusted_proxies: env
                .parse(
                    "TRUSTED_PROXIES",
                    "addresses or ranges, such as 127.0.0.1,10.0.0.0/8",
                    |_| true,
                )?
                .unwrap_or_default(),
            log_format: env.parse("LOG_FORMAT", "text or json", |_| true)?.unwrap_or_default(),
            env: env.clone(),
            shop_file: env.get("SHOP_FILE").unwrap_or("shop.toml").into(),
            store: StoreSettings::from_env(env)?,
            model: ModelSettings::from_env(env)?,
            transcription: TranscriptionSettings::from_env(env)?,
            max_turns: env.count("MAX_TURNS", 5)?,
            max_concurrent_answers: env.count("MAX_CONCURRENT_ANSWERS", 256)? as usize,
            answers_per_hour: env.count("MAX_ANSWERS_PER_HOUR", 60)?,
            daily_budget: budget.map(Usd),
            budget_shares: 10.0,
            alerts: AlertSettings::from_env(env)?,
            connections: Connections::from_env(env)?,
        })
    }

    /// A shop needs no file, but a slip in SHOP_FILE must not go unnoticed.
    pub fn expects_shop_file(&self) -> bool {
        self.shop_file.exists() || self.env.get("SHOP_FILE").is_some()
    }

    pub fn daily_budget_for(&self, profile: &Profile) -> Usd {
        self.daily_budget.or(profile.daily_budget_usd).unwrap_or(DEFAULT_DAILY_BUDGET)
    }
}

impl TranscriptionSettings {
    fn from_env(env: &Env) -> Result<Option<Self>, SettingError> {
        let model = env.get("TRANSCRIPTION_MODEL").unwrap_or("gpt-transcribe").to_owned();
        let api_key = env.token("TRANSCRIPTION_API_KEY")?;
        Ok(env.url("TRANSCRIPTION_URL")?.map(|url| Self { url, model, api_key }))
    }
}

impl AlertSettings {
    /// Whether they turn this sink on.
    pub fn has(&self, sink: Sink) -> bool {
        match sink {
            Sink::Chat => self.chat.is_some(),
            Sink::Push(_) => false,
            Sink::Telegram => self.telegram.is_some(),
            Sink::Url => self.url.is_some(),
        }
    }

    fn from_env(env: &Env) -> Result<Self, SettingError> {
        let in_bot =
            |id: &str| CustomerId::new(Channel::ZaloBot, id.trim_start_matches("zalo-bot:")).ok();
        let chat = env.parse(
            "ALERT_ZALO_CHAT_ID",
            "the id of a chat with the Zalo Bot",
            |id: &String| in_bot(id).is_some(),
        )?;
        env.url("ALERT_URL")?;
        let signed_url = env.group("An alert URL", ["ALERT_URL", "ALERT_SECRET"])?;
        Ok(Self {
            chat: chat.as_deref().and_then(in_bot),
            url: signed_url.map(|[url, secret]| (url.into(), secret.into())),
            telegram: TelegramSettings::from_env(env)?,
            push_base_url: env.url("PUSH_API_BASE")?,
        })
    }
}

impl TelegramSettings {
    fn from_env(env: &Env) -> Result<Option<Self>, SettingError> {
        let (token, chat_id) = ("ALERT_TELEGRAM_TOKEN", "ALERT_TELEGRAM_CHAT_ID");
        // It becomes part of a path.
        env.parse(token, "the token from BotFather, such as 123456:ABC-def", |token: &String| {
            token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":-_".contains(&byte))
        })?;
        env.parse(chat_id, "a chat's number, or a channel's @name", |id: &String| {
            id.parse::<i64>().is_ok() || id.starts_with('@')
        })?;
        let base_url = env.base_url("TELEGRAM_API_BASE", "https://api.telegram.org")?;
        let both = env.group("Telegram", [token, chat_id])?;
        Ok(both.map(|[token, chat_id]| Self { base_url, token: token.into(), chat_id }))
    }
}

impl StoreSettings {
    fn from_env(env: &Env) -> Result<Self, SettingError> {
        let expected =
            "a redis://, rediss:// or unix:// URL, or redis+sentinel://host:port,host:port/master";
        let url =
            env.parse("REDIS_URL", expected, |url: &String| url.parse::<RedisAddress>().is_ok())?;
        let days =
            env.parse("RETENTION_DAYS", "a whole number of days from 1 to 3650", |days| {
                (1..=3650).contains(days)
            })?;
        Ok(Self {
            url: url.map(Into::into),
            prefix: env.plain_word("REDIS_PREFIX")?.unwrap_or_else(|| "shopbot".to_owned()),
            data_dir: env.get("DATA_DIR").unwrap_or("data").into(),
            retention: SignedDuration::from_hours(24 * days.unwrap_or(90)),
        })
    }
}

/// The kinds of value that settings have. Each fails with an error that names the setting.
impl Env {
    fn count(&self, name: &'static str, default: u32) -> Result<u32, SettingError> {
        Ok(self.parse(name, COUNT, |count| (1..=1_000_000).contains(count))?.unwrap_or(default))
    }

    /// A web address, without its trailing slash.
    fn url(&self, name: &'static str) -> Result<Option<String>, SettingError> {
        let url = self.parse(name, "an http:// or https:// URL", |url: &Url| {
            matches!(url.scheme(), "http" | "https")
        })?;
        Ok(url.map(|url| url.as_str().trim_end_matches('/').to_owned()))
    }

    pub fn base_url(&self, name: &'static str, default: &str) -> Result<String, SettingError> {
        Ok(self.url(name)?.unwrap_or_else(|| default.to_owned()))
    }

    /// A secret that travels in a header or a URL.
    pub fn token(&self, name: &'static str) -> Result<Option<SecretString>, SettingError> {
        let printable = |token: &String| token.bytes().all(|byte| byte.is_ascii_graphic());
        Ok(self.parse(name, "the key alone, without spaces or accents", printable)?.map(Into::into))
    }

    pub fn plain_word(&self, name: &'static str) -> Result<Option<String>, SettingError> {
        self.parse(name, "made of letters, digits, - and _", |word: &String| {
            word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        })
    }

    /// Checks that these ids are numeric. A wrong id would make the bot ignore every event as another account's.
    pub fn check_ids<const N: usize>(&self, names: [&'static str; N]) -> Result<(), SettingError> {
        let digits = |id: &String| id.bytes().all(|byte| byte.is_ascii_digit());
        names
            .into_iter()
            .try_for_each(|name| self.parse(name, "the numeric id, digits only", digits).map(drop))
    }
}
