//! What is done by the clock rather than for a message.

use std::{sync::Arc, time::Duration};

use tokio::{sync::mpsc::Receiver, time::sleep};

use super::Worker;
use crate::{
    channel::Failure,
    config::{Shop, WatchedFile},
    domain::{Channel, CustomerId, Fault},
    handover::Alerter,
    orders::OrdersError,
    store::StoreError,
};

const FILE_POLL: Duration = Duration::from_millis(500);
const UPLOAD_POLL: Duration = Duration::from_secs(1);
const HOUR: Duration = Duration::from_secs(3600);

impl Worker {
    /// Runs until the worker stops.
    pub(super) async fn keep_up(
        &self,
        shop_file: WatchedFile,
        alerter: Alerter,
        to_name: Receiver<CustomerId>,
    ) {
        let _ = self.faults.sync().await;
        // Both were just read without an error.
        self.faults.clear(Fault::ShopFile).await;
        self.faults.clear(Fault::Orders).await;
        // The day or the budget may be new. If not, the next message says so again.
        self.faults.clear(Fault::Budget).await;
        let channels = futures_util::future::join_all(
            self.channels.enabled().into_iter().map(|c| self.tend(c)),
        );
        let chores = async {
            tokio::join!(
                self.watch_files(shop_file),
                self.follow_upload(),
                self.follow_faults(),
                self.sweep_hourly(),
                self.fetch_names(to_name),
                alerter.run(),
                channels
            )
        };
        self.stopping.run_until_cancelled(chores).await;
    }

    async fn watch_files(&self, mut shop_file: WatchedFile) {
        loop {
            sleep(FILE_POLL).await;
            if shop_file.has_settled_on_a_change() {
                let loaded = Shop::load(shop_file.path()).map(|shop| {
                    self.shop.store(Arc::new(shop.with_upload(self.shop.load().has_upload)))
                });
                self.note_reload(Fault::ShopFile, loaded).await;
            }
            match self.orders.refresh(&self.shop.load_full()).await {
                Some(Err(OrdersError::Unavailable(cause))) => {
                    self.faults.raise(Fault::Orders, &cause).await
                }
                Some(loaded) => self.note_reload(Fault::Orders, loaded).await,
                None => {}
            }
        }
    }

    async fn follow_upload(&self) {
        loop {
            sleep(UPLOAD_POLL).await;
            // A Redis that is away is reported by those who need it more.
            if let Err(error @ StoreError::Unreadable) =
                self.orders.follow_upload(&self.store, &self.shop).await
            {
                tracing::warn!("the uploaded orders were not read: {error}");
            }
        }
    }

    async fn note_reload(&self, fault: Fault, loaded: Result<(), impl ToString>) {
        let kept = |error: String| format!("{error}; the last good version stays in use");
        self.faults.note(fault, loaded.map_err(|error| kept(error.to_string()))).await;
    }

    async fn fetch_names(&self, mut customers: Receiver<CustomerId>) {
        while let Some(customer) = customers.recv().await {
            if let Some(name) = self.channels.name_of(&customer).await {
                let _ = self.store.set_name(&customer, &name).await;
            }
            // These calls count against the same limits as replies.
            sleep(Duration::from_millis(250)).await;
        }
    }

    async fn follow_faults(&self) {
        loop {
            let day = self.shop.load().today();
            sleep(Duration::from_secs(5)).await;
            let _ = self.faults.sync().await;
            if self.shop.load().today() != day {
                self.faults.clear(Fault::Budget).await;
            }
        }
    }

    async fn sweep_hourly(&self) {
        loop {
            if let Err(error) = self.store.expire(self.limits.retention).await {
                tracing::warn!("old events were not dropped: {error}");
            }
            // Nothing says that forged events have stopped, so the report lapses and the next one renews it.
            self.faults.clear(Fault::Signature).await;
            sleep(HOUR).await;
        }
    }

    async fn tend(&self, channel: Channel) {
        loop {
            let wait = match self.channels.upkeep(channel).await {
                Ok(()) => HOUR,
                Err(error) => {
                    match error.kind {
                        Failure::Credentials => {
                            self.faults.raise(channel.into(), &error.cause).await
                        }
                        _ => tracing::warn!(%channel, "the hourly check failed: {error}"),
                    }
                    HOUR / 6
                }
            };
            sleep(wait).await;
        }
    }
}
