//! What the owner sets: the environment and the shop file.

mod after_24_hours;
mod attachment;
mod bank_account;
mod comments;
mod connections;
mod edit;
mod env;
mod file;
mod hours;
mod menu;
mod merge;
mod models;
mod order_systems;
mod orders;
mod price;
mod products;
mod profile;
mod promotion;
mod proxies;
mod settings;
mod shop_file;
pub mod written;

pub use after_24_hours::After24Hours;
pub use attachment::{
    Attachment, AttachmentKind, AttachmentSummaries, AttachmentSummary, MAX_ATTACHMENT_BYTES,
    MAX_ATTACHMENTS_BYTES,
};
pub use bank_account::{AccountNumber, Bank, BankAccount};
pub use comments::CommentsConfig;
pub use connections::{
    API_KEY, ApiKey, Connections, Field, SecretForm, Service, SetupError, WORKSPACE_ID, Words,
};
pub use edit::{Conflict, Edit};
pub use env::{Env, SettingError};
pub use file::{FileError, Live, WatchedFile, read_text, read_toml};
pub use hours::{Hours, WEEKDAYS};
pub use menu::{MenuEntry, OptionsEntry, PriceOr, VariantEntry};
pub use merge::merge;
pub use models::{KeySource, ModelServer, ModelSettings, SCRIPTED_MODEL, TokenPrices};
pub use order_systems::{
    Auth, Clock, HttpConfig, KiotVietConfig, OneOrMore, OrderField, Preset, SheetConfig, SqlConfig,
};
pub use orders::{OrdersConfig, SourceConfig, Statuses};
pub use price::Price;
pub use products::{ProductSourceConfig, ProductsConfig};
pub use profile::Profile;
pub use proxies::TrustedProxies;
pub use settings::{
    AlertSettings, LogFormat, Settings, StoreSettings, TelegramSettings, TranscriptionSettings,
};
pub use shop_file::ShopFile;
