use crate::{
    app::App,
    config::{Env, SettingError, Settings, ShopFile},
};

pub async fn run() -> anyhow::Result<()> {
    let settings = Settings::from_env(&Env::load()?)?;
    crate::logging::start(tracing::Level::INFO, settings.log_format);
    let has_picture_file = |file: ShopFile| {
        file.profile.own_pictures().any(|(name, picture)| picture.url(&name, None).is_none())
    };
    if settings.public_url.is_none() && ShopFile::find(&settings)?.is_some_and(has_picture_file) {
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
