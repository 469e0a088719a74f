//! What the owner sets: the environment and the shop file.

mod bank_account;
mod connections;
mod env;
mod file;
mod hours;
mod menu;
mod order_systems;
mod orders;
mod price;
mod products;
mod profile;
mod promotion;
mod proxies;
mod settings;

pub use bank_account::BankAccount;
pub use connections::{
    API_KEY, ApiKey, Connections, Field, SecretForm, Service, SetupError, WORKSPACE_ID, Words,
};
pub use env::{Env, SettingError};
pub use file::{FileError, Live, WatchedFile, read_text, read_toml};
pub use order_systems::{
    Auth, Clock, HttpConfig, KiotVietConfig, OneOrMore, OrderField, Preset, SheetConfig, SqlConfig,
};
pub use orders::{OrdersConfig, SourceConfig, Statuses};
pub use products::{ProductSourceConfig, ProductsConfig};
pub use profile::Profile;
pub use proxies::TrustedProxies;
pub use settings::{AlertSettings, LogFormat, ModelSettings, Settings, StoreSettings};
