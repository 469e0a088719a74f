//! The Instagram account, as the environment names it.

use crate::{
    channel::meta::{MessengerSettings, settings::VARIABLES},
    config::{Env, SettingError},
};

pub const ACCOUNT_ID: &str = "INSTAGRAM_ACCOUNT_ID";

#[derive(Clone)]
pub struct InstagramSettings {
    pub page: MessengerSettings,
    pub account_id: String,
}

impl InstagramSettings {
    pub(super) fn from_env(env: &Env) -> Result<Option<Self>, SettingError> {
        let Some(account_id) = env.get(ACCOUNT_ID) else { return Ok(None) };
        env.check_ids([ACCOUNT_ID])?;
        let page = MessengerSettings::from_env(env)?
            .ok_or_else(|| SettingError::Missing { what: ACCOUNT_ID, names: VARIABLES.into() })?;
        Ok(Some(Self { page, account_id: account_id.to_owned() }))
    }
}
