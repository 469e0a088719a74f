//! One running shop as a value: its settings, profile, store, orders, channels and model.
//!
//! Handlers and the worker reach all shared state through it. `chores` holds what it does by the clock.

mod backups;
mod chores;
mod connect;
mod connections;
mod health;
mod models;
mod notices;
mod profile;
mod replicas;
mod storage;

use std::sync::Arc;

use anyhow::Context;
use arc_swap::ArcSwap;
use tokio::sync::{Mutex, Notify, mpsc};

use self::{connections::ConnectionFollower, profile::Inputs, storage::StorageWatch};
use crate::{
    agent::Agent,
    alerts::{Alerter, Faults},
    channel::Channels,
    config::{Live, Profile, Settings, ShopFile, WatchedFile},
    domain::{CustomerId, Usd},
    http,
    media::Transcriber,
    metrics::Metrics,
    model::Model,
    orders::{AllOrders, Orders},
    payments::Payments,
    push::WebPush,
    store::Store,
    tools::Capabilities,
};

pub use self::{
    connect::ConnectError,
    health::Checked,
    profile::{NotSaved, attachment, load_profile},
};

/// How many customers can wait for their names to be fetched.
const MAX_UNNAMED: usize = 100;

pub struct Shop {
    pub settings: Settings,
    pub profile: Live<Profile>,
    pub store: Store,
    pub orders: Arc<Orders>,
    pub channels: Arc<Channels>,
    pub agent: Agent,
    /// `None` leaves voice notes to staff.
    pub transcriber: Option<Transcriber>,
    pub faults: Arc<Faults>,
    pub metrics: Arc<Metrics>,
    /// Wakes the worker when work has become due.
    pub work_is_due: Notify,
    /// What `profile` was made from. It is locked while the next one is made.
    profile_inputs: Mutex<Inputs>,
    pub alerter: Alerter,
    connections: ConnectionFollower,
    pub http: reqwest::Client,
    storage: StorageWatch,
    /// Customers whose names are to be asked of their platform.
    unnamed: mpsc::Sender<CustomerId>,
}

impl Shop {
    /// The shop, and the endless future that does its chores. Spawn that on the thread that takes the webhooks.
    /// `file` was read from `shop_file`.
    pub async fn open(
        settings: Settings,
        mut file: Option<ShopFile>,
        shop_file: WatchedFile,
        store: &Store,
    ) -> anyhow::Result<(Arc<Self>, impl Future<Output = ()> + use<>)> {
        let http = http::client()
            .context("cannot set up HTTPS; are the system's CA certificates installed?")?;
        let connections = ConnectionFollower::start(&settings.connections, store).await?;
        let in_use = connections.in_use();
        let model = Model::new(&settings.model, in_use.claude.as_ref(), http.clone());
        let agent = Agent::new(model, settings.max_turns);
        let transcriber =
            settings.transcription.clone().map(|it| Transcriber::new(it, http.clone()));
        let mut inputs = Inputs::open(file.as_mut(), store).await?;
        let orders = Arc::new(Orders::open_with_upload(&inputs.own, &settings.env, store).await?);
        let (follower, profile) = inputs.start(shop_file, file, &settings.env, store).await?;
        let profile: Live<Profile> = Arc::new(ArcSwap::from_pointee(profile));
        let storage = StorageWatch::new(store.local_folder().await);

        let store = store.detached()?;
        let faults = Arc::new(Faults::new(store.clone()));
        let channels = Arc::new(Channels::new(&in_use.channels, http.clone(), store.clone()));
        let alerter = Alerter {
            settings: settings.alerts.clone(),
            console: format!("{}/console/", settings.public_url.as_deref().unwrap_or("")),
            store: store.clone(),
            faults: faults.clone(),
            profile: profile.clone(),
            orders: orders.clone(),
            channels: channels.clone(),
            push: WebPush::new(
                settings.alerts.push_base_url.clone(),
                settings.public_url.clone(),
                store.clone(),
                http.clone(),
            ),
            devices: ArcSwap::default(),
            http: http.clone(),
        };
        let (unnamed, to_name) = mpsc::channel(MAX_UNNAMED);
        let shop = Arc::new(Self {
            settings,
            profile,
            store,
            orders,
            channels,
            agent,
            transcriber,
            faults,
            metrics: Arc::default(),
            work_is_due: Notify::new(),
            profile_inputs: Mutex::new(inputs),
            alerter,
            connections,
            http,
            storage,
            unnamed,
        });
        Ok((shop.clone(), async move { shop.do_chores(follower, to_name).await }))
    }

    /// The shop's own order source, and the built-in order book.
    pub fn all_orders(&self) -> AllOrders<'_> {
        AllOrders { own: &self.orders, book: Some(&self.store) }
    }

    pub fn payments<'a>(&'a self, profile: &'a Profile) -> Payments<'a> {
        let has_sepay = self.connections().sepay_secret.is_some();
        Payments { store: &self.store, profile, settings: &self.settings, has_sepay }
    }

    pub fn daily_budget(&self) -> Usd {
        self.settings.daily_budget_for(&self.profile.load())
    }

    /// The part of the daily budget that one customer may spend.
    pub fn customer_budget(&self) -> Usd {
        Usd(self.daily_budget().0 / self.settings.budget_shares)
    }

    pub fn capabilities(&self) -> Capabilities {
        Capabilities::of(&self.profile.load(), Some(&self.orders))
    }

    /// Call this after making work due, so that it does not wait for the next sweep.
    pub fn wake_worker(&self) {
        self.work_is_due.notify_one();
    }

    /// Queues the customer's name to be fetched. When the queue is full, they go without.
    pub fn fetch_name_later(&self, customer: &CustomerId) {
        let _ = self.unnamed.try_send(customer.clone());
    }
}
