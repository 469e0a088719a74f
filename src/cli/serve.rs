use super::account_link;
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
    let (public_url, log_format) = (settings.public_url.clone(), settings.log_format);
    let app = App::start(settings, |_| {}).await?;
    let stop = super::stop_signal();
    let base = account_link::base_url(public_url.as_deref(), app.address());
    account_link::offer_to_first_owner(app.store(), &base, log_format).await;
    tracing::info!("listening on http://{}", app.address());
    stop.await;
    tracing::info!("stopping");
    app.stop().await;
    Ok(())
}
