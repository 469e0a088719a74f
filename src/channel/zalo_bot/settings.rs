//! The bot, as the environment names it.

use secrecy::SecretString;

use crate::config::{Env, SettingError};

pub const TOKEN: &str = "ZALO_BOT_TOKEN";
pub const SECRET: &str = "ZALO_BOT_SECRET";

#[derive(Clone)]
pub struct ZaloBotSettings {
    pub token: SecretString,
    pub secret: SecretString,
    pub api_base: String,
}

impl ZaloBotSettings {
    pub(super) fn from_env(env: &Env) -> Result<Option<Self>, SettingError> {
        let Some([bot_token, secret]) = env.group("Zalo Bot", [TOKEN, SECRET])? else {
            return Ok(None);
        };
        env.token(TOKEN)?;
        env.parse(SECRET, "8 to 256 characters", |secret: &String| {
            (8..=256).contains(&secret.len())
        })?;
        let api_base = env.base_url("ZALO_BOT_API_BASE", "https://bot-api.zaloplatforms.com")?;
        Ok(Some(Self { token: bot_token.into(), secret: secret.into(), api_base }))
    }
}
