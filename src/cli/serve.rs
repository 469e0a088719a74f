use super::account_link;
use crate::{
    app::App,
    config::{Env, Settings},
};

pub async fn run() -> anyhow::Result<()> {
    let settings = Settings::from_env(&Env::load()?)?;
    crate::logging::start(tracing::Level::INFO, settings.log_format);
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
