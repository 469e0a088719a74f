//! What the owner sets: the environment and the shop file.

mod env;
mod file;
mod hours;
mod menu;
mod orders;
mod picture;
mod proxies;
mod settings;
mod shop;

pub use env::{Env, SettingError};
pub use file::{FileError, Live, WatchedFile, read_text, read_toml};
pub use menu::{Menu, MenuItem};
pub use orders::{HttpConfig, OrdersConfig, SheetConfig, SourceConfig, SqlConfig, Statuses};
pub use picture::Picture;
pub use proxies::TrustedProxies;
pub use settings::{
    AlertSettings, ChannelSettings, LogFormat, MessengerSettings, ModelSettings, Settings,
    StoreSettings, ZaloBotSettings, ZaloOaSettings,
};
pub use shop::{Language, Shop};
