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
use futures_util::future::join;
use tokio_util::sync::CancellationToken;

use crate::{
    config::{Profile, SettingError, Settings, ShopFile, WatchedFile},
    console,
    metrics::{self, Metrics},
    shop::Shop,
    store::{Durability, Store},
    web::CurrentShop,
    worker::Worker,
};

pub use self::storage::Storage;

pub struct App {
    address: SocketAddr,
    server: ServerHandle,
    worker: Arc<Worker>,
    stop_chores: CancellationToken,
    storage: Storage,
}

impl App {
    pub async fn start(
        settings: Settings,
        extra_routes: impl Fn(&mut ServiceConfig) + Clone + Send + 'static,
    ) -> anyhow::Result<Self> {
        let shop_file = WatchedFile::new(&settings.shop_file);
        let file = ShopFile::find(&settings)?;
        let public_url = settings.public_url.as_deref();
        if file.as_ref().is_some_and(|it| it.profile.picture_without_url(public_url).is_some()) {
            let (what, names) = ("A picture that is a file", vec!["PUBLIC_URL"]);
            return Err(SettingError::Missing { what, names }.into());
        }
        let storage = Storage::own(&settings.store, Profile::unnamed().time_zone).await?;
        if let Durability::Unsure(caveat) = storage.store.check_durability().await? {
            tracing::warn!("{caveat}");
        }
        let listener = listen(settings.bind)
            .with_context(|| format!("cannot listen on BIND {}", settings.bind))?;
        let address = listener.local_addr()?;
        // After the checks above, so that a start that they refuse leaves the data to the older build,
        // which may be the one that holds the port.
        storage.store.migrate().await.context("cannot bring the stored data up to date")?;
        let (shop, chores) = Shop::open(settings, file, shop_file, &storage.store).await?;
        shop.warn_of_missing_connections();
        if let Some(address) = shop.settings.metrics_bind {
            serve_metrics(address, shop.metrics.clone(), storage.store.clone())
                .with_context(|| format!("cannot listen on METRICS_BIND {address}"))?;
        }

        let (worker, work) = Worker::new(shop);
        let stop_chores = CancellationToken::new();
        let chores = stop_chores.clone().run_until_cancelled_owned(chores);
        let work = Arc::new(Mutex::new(Some(join(work, chores))));
        let shop = CurrentShop { worker: worker.clone() };
        let bodies = Data::new(bodies::Bodies::default());
        let routes = move || {
            // This runs on the server's thread. With webhooks, answers and Redis all on it, no thread wakes another.
            work.lock().expect("no holder panics").take().map(tokio::spawn);
            actix_web::App::new()
                .wrap(from_fn(bodies::limit))
                .app_data(bodies.clone())
                .app_data(shop.clone())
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
        Ok(Self { address, server: handle, worker, stop_chores, storage })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn store(&self) -> &Store {
        &self.storage.store
    }

    /// Stops the chores, the worker, the server and Redis, in that order.
    /// Webhooks are taken until the last answer is out, since its echo may be among them.
    pub async fn stop(self) {
        self.stop_chores.cancel();
        self.worker.stop().await;
        self.server.stop(true).await;
        self.storage.close().await;
    }
}

/// Serves `/metrics` on a listener of its own, so that the proxy never exposes it. It ends with the process.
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
