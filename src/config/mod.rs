//! What the owner sets: the environment and the shop file.

mod env;
mod file;
mod proxies;
mod settings;
mod shop;

pub use env::{Env, SettingError};
pub use file::{FileError, Live, WatchedFile, read_text};
pub use proxies::TrustedProxies;
pub use settings::{
    ChannelSettings, LogFormat, MessengerSettings, ModelSettings, Settings, StoreSettings,
    ZaloBotSettings, ZaloOaSettings,
};
pub use shop::{Language, OrdersConfig, Shop};
