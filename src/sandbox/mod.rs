//! The real bot in a sandbox, for `shopbot demo`, `chat` and `eval`.
//!
//! It runs on a throwaway Redis, with loopback stand-ins for Messenger, SePay and, without a key, for the model.

mod comments;
mod customers;
mod messenger;
pub mod photo;
pub mod sample;
mod scripted;
mod sepay;
mod shop_copy;
mod webhook;

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    sync::Arc,
};

use actix_web::{HttpServer, dev::ServerHandle, web};
use anyhow::Context;
use tempfile::TempDir;

pub use self::{
    customers::{Conversation, Customers},
    messenger::{Bubble, Sender, Text, Thread},
    sepay::Transfer,
    shop_copy::ShopCopy,
};
use self::{messenger::Messenger, sepay::Sepay};
use crate::{
    app::App,
    config::{Env, ModelSettings, Settings},
    store::{PrivateRedis, Store},
};

pub const ANY_LOCAL_PORT: SocketAddr =
    SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

/// The owner's settings that the sandbox's bot gets, beside those of the models. Only the order source sees any
/// others, so the live Redis and real customers are out of reach.
const OWNERS_SETTINGS: [&str; 4] =
    ["ANTHROPIC_API_KEY", "ANTHROPIC_WORKSPACE_ID", "MAX_TURNS", "DAILY_BUDGET_USD"];

pub struct Sandbox {
    pub customers: Customers,
    app: App,
    services: Services,
}

/// What a sandbox's bot runs against. Its data outlives any one bot.
pub struct Services {
    messenger: Arc<Messenger>,
    sepay: Arc<Sepay>,
    stand_ins: ServerHandle,
    stand_ins_url: String,
    redis: PrivateRedis,
    sample: TempDir,
}

impl Sandbox {
    /// Starts a bot on a free port. With neither a shop file nor a copy, it runs the sample shop.
    pub async fn start(
        owners: &Env,
        shop_file: Option<&Path>,
        copy: Option<&ShopCopy>,
    ) -> anyhow::Result<Self> {
        let mut shop_file = shop_file.map(Path::to_owned);
        Self::start_with(async |services| {
            if let Some(copy) = copy {
                let prefix = Settings::from_env(&Env::default())?.store.prefix;
                let zone = copy.profile.time_zone.clone();
                copy.write_to(&Store::connect(&services.redis.url(), &prefix, zone).await?).await?;
                shop_file.get_or_insert_with(|| services.sample.path().join("none.toml"));
            }
            services.start_bot(owners, shop_file, ANY_LOCAL_PORT, |_| {}).await
        })
        .await
    }

    /// Starts the services, and then the bot that `start_bot` returns.
    pub async fn start_with(
        start_bot: impl AsyncFnOnce(&Services) -> anyhow::Result<(App, Customers)>,
    ) -> anyhow::Result<Self> {
        let services = Services::start().await?;
        match start_bot(&services).await {
            Ok((app, customers)) => Ok(Self { customers, app, services }),
            Err(error) => {
                services.stop().await;
                Err(error)
            }
        }
    }

    /// Stops the bot, the stand-ins and Redis, and removes their files.
    pub async fn stop(self) {
        self.app.stop().await;
        self.services.stop().await;
    }
}

impl Services {
    /// The bot uses Claude if `owners` holds a key, and otherwise the scripted model.
    pub async fn start_bot(
        &self,
        owners: &Env,
        shop_file: Option<PathBuf>,
        bind: SocketAddr,
        extra_routes: impl Fn(&mut web::ServiceConfig) + Clone + Send + 'static,
    ) -> anyhow::Result<(App, Customers)> {
        let mut env = sandbox_env(owners, &self.stand_ins_url);
        self.messenger.connect(&mut env, &self.stand_ins_url);
        self.sepay.connect(&mut env);
        let mut settings = Settings::from_env(&env)?;
        settings.env = owners.clone();
        settings.bind = bind;
        // Every customer here is the owner.
        settings.budget_shares = 1.0;
        settings.shop_file =
            shop_file.unwrap_or_else(|| self.sample.path().join(sample::SHOP_FILE));
        settings.store.url = Some(self.redis.url().into());

        let claude = ModelSettings::is_usable_in(owners).then(|| settings.model.first.name.clone());
        let app = App::start(settings, extra_routes).await?;
        let (messenger, sepay) = (self.messenger.clone(), self.sepay.clone());
        let customers =
            Customers { bot: app.address(), claude, store: app.store().clone(), messenger, sepay };
        Ok((app, customers))
    }

    async fn start() -> anyhow::Result<Self> {
        let sample =
            write_sample().context("cannot write the sample shop to a temporary folder")?;
        let (messenger, sepay) = (Arc::new(Messenger::new()?), Arc::new(Sepay::new()?));
        let (stand_ins, stand_ins_url) = serve_stand_ins(messenger.clone())?;
        let redis = PrivateRedis::throwaway().await?;
        Ok(Self { messenger, sepay, stand_ins, stand_ins_url, redis, sample })
    }

    async fn stop(self) {
        self.stand_ins.stop(false).await;
        self.redis.stop().await;
    }
}

fn sandbox_env(owners: &Env, stand_ins_url: &str) -> Env {
    let mut env = Env::default();
    env.fill_from(owners, &OWNERS_SETTINGS);
    if ModelSettings::is_usable_in(owners) {
        env.fill_from(owners, &ModelSettings::VARIABLES);
    } else {
        env.set("ANTHROPIC_BASE_URL", stand_ins_url);
        env.set("MODEL", crate::config::SCRIPTED_MODEL);
    }
    // Someone trying the bot out asks more in an hour than any customer.
    env.set("MAX_ANSWERS_PER_HOUR", "10000");
    env
}

fn write_sample() -> std::io::Result<TempDir> {
    let folder = TempDir::with_prefix("shopbot-sample-")?;
    sample::write_for_sandbox(folder.path())?;
    Ok(folder)
}

fn serve_stand_ins(messenger: Arc<Messenger>) -> std::io::Result<(ServerHandle, String)> {
    let messenger = web::Data::from(messenger);
    let routes = move || {
        let app = actix_web::App::new().app_data(messenger.clone());
        let app = app.route(photo::ROUTE, web::get().to(photo::serve));
        app.configure(scripted::routes).configure(messenger::routes).configure(comments::routes)
    };
    let server = HttpServer::new(routes).workers(1).disable_signals().bind(ANY_LOCAL_PORT)?;
    let url = format!("http://{}", server.addrs()[0]);
    let server = server.run();
    let handle = server.handle();
    tokio::spawn(server);
    Ok((handle, url))
}
