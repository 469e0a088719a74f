//! The shop file's tables for orders and products that are kept on a server. A secret is only ever named here.

use indexmap::IndexMap;
use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SheetConfig {
    pub id: String,
    /// The tab's name. `None` for the tab in a pasted address, or else the first.
    pub tab: Option<String>,
    pub key_file_env: String,
    #[serde(default = "half_a_minute")]
    pub poll_seconds: u64,
    #[serde(default = "google")]
    pub api_base: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KiotVietConfig {
    /// The shop's name in its KiotViet address.
    pub retailer: String,
    pub client_id_env: String,
    pub client_secret_env: String,
    /// For products: the name or id of the branch whose stock is sold. `None` for all of them.
    pub branch: Option<String>,
    /// For products: the pause between reads.
    poll_seconds: Option<u64>,
    #[serde(default = "kiotviet_api")]
    pub api_base: String,
    #[serde(default = "kiotviet_id")]
    pub token_base: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SqlConfig {
    pub url_env: String,
    pub by_number: String,
    pub by_phone: Option<String>,
    pub by_chat: Option<String>,
    #[serde(default)]
    pub times: Clock,
}

/// Every key is optional, since a preset may supply it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HttpConfig {
    pub preset: Option<Preset>,
    pub base: Option<String>,
    pub auth: Option<Auth<String>>,
    pub by_number: Option<OneOrMore>,
    pub by_phone: Option<OneOrMore>,
    pub by_chat: Option<OneOrMore>,
    pub orders_at: Option<String>,
    pub items_at: Option<String>,
    /// Each is a path, a rule or a list of them, which the source parses when it is opened.
    pub fields: IndexMap<OrderField, toml::Value>,
    /// What marks an answer as an error, although its status is 200.
    pub error_when: Option<IndexMap<String, OneOrMore>>,
    /// Whether texts hold HTML tags and entities.
    pub html: Option<bool>,
    pub times: Option<Clock>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    Pancake,
    Woocommerce,
}

/// `S` is a variable's name, and later its value.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub enum Auth<S> {
    Bearer {
        env: S,
    },
    /// `or_query` names the two parameters that carry them where a host drops the header.
    Basic {
        user_env: S,
        password_env: S,
        or_query: Option<[String; 2]>,
    },
    Header {
        name: String,
        env: S,
    },
    Query {
        name: String,
        env: S,
    },
}

/// The clock of a time that comes without an offset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    #[default]
    Shop,
    Utc,
}

/// What a column of a query, or a value in JSON, holds.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum OrderField {
    OrderId,
    /// A second number, which people see in place of `OrderId`.
    DisplayId,
    Phone,
    RecipientPhone,
    Items,
    Item,
    Variant,
    Quantity,
    Status,
    PlacedAt,
    Total,
    Currency,
    PaymentStatus,
    PaidAmount,
    CodAmount,
    ChatId,
    Psid,
    ConversationId,
    Courier,
    TrackingCode,
    Eta,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "expected a text, or a list of texts")]
pub enum OneOrMore {
    One(String),
    More(Vec<String>),
}

impl KiotVietConfig {
    pub fn poll_seconds(&self) -> u64 {
        self.poll_seconds.unwrap_or(60)
    }

    pub fn has_product_keys(&self) -> bool {
        self.branch.is_some() || self.poll_seconds.is_some()
    }
}

impl HttpConfig {
    /// Takes from `preset` what the shop file leaves out.
    pub fn or(self, preset: Self) -> Self {
        Self {
            preset: self.preset,
            base: self.base,
            auth: self.auth.or(preset.auth),
            by_number: self.by_number.or(preset.by_number),
            by_phone: self.by_phone.or(preset.by_phone),
            by_chat: self.by_chat.or(preset.by_chat),
            orders_at: self.orders_at.or(preset.orders_at),
            items_at: self.items_at.or(preset.items_at),
            fields: preset.fields.into_iter().chain(self.fields).collect(),
            error_when: self.error_when.or(preset.error_when),
            html: self.html.or(preset.html),
            times: self.times.or(preset.times),
        }
    }
}

impl Auth<String> {
    pub fn read<S, E>(self, value: impl Fn(&str) -> Result<S, E>) -> Result<Auth<S>, E> {
        Ok(match self {
            Self::Bearer { env } => Auth::Bearer { env: value(&env)? },
            Self::Basic { user_env, password_env, or_query } => Auth::Basic {
                user_env: value(&user_env)?,
                password_env: value(&password_env)?,
                or_query,
            },
            Self::Header { name, env } => Auth::Header { name, env: value(&env)? },
            Self::Query { name, env } => Auth::Query { name, env: value(&env)? },
        })
    }
}

impl OneOrMore {
    pub fn iter(&self) -> std::slice::Iter<'_, String> {
        match self {
            Self::One(text) => std::slice::from_ref(text).iter(),
            Self::More(texts) => texts.iter(),
        }
    }
}

fn half_a_minute() -> u64 {
    30
}

fn google() -> String {
    "https://sheets.googleapis.com".to_owned()
}

fn kiotviet_api() -> String {
    "https://public.kiotapi.com".to_owned()
}

fn kiotviet_id() -> String {
    "https://id.kiotviet.vn".to_owned()
}
