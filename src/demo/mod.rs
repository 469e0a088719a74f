//! The real bot in a sandbox, for `shopbot demo` and `shopbot chat`.
//!
//! It runs on a throwaway Redis, with loopback stand-ins for Messenger and, without a key, for the model.

mod messenger;
mod opening;
mod page;
pub mod sample;
mod scripted;

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::Path,
    sync::{Arc, OnceLock},
};

use actix_web::{HttpServer, dev::ServerHandle, web};
use anyhow::Context;
use serde::Serialize;
use tempfile::TempDir;

use self::messenger::Messenger;
pub use self::{
    messenger::{Bubble, Sender, Text, Thread},
    opening::ACCOUNT,
};
use crate::{
    app::App,
    config::{Env, Settings},
    domain::{
        Channel, CustomerId,
        audit::{Record, Seq},
    },
    store::{PrivateRedis, Store},
};

pub const ANY_LOCAL_PORT: SocketAddr =
    SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

/// Beside these, only the order source sees the owner's settings, so the live Redis and real customers are out of reach.
const OWNERS_SETTINGS: [&str; 6] = [
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_WORKSPACE_ID",
    "ANTHROPIC_BASE_URL",
    "MODEL",
    "MAX_TURNS",
    "DAILY_BUDGET_USD",
];

pub struct Options<'a> {
    /// `None` for the sample shop.
    pub shop_file: Option<&'a Path>,
    /// Where to serve the chat page, and a console with sample chats in it. `None` for neither.
    pub page: Option<SocketAddr>,
}

pub struct Sandbox {
    pub customers: Customers,
    app: App,
    stand_ins: ServerHandle,
    redis: PrivateRedis,
    _sample: TempDir,
}

/// The customers' side of a sandbox.
#[derive(Clone)]
pub struct Customers {
    pub bot: SocketAddr,
    /// Claude's name for the model. `None` for the scripted one.
    pub claude: Option<String>,
    messenger: Arc<Messenger>,
    store: Store,
}

#[derive(Serialize)]
pub struct Conversation {
    #[serde(flatten)]
    pub thread: Thread,
    pub records: Vec<Record>,
}

impl Sandbox {
    pub async fn start(owners: &Env, options: Options<'_>) -> anyhow::Result<Self> {
        let sample =
            write_sample().context("cannot write the sample shop to a temporary folder")?;
        let messenger = Arc::new(Messenger::new()?);
        let (stand_ins, stand_ins_url) = serve_stand_ins(messenger.clone())?;

        let redis = PrivateRedis::throwaway().await?;
        let settings_from = |owners: &Env| {
            let mut env = sandbox_env(owners, &stand_ins_url);
            messenger.connect(&mut env, &stand_ins_url);
            let mut settings = Settings::from_env(&env)?;
            settings.env = owners.clone();
            settings.bind = ANY_LOCAL_PORT;
            // Every customer here is the owner.
            settings.customer_budget = settings.daily_budget;
            settings.shop_file = (options.shop_file)
                .map_or_else(|| sample.path().join(sample::SHOP_FILE), Path::to_owned);
            settings.store.url = Some(redis.url().into());
            anyhow::Ok(settings)
        };
        let start = async {
            let settings = settings_from(owners)?;
            let claude = owners.get("ANTHROPIC_API_KEY").map(|_| settings.model.name.clone());
            let Some(bind) = options.page else {
                return start_bot(settings, &messenger, claude, false).await;
            };
            let has_key = claude.is_some();
            if has_key {
                // The scripted model has the sample chats, so that starting the demo costs nothing.
                let (app, customers) =
                    start_bot(settings_from(&Env::default())?, &messenger, None, false).await?;
                customers.have_sample_chats().await?;
                app.stop().await;
            }
            let (app, customers) =
                start_bot(Settings { bind, ..settings }, &messenger, claude, true).await?;
            if !has_key {
                customers.have_sample_chats().await?;
            }
            customers.send_sample_photo().await?;
            Ok((app, customers))
        };
        match start.await {
            Ok((app, customers)) => Ok(Self { customers, app, stand_ins, redis, _sample: sample }),
            Err(error) => {
                redis.stop().await;
                Err(error)
            }
        }
    }

