//! The Page and the Meta app, as the environment names them.

use secrecy::SecretString;

use crate::config::{Env, SettingError};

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
    pub(super) fn from_env(env: &Env) -> Result<Option<Self>, SettingError> {
        let names = [
            "MESSENGER_APP_ID",
            "MESSENGER_APP_SECRET",
            "MESSENGER_VERIFY_TOKEN",
            "MESSENGER_PAGE_ID",
            "MESSENGER_PAGE_TOKEN",
        ];
        let Some([app_id, app_secret, verify_token, page_id, page_token]) =
            env.group("Messenger", names)?
        else {
            return Ok(None);
        };
        env.check_ids(["MESSENGER_APP_ID", "MESSENGER_PAGE_ID"])?;
        env.token("MESSENGER_PAGE_TOKEN")?;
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
