//! The keys and tokens of outside services, which come from the environment or from the console.
//!
//! The console stores values of the same variables, so one parser checks both.

mod form;
mod service;

use secrecy::SecretString;

pub use self::{
    form::{Field, SecretForm, SetupError, Words},
    service::Service,
};
use super::{Env, SettingError};
use crate::channel::ChannelSettings;

pub const API_KEY: &str = "ANTHROPIC_API_KEY";
pub const WORKSPACE_ID: &str = "ANTHROPIC_WORKSPACE_ID";
const SEPAY_SECRET: &str = "SEPAY_SECRET";
const CASSO_SECRET: &str = "CASSO_SECRET";

#[derive(Clone)]
pub struct Connections {
    /// The variables that these were read from.
    pub env: Env,
    pub claude: Option<ApiKey>,
    pub channels: ChannelSettings,
    pub sepay_secret: Option<SecretString>,
    pub casso_secret: Option<SecretString>,
}

#[derive(Clone)]
pub struct ApiKey {
    pub key: SecretString,
    /// For a key that is not scoped to a workspace.
    pub workspace_id: Option<String>,
}

impl Connections {
    pub fn from_env(env: &Env) -> Result<Self, SettingError> {
        let (key, workspace_id) = (env.token(API_KEY)?, env.plain_word(WORKSPACE_ID)?);
        Ok(Self {
            env: env.clone(),
            claude: key.map(|key| ApiKey { key, workspace_id }),
            sepay_secret: env.token(SEPAY_SECRET)?,
            casso_secret: env.token(CASSO_SECRET)?,
            channels: ChannelSettings::from_env(env)?,
        })
    }

    /// Whether the service is set up. Its other variables cannot be set without the first.
    pub fn has(&self, service: Service) -> bool {
        self.env.get(service.form.variables[0]).is_some()
    }

    /// Adds the services that are `stored` and not set up here. One whose values do not parse is left out,
    /// so that it stops no other.
    pub fn with_stored(&self, stored: &Env) -> Self {
        Service::all().fold(self.clone(), |connections, service| {
            connections.with(service, stored).unwrap_or_else(|error| {
                tracing::warn!(%service, "what the console stored is not used: {error}");
                connections
            })
        })
    }

    /// Adds one service from `values`, unless it is set up here.
    pub fn with(&self, service: Service, values: &Env) -> Result<Self, SettingError> {
        let mut env = self.env.clone();
        if !self.has(service) {
            env.fill_from(values, service.form.variables);
        }
        Self::from_env(&env)
    }
}
