//! What the owner sets: the environment and the shop file.

mod env;
mod file;
mod settings;
mod shop;

pub use env::{Env, SettingError};
pub use file::{FileError, Live, WatchedFile, read_text};
pub use settings::{
    ChannelSettings, MessengerSettings, ModelSettings, Settings, StoreSettings, ZaloBotSettings,
    ZaloOaSettings,
};
pub use shop::{Language, OrdersConfig, Shop};
