//! The OA and the Zalo app, as the environment names them.

use secrecy::SecretString;

use crate::config::{Env, SettingError};

#[derive(Clone)]
pub struct ZaloOaSettings {
    pub app_id: String,
    pub app_secret: SecretString,
    pub oa_id: String,
    pub oa_secret_key: SecretString,
    pub first_refresh_token: Option<SecretString>,
    pub api_base: String,
    pub oauth_base: String,
}

impl ZaloOaSettings {
    pub(super) fn from_env(env: &Env) -> Result<Option<Self>, SettingError> {
        verification_code(env)?;
        let names = ["ZALO_APP_ID", "ZALO_APP_SECRET", "ZALO_OA_ID", "ZALO_OA_SECRET_KEY"];
        let first_refresh_token = env.token("ZALO_OA_REFRESH_TOKEN")?;
        let Some([app_id, app_secret, oa_id, oa_secret_key]) = env.group("Zalo OA", names)? else {
            let missing = SettingError::Missing { what: "Zalo OA", names: names.into() };
            return first_refresh_token.map_or(Ok(None), |_| Err(missing));
        };
        env.check_ids(["ZALO_APP_ID", "ZALO_OA_ID"])?;
        env.token("ZALO_APP_SECRET")?;
        Ok(Some(Self {
            app_id,
            app_secret: app_secret.into(),
            oa_id,
            oa_secret_key: oa_secret_key.into(),
            first_refresh_token,
            api_base: env.base_url("ZALO_OA_API_BASE", "https://openapi.zalo.me")?,
            oauth_base: env.base_url("ZALO_OAUTH_BASE", "https://oauth.zaloapp.com")?,
        }))
    }
}

/// The code in Zalo's `/zalo_verifier<CODE>.html`, which is needed before the OA's other settings exist.
pub fn verification_code(env: &Env) -> Result<Option<String>, SettingError> {
    env.plain_word("ZALO_VERIFICATION_CODE")
}
