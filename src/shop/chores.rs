//! What is done by the clock rather than for a message.

use std::{future::pending, mem::replace, sync::Arc, time::Duration};

use strum::VariantArray;
use tokio::{
    sync::mpsc::Receiver,
    time::{sleep, timeout},
};

use super::{Shop, health::HEALTH_POLL, profile::ProfileFollower};
use crate::{
    alerts::{Attempt, Cause},
    blocking,
    channel::{self, Adapter, Failure},
    config::BankAccount,
    domain::{Channel, CustomerId, Fault, Reason, Sink},
};

pub(super) const FILE_POLL: Duration = Duration::from_millis(500);
pub(super) const UPLOAD_POLL: Duration = Duration::from_secs(1);
const HOUR: Duration = Duration::from_secs(3600);

impl Shop {
    /// Runs every periodic job of the shop. Never returns.
    pub(super) async fn do_chores(&self, follower: ProfileFollower, to_name: Receiver<CustomerId>) {
        if let Err(error) = self.faults.sync().await {
            tracing::warn!("earlier faults were not read: {error}");
        }
        // It was just read without an error.
        self.faults.clear(Fault::ShopFile).await;
        // The day or the budget may be new. If not, the next message says so again.
        self.faults.clear(Fault::Budget).await;
        let channels = futures_util::future::join_all(
            Channel::VARIANTS.iter().map(|&channel| self.keep_connected(channel)),
        );
        tokio::join!(
            self.follow_profile(follower),
            self.follow_connections(),
            self.watch_orders(),
            self.follow_upload(),
            self.watch_pictures(),
            self.watch_bank_account(),
            self.watch_budget(),
            self.watch_storage(),
            self.watch_replicas(),
            self.recheck_faults(),
            self.return_to_first_model(),
            self.expire_hourly(),
            self.back_up_nightly(),
            self.fetch_names(to_name),
            self.alerter.run(),
            channels
        );
    }

    async fn watch_orders(&self) {
        let mut noted = None;
        loop {
            sleep(FILE_POLL).await;
            let was_used = self.orders.refresh(&self.profile.load_full()).await.is_some();
            let problem = self.orders.problem();
            if was_used || problem != noted {
                self.faults.note(Fault::Orders, Attempt::finding(problem.as_ref())).await;
                noted = problem;
            }
        }
    }

    async fn follow_upload(&self) {
        loop {
            sleep(UPLOAD_POLL).await;
            self.orders.refresh_upload(&self.store, &self.profile.load_full()).await;
        }
    }

    async fn watch_pictures(&self) {
        let inputs = || (self.profile.load().version.clone(), self.channels.enabled());
        loop {
            let (checked, profile) = (inputs(), self.profile.load_full());
            let (channels, url) = (checked.1.clone(), self.settings.public_url.clone());
            let find = move || channel::picture_problem(&profile, &channels, url.as_deref());
            let problem = blocking::run(find).await;
            self.faults.note(Fault::Pictures, Attempt::finding(problem.as_ref())).await;
            while inputs() == checked {
                sleep(HEALTH_POLL).await;
            }
        }
    }

    /// Logs and alerts a change of the bank account, even one that was made while the bot was stopped.
    async fn watch_bank_account(&self) {
        let mut noted = None;
        loop {
            let account = self.profile.load().payment.as_ref().map(BankAccount::describe);
            if let Some(account) = account.filter(|account| noted.as_ref() != Some(account))
                // A Redis that is away has a fault of its own.
                && self.store.note_bank_account(&account).await.is_ok()
            {
                noted = Some(account);
            }
            sleep(FILE_POLL).await;
        }
    }

    async fn fetch_names(&self, mut customers: Receiver<CustomerId>) {
        while let Some(customer) = customers.recv().await {
            if let Some(name) = self.channels.name_of(&customer).await
                && let Err(error) = self.store.set_name(&customer, &name).await
            {
                tracing::warn!("a customer's name was not stored: {error}");
            }
            // These calls count against the same limits as replies.
            sleep(Duration::from_millis(250)).await;
        }
    }

    /// Ends the budget's fault on a new day or with a new budget. If it is still spent, the next message says so.
    async fn watch_budget(&self) {
        let allowance = || (self.profile.load().today(), self.daily_budget());
        loop {
            let before = allowance();
            sleep(HEALTH_POLL).await;
            if allowance() != before {
                self.faults.clear(Fault::Budget).await;
            }
        }
    }

    async fn expire_hourly(&self) {
        loop {
            let posts_approvals = self.settings.alerts.has(Sink::Url);
            if let Err(error) =
                self.store.expire(self.settings.store.retention, posts_approvals).await
            {
                tracing::warn!("old events were not dropped: {error}");
            }
            sleep(HOUR).await;
        }
    }

    /// Runs the upkeep of the channel's adapter, and starts over whenever the adapter is replaced.
    async fn keep_connected(&self, channel: Channel) {
        loop {
            let adapter = self.channels.get(channel);
            tokio::select! {
                () = self.adapter_replaced(channel, adapter.as_ref()) => {}
                () = self.run_upkeep(channel, adapter.as_ref()) => {}
            }
        }
    }

    /// Runs the adapter's upkeep every hour, and sooner after a failure or when comments are turned on.
    /// Never returns.
    async fn run_upkeep(&self, channel: Channel, adapter: Option<&Arc<dyn Adapter>>) {
        let Some(adapter) = adapter else { return pending().await };
        let mut comments_problem = None;
        loop {
            let has_comments = self.profile.load().comments.is_on();
            let wait = match adapter.upkeep().await {
                // Not beside the upkeep, since each subscription replaces the Page's whole list of fields.
                Ok(()) if has_comments => {
                    self.subscribe_to_comments(&**adapter, &mut comments_problem).await;
                    if comments_problem.is_some() { HOUR / 6 } else { HOUR }
                }
                Ok(()) => HOUR,
                Err(error) => {
                    match error.kind {
                        Failure::Credentials => {
                            self.faults.raise(channel.into(), &error.cause).await
                        }
                        Failure::Wait(_) | Failure::Unknown => {
                            tracing::warn!(%channel, "the hourly check got no answer: {error}");
                            self.faults
                                .note(channel.into(), Attempt::Failed(Cause::plain(&error.cause)))
                                .await;
                        }
                        // A token may send messages without being allowed to manage the Page.
                        _ => tracing::warn!(%channel, "the hourly check failed: {error}"),
                    }
                    HOUR / 6
                }
            };
            let comments_turned_on = async {
                while has_comments || !self.profile.load().comments.is_on() {
                    sleep(FILE_POLL).await;
                }
            };
            let _ = timeout(wait, comments_turned_on).await;
        }
    }

    /// Without the subscription no comment arrives, so no failed reply would tell the owner.
    /// `problem` is what the last attempt met.
    async fn subscribe_to_comments(&self, adapter: &dyn Adapter, problem: &mut Option<Reason>) {
        let Some(comments) = adapter.comments() else { return };
        let earlier = replace(problem, comments.subscribe().await.err().map(|error| error.cause));
        let is_still_shown = || self.faults.get(Fault::Comments).map(|it| it.cause) == earlier;
        match problem {
            Some(cause) => self.faults.raise(Fault::Comments, cause).await,
            None if earlier.is_some() && is_still_shown() => {
                self.faults.clear(Fault::Comments).await
            }
            None => {}
        }
    }
}
