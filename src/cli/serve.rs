use super::account_link;
use crate::{
    app::App,
    config::{Env, Profile, SettingError, Settings},
};

pub async fn run() -> anyhow::Result<()> {
    let settings = Settings::from_env(&Env::load()?)?;
    crate::logging::start(tracing::Level::INFO, settings.log_format);
    let has_channel = !settings.channels.is_empty();
    let profile = Profile::load(&settings.shop_file)?;
    if profile
        .own_pictures()
        .any(|(name, picture)| picture.url(&name, settings.public_url.as_deref()).is_none())
    {
        return Err(SettingError::Missing {
            what: "A picture that is a file",
            names: vec!["PUBLIC_URL"],
        }
        .into());
    }
    let (public_url, log_format) = (settings.public_url.clone(), settings.log_format);
    let app = App::start(settings, |_| {}).await?;
    let stop = super::stop_signal();
    if !has_channel {
        tracing::warn!("no channel is set up, so no customer can write; fill in one in .env");
    }
    let base = account_link::base_url(public_url.as_deref(), app.address());
    account_link::offer_to_first_owner(app.store(), &base, log_format).await;
    tracing::info!("listening on http://{}", app.address());
    stop.await;
    tracing::info!("stopping");
    app.stop().await;
    Ok(())
}
