//! Pushing alerts to staff's devices. Each device is a sink, with its own queue and retries.

use std::{collections::HashSet, sync::Arc, time::Instant};

use futures_util::{StreamExt, future::join_all, stream::FuturesUnordered};
use jiff::Timestamp;
use tokio::time::{MissedTickBehavior, interval, sleep};

use super::{
    Alerter, Attempt, Cause,
    alerter::POLL,
    lines::Line,
    retry::{SinkError, retry_wait},
};
use crate::{
    console::paths::HOME,
    domain::{Device, DeviceId, Fault, PushFailure, Reason, Role, Sink},
    push::{PushError, PushMessage, TIME_TO_LIVE},
    store::{Alert, AlertSubject, StoreError},
};

impl Alerter {
    /// Pushes a test line to one device. The inner error is why it was not taken.
    pub async fn test_device(&self, device: &Device) -> Result<Result<(), Reason>, StoreError> {
        let sent = self.push(device, &self.test_line(device.language)).await;
        let sent = sent.map_err(|error| error.cause);
        self.note_outcome(device, sent.as_ref().err()).await?;
        Ok(sent)
    }

    /// Serves each device from when it is added until it is removed. Never returns.
    pub(super) async fn serve_devices(&self) {
        let (mut served, mut running) = (HashSet::new(), FuturesUnordered::new());
        let mut poll = interval(POLL);
        poll.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let start_new = async {
            loop {
                tokio::select! {
                    Some(ended) = running.next() => {
                        served.remove(&ended);
                    }
                    _ = poll.tick() => {
                        let devices = self.devices.load();
                        let new = devices.iter().map(Device::id).filter(|&id| served.insert(id));
                        running.extend(new.map(|id| self.serve_until_removed(id)));
                    }
                }
            }
        };
        tokio::join!(self.follow_devices(), start_new);
    }

    /// The device that this sink is, as last read.
    pub(super) fn device(&self, sink: Sink) -> Option<Device> {
        self.devices.load().iter().find(|device| sink == Sink::Push(device.id())).cloned()
    }

    /// Pushes each alert by itself, so that each has its own page to open, and only those that fail are repeated.
    pub(super) async fn push_each(
        &self,
        sink: Sink,
        due: Vec<Alert>,
        taken_after: Instant,
        failures: &mut u32,
    ) -> Result<(), StoreError> {
        if due.is_empty() {
            return Ok(());
        }
        // Someone who was removed a moment ago must hear no more.
        self.read_devices().await?;
        let Some(device) = self.device(sink) else { return Ok(()) };
        let account = self.store.account(&device.account).await?;
        let is_owner = account.is_some_and(|account| account.role == Role::Owner);
        let (wanted, mut done): (Vec<_>, Vec<_>) = due
            .into_iter()
            .partition(|alert| is_owner || !matches!(alert.subject, AlertSubject::BankAccount));
        if wanted.is_empty() {
            return self.store.settle_alerts(sink, &done, None).await;
        }

        let mut lines = Vec::new();
        for alert in &wanted {
            lines.push(self.line_for(&alert.subject, sink, device.language).await?);
        }
        self.store.wait_for_replica(taken_after).await?;
        let outcomes = join_all(lines.iter().map(|line| self.push(&device, line))).await;
        let (mut failed, mut sent) = (Vec::new(), Ok(()));
        for (alert, outcome) in wanted.into_iter().zip(outcomes) {
            match outcome.is_ok() || is_failing_for_good(&device) {
                true => done.push(alert),
                false => failed.push(alert),
            }
            sent = sent.and(outcome);
        }
        self.store.settle_alerts(sink, &done, None).await?;
        self.store.settle_alerts(sink, &failed, retry_wait(sink, &sent, failures)).await?;
        self.note_outcome(&device, sent.as_ref().err().map(|error| &error.cause)).await
    }

    /// Pushes one line to a device, and removes the device if its subscription has ended.
    pub(super) async fn push(&self, device: &Device, line: &Line) -> Result<(), SinkError> {
        let (url, name) = (format!("{HOME}{}", line.page), self.profile.load().name.clone());
        let message = PushMessage::new(&name, &line.text, url, line.topic.clone());
        match self.push.send(&device.subscription, &message).await {
            Ok(()) => Ok(()),
            Err(PushError::Failed { cause, retry_after }) => Err(SinkError { cause, retry_after }),
            Err(PushError::Gone) => {
                let removed = self.store.remove_device(device.id(), None).await;
                Err(removed
                    .map_or_else(|error| error.reason(), |()| Reason::SubscriptionEnded)
                    .into())
            }
        }
    }

    /// Keeps this process's copy of the devices fresh. While Redis is away, the last copy stays.
    async fn follow_devices(&self) {
        loop {
            // A Redis that is away has a fault of its own.
            if let Ok(devices) = self.read_devices().await {
                if !are_all_failing(&devices) {
                    self.faults.clear(Fault::AlertPush).await;
                }
                if !devices.is_empty() {
                    // Loads the key while Redis can still give it.
                    let _ = self.push.public_key().await;
                }
            }
            sleep(POLL).await;
        }
    }

    async fn read_devices(&self) -> Result<Arc<Vec<Device>>, StoreError> {
        let devices = Arc::new(self.store.devices().await?);
        self.devices.store(devices.clone());
        Ok(devices)
    }

    async fn serve_until_removed(&self, id: DeviceId) -> DeviceId {
        let removed = async {
            while self.device(Sink::Push(id)).is_some() {
                sleep(POLL).await;
            }
        };
        tokio::select! {
            () = self.serve(Sink::Push(id)) => id,
            () = removed => id,
        }
    }

    /// Records how a push went, on the device. A failure counts towards a fault only while every device fails.
    async fn note_outcome(
        &self,
        device: &Device,
        cause: Option<&Reason>,
    ) -> Result<(), StoreError> {
        let since = device.failure.as_ref().map_or_else(Timestamp::now, |failure| failure.since);
        let failure = cause.map(|cause| PushFailure { since, cause: cause.clone() });
        if failure != device.failure {
            self.store.note_push_failure(device.id(), failure.as_ref()).await?;
        }
        let Some(cause) = cause else {
            self.faults.clear(Fault::AlertPush).await;
            return Ok(());
        };
        if are_all_failing(&self.read_devices().await?) {
            self.faults.note(Fault::AlertPush, Attempt::Failed(Cause::plain(cause))).await;
        }
        Ok(())
    }
}

fn are_all_failing(devices: &[Device]) -> bool {
    !devices.is_empty() && devices.iter().all(|device| device.failure.is_some())
}

/// Whether the device has failed for longer than a push lives. Each alert then gets only one try, so that its
/// queue does not grow for ever.
fn is_failing_for_good(device: &Device) -> bool {
    device.failure.as_ref().is_some_and(|failure| failure.since + TIME_TO_LIVE < Timestamp::now())
}