    /// Leaves nothing behind.
    pub async fn stop(self) {
        self.app.stop().await;
        self.stand_ins.stop(false).await;
        self.redis.stop().await;
    }
}

impl Customers {
    /// The customer whose chat the sample's order 1041 carries.
    pub fn known() -> CustomerId {
        Self::with_psid(sample::KNOWN_CUSTOMER)
    }

    pub fn stranger() -> CustomerId {
        Self::with_psid("9009")
    }

    /// Returns once the bot's webhook has taken the message.
    pub async fn say(&self, customer: &CustomerId, text: &Text) -> anyhow::Result<()> {
        self.messenger.deliver(self.bot, customer, text, None).await
    }

    /// Taps a quick reply, which sends its title with its payload.
    pub async fn tap(
        &self,
        customer: &CustomerId,
        title: &Text,
        payload: &str,
    ) -> anyhow::Result<()> {
        self.messenger.deliver(self.bot, customer, title, Some(payload)).await
    }

    /// Whether the bot has dealt with every message, with a reply or without.
    pub async fn is_idle(&self) -> anyhow::Result<bool> {
        Ok(self.store.backlog().await?.unfinished == 0)
    }

    /// The whole thread, and the audit log from `from` on. A delivery in the log is in the thread too.
    pub async fn conversation(
        &self,
        customer: &CustomerId,
        from: Seq,
    ) -> anyhow::Result<Conversation> {
        let records = self.store.conversation_log(customer, from).await?;
        Ok(Conversation { thread: self.messenger.thread(customer), records })
    }

    fn with_psid(psid: &'static str) -> CustomerId {
        CustomerId::new(Channel::Messenger, psid).expect("the id is all digits")
    }
}

async fn start_bot(
    settings: Settings,
    messenger: &Arc<Messenger>,
    claude: Option<String>,
    has_page: bool,
) -> anyhow::Result<(App, Customers)> {
    // The page is routed before the bot that it talks to has started.
    let for_page = web::Data::new(OnceLock::new());
    let state = for_page.clone();
    let routes = move |config: &mut web::ServiceConfig| {
        if has_page {
            page::routes(config.app_data(state.clone()));
        }
    };
    let app = App::start(settings, routes).await?;
    let customers = Customers {
        bot: app.address(),
        claude,
        messenger: messenger.clone(),
        store: app.store().clone(),
    };
    for_page.get_or_init(|| customers.clone());
    Ok((app, customers))
}

fn sandbox_env(owners: &Env, stand_ins_url: &str) -> Env {
    let mut env = Env::default();
    for name in OWNERS_SETTINGS {
        env.set(name, owners.get(name).unwrap_or_default());
    }
    if env.get("ANTHROPIC_API_KEY").is_none() {
        env.set("ANTHROPIC_API_KEY", scripted::NAME);
        env.set("ANTHROPIC_BASE_URL", stand_ins_url);
        env.set("MODEL", scripted::NAME);
    }
    // Someone trying the bot out asks more in an hour than any customer.
    env.set("MAX_ANSWERS_PER_HOUR", "10000");
    env
}

fn write_sample() -> std::io::Result<TempDir> {
    let folder = TempDir::with_prefix("shopbot-sample-")?;
    sample::write_with_picture(folder.path())?;
    Ok(folder)
}

fn serve_stand_ins(messenger: Arc<Messenger>) -> std::io::Result<(ServerHandle, String)> {
    let messenger = web::Data::from(messenger);
    let routes = move || {
        let app = actix_web::App::new().app_data(messenger.clone());
        app.configure(scripted::routes).configure(messenger::routes)
    };
    let server = HttpServer::new(routes).workers(1).disable_signals().bind(ANY_LOCAL_PORT)?;
    let url = format!("http://{}", server.addrs()[0]);
    let server = server.run();
    let handle = server.handle();
    tokio::spawn(server);
    Ok((handle, url))
}
