//! Wires the bot together from its settings. `serve`, `demo` and `chat` all start it here.

mod bodies;
mod storage;

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex},
};

use actix_web::{
    HttpResponse, HttpServer,
    dev::ServerHandle,
    middleware::from_fn,
    web::{self, Data, ServiceConfig},
};
use anyhow::Context;
use arc_swap::ArcSwap;

pub use self::storage::Storage;
use crate::{
    agent::Agent,
    alerts::{Alerter, Faults},
    channel::Channels,
    config::{Live, Profile, Settings, WatchedFile},
    console::{self, Console},
    http,
    metrics::{self, Metrics},
    model::Model,
    orders::Orders,
    store::{Durability, Store},
    worker::{Services, Worker},
};

pub struct App {
    address: SocketAddr,
    server: ServerHandle,
    worker: Arc<Worker>,
    storage: Storage,
}

impl App {
    pub async fn start(
        settings: Settings,
        extra_routes: impl Fn(&mut ServiceConfig) + Clone + Send + 'static,
    ) -> anyhow::Result<Self> {
        let shop_file = WatchedFile::new(&settings.shop_file);
        let profile: Live<Profile> =
            Arc::new(ArcSwap::from_pointee(Profile::load(&settings.shop_file)?));
        let http = http::client()
            .context("cannot set up HTTPS; are the system's CA certificates installed?")?;
        let agent = Agent::new(Model::new(&settings.model, http.clone())?, settings.max_turns);
        let storage = Storage::own(&settings.store, profile.clone()).await?;
        if let Durability::Unsure(caveat) = storage.store.check_durability().await? {
            tracing::warn!("{caveat}");
        }
        let listener = listen(settings.bind)
            .with_context(|| format!("cannot listen on BIND {}", settings.bind))?;
        let address = listener.local_addr()?;

        let orders =
            Arc::new(Orders::open_with_upload(&profile, &settings.env, &storage.store).await?);
        let store = storage.store.detached()?;
        let faults = Arc::new(Faults::new(store.clone()));
        let channels = Arc::new(Channels::new(&settings.channels, http.clone(), store.clone()));
        let alerter = Alerter {
            settings: settings.alerts.clone(),
            console: format!("{}/console/", settings.public_url.as_deref().unwrap_or("")),
            store: store.clone(),
            faults: faults.clone(),
            profile: profile.clone(),
            orders: orders.clone(),
            channels: channels.clone(),
            http,
        };
        let metrics = Arc::new(Metrics::default());
        if let Some(address) = settings.metrics_bind {
            serve_metrics(address, metrics.clone(), storage.store.clone())
                .with_context(|| format!("cannot listen on METRICS_BIND {address}"))?;
        }
        let services = Services {
            store: store.clone(),
            profile: profile.clone(),
            orders: orders.clone(),
            channels: channels.clone(),
            agent,
            metrics,
            faults: faults.clone(),
            alerter,
            redis_folder: storage.store.local_folder().await,
        };
        let (worker, work) = Worker::new(services, &settings, shop_file);
        let work = Arc::new(Mutex::new(Some(work)));

        let console = Data::new(Console {
            store,
            profile: profile.clone(),
            settings: settings.clone(),
            orders,
            channels,
            faults,
            intake: worker.intake(),
        });
        let (intake, settings, profile) =
            (Data::new(worker.intake()), Data::new(settings), Data::new(profile));
        let bodies = Data::new(bodies::Bodies::default());
        let routes = move || {
            // This runs on the server's thread. With webhooks, answers and Redis all on it, no thread wakes another.
            work.lock().expect("no holder panics").take().map(tokio::spawn);
            actix_web::App::new()
                .wrap(from_fn(bodies::limit))
                .app_data(bodies.clone())
                .app_data(intake.clone())
                .app_data(settings.clone())
                .app_data(profile.clone())
                .app_data(console.clone())
                .configure(extra_routes.clone())
                .configure(crate::web::routes)
                .configure(console::routes)
        };
        let server = HttpServer::new(routes)
            .workers(1)
            .disable_signals()
            .shutdown_timeout(5)
            .listen(listener)?
            .run();
        let handle = server.handle();
        tokio::spawn(server);
        Ok(Self { address, server: handle, worker, storage })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn store(&self) -> &Store {
        &self.storage.store
    }

    /// Webhooks are taken until the last answer is out, since its echo may be among them.
    pub async fn stop(self) {
        self.worker.stop().await;
        self.server.stop(true).await;
        self.storage.close().await;
    }
}

/// On a listener of its own, so that the proxy never exposes it. It ends with the process.
fn serve_metrics(address: SocketAddr, metrics: Arc<Metrics>, store: Store) -> std::io::Result<()> {
    let page = move || {
        let (metrics, store) = (metrics.clone(), store.clone());
        async move {
            HttpResponse::Ok()
                .content_type(metrics::CONTENT_TYPE)
                .body(metrics.render(&store).await)
        }
    };
    let routes = move || actix_web::App::new().route("/metrics", web::get().to(page.clone()));
    let server = HttpServer::new(routes).workers(1).disable_signals().bind(address)?;
    tracing::info!("metrics at http://{}/metrics", server.addrs()[0]);
    tokio::spawn(server.run());
    Ok(())
}

fn listen(address: SocketAddr) -> std::io::Result<std::net::TcpListener> {
    let socket = if address.is_ipv4() {
        tokio::net::TcpSocket::new_v4()
    } else {
        tokio::net::TcpSocket::new_v6()
    }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(4096)?.into_std()
}
