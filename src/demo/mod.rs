//! `shopbot demo`: the sample shop in a sandbox, with a chat page and a console that has sample chats in it.

mod next_step;
mod page;
mod sample_chats;

use std::{net::SocketAddr, sync::OnceLock};

use actix_web::web::{Data, ServiceConfig};

pub use self::sample_chats::ACCOUNT;
use crate::{
    config::{Env, ModelSettings},
    sandbox::{ANY_LOCAL_PORT, Sandbox},
};

pub async fn start(owners: &Env, bind: SocketAddr) -> anyhow::Result<Sandbox> {
    // The page is routed before the bot that it talks to has started.
    let for_page = Data::new(OnceLock::new());
    let state = for_page.clone();
    let routes = move |config: &mut ServiceConfig| page::routes(config.app_data(state.clone()));

    Sandbox::start_with(async |services| {
        let has_model = ModelSettings::is_usable_in(owners);
        if has_model {
            // The scripted model has the sample chats, so that starting the demo costs nothing.
            let (app, customers) =
                services.start_bot(&Env::default(), None, ANY_LOCAL_PORT, |_| {}).await?;
            customers.have_sample_chats().await?;
            app.stop().await;
        }
        let (app, customers) = services.start_bot(owners, None, bind, routes).await?;
        for_page.get_or_init(|| customers.clone());
        if !has_model {
            customers.have_sample_chats().await?;
        }
        Ok((app, customers))
    })
    .await
}
