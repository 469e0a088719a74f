use crate::{
    app::App,
    config::{Env, Profile, SettingError, Settings},
};

pub async fn run() -> anyhow::Result<()> {
    let settings = Settings::from_env(&Env::load()?)?;
    crate::logging::start(tracing::Level::INFO, settings.log_format);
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
    let app = App::start(settings, |_| {}).await?;
    let stop = super::stop_signal();
    tracing::info!("listening on http://{}", app.address());
    stop.await;
    tracing::info!("stopping");
    app.stop().await;
    Ok(())
}
