//! The Page and the Meta app, as the environment names them.

use secrecy::SecretString;

use crate::config::{Env, SettingError};

pub const APP_ID: &str = "MESSENGER_APP_ID";
pub const APP_SECRET: &str = "MESSENGER_APP_SECRET";
pub const VERIFY_TOKEN: &str = "MESSENGER_VERIFY_TOKEN";
pub const PAGE_ID: &str = "MESSENGER_PAGE_ID";
pub const PAGE_TOKEN: &str = "MESSENGER_PAGE_TOKEN";
pub const VARIABLES: [&str; 5] = [APP_ID, APP_SECRET, VERIFY_TOKEN, PAGE_ID, PAGE_TOKEN];

/// Instagram uses them too, since it is reached through the Page.
#[derive(Clone)]
pub struct MessengerSettings {
    pub app_id: String,
    pub app_secret: SecretString,
    pub verify_token: SecretString,
    pub page_id: String,
    pub page_token: SecretString,
    pub api_base: String,
}

impl MessengerSettings {
    pub fn from_env(env: &Env) -> Result<Option<Self>, SettingError> {
        let Some([app_id, app_secret, verify_token, page_id, page_token]) =
            env.group("Messenger", VARIABLES)?
        else {
            return Ok(None);
        };
        env.check_ids([APP_ID, PAGE_ID])?;
        env.token(PAGE_TOKEN)?;
        Ok(Some(Self {
            app_id,
            app_secret: app_secret.into(),
            verify_token: verify_token.into(),
            page_id,
            page_token: page_token.into(),
            api_base: env.base_url("MESSENGER_API_BASE", "https://graph.facebook.com")?,
        }))
    }
}
