//! The Claude key that the owner set in the console, for commands that run a bot of their own.

use jiff::tz::TimeZone;

use crate::{
    app::Storage,
    config::{API_KEY, Env, Service, StoreSettings},
    store::PrivateRedis,
};

/// The environment, with the stored key if it has none of its own. No other stored secret is taken.
pub async fn load_env() -> anyhow::Result<Env> {
    let mut env = Env::load()?;
    if env.get(API_KEY).is_none() {
        match stored_secrets(&env).await {
            Ok(stored) => env.fill_from(&stored, Service::CLAUDE.form.variables),
            Err(error) => eprintln!("shopbot: cannot look for a stored Claude key: {error:#}"),
        }
    }
    Ok(env)
}

async fn stored_secrets(env: &Env) -> anyhow::Result<Env> {
    let settings = StoreSettings::from_env(env)?;
    if settings.url.is_none() && !PrivateRedis::has_run_in(&settings.data_dir) {
        return Ok(Env::default());
    }
    let storage = Storage::visit(&settings, TimeZone::UTC).await?;
    let secrets = storage.store.secrets().await;
    storage.close().await;
    Ok(secrets?)
}
