//! Telling staff who are not watching: each sink's queue is sent, and what fails is tried again.

use std::{
    mem::replace,
    sync::Arc,
    time::{Duration, Instant},
};

use arc_swap::ArcSwap;
use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{
    Attempt, Cause, Faults, alert_url,
    lines::Line,
    order_events,
    retry::{SinkError, retry_wait},
    telegram,
};
use crate::{
    channel::{self, Channels},
    config::{AlertSettings, Live, Profile},
    domain::{Channel, Device, Fault, Language, Reason, Sink},
    orders::Orders,
    push::WebPush,
    store::{Alert, AlertSubject, Store, StoreError},
};

/// Alerts that arise within one such wait go out as one message.
pub(super) const POLL: Duration = Duration::from_secs(1);
const STORAGE_ALERT_INTERVAL: Duration = Duration::from_secs(600);

pub struct Alerter {
    pub settings: AlertSettings,
    /// The console's address, or only its path if `PUBLIC_URL` is unset.
    pub console: String,
    pub store: Store,
    pub faults: Arc<Faults>,
    pub profile: Live<Profile>,
    pub orders: Arc<Orders>,
    pub channels: Arc<Channels>,
    pub push: WebPush,
    /// Staff's devices as last read from Redis, kept so that a fault of Redis can still be pushed to them.
    pub devices: ArcSwap<Vec<Device>>,
    pub http: reqwest::Client,
}

/// Whether an alert would reach a person: some sink is set up, and has no fault.
pub async fn is_anyone_alerted(
    settings: &AlertSettings,
    channels: &Channels,
    store: &Store,
) -> Result<bool, StoreError> {
    let (devices, faults) = tokio::try_join!(store.devices(), store.faults())?;
    let can_send = |sink: &Sink| *sink != Sink::Chat || channels.get(Channel::ZaloBot).is_some();
    Ok(sinks(settings, &devices).filter(can_send).any(|sink| !faults.contains_key(&sink.fault())))
}

/// The sinks that are set up.
fn sinks(settings: &AlertSettings, devices: &[Device]) -> impl Iterator<Item = Sink> {
    let from_settings = Sink::FROM_SETTINGS.into_iter().filter(|&sink| settings.has(sink));
    from_settings.chain(devices.iter().map(|device| Sink::Push(device.id())))
}

impl Alerter {
    /// Serves each sink, for ever.
    pub async fn run(&self) {
        let from_settings = join_all(Sink::FROM_SETTINGS.map(async |sink| {
            if self.settings.has(sink) {
                self.serve(sink).await;
            } else {
                // A sink that is no longer set up cannot mend its own fault.
                self.faults.clear(sink.fault()).await;
            }
        }));
        tokio::join!(from_settings, self.serve_devices());
    }

    /// Sends a test line to the sinks that this fault is about. Gives a cause unless one of them took it.
    pub async fn check(&self, fault: Fault) -> Option<Reason> {
        let tests = self.sinks_with(fault).into_iter().map(|sink| self.send_test(sink));
        let causes: Option<Vec<_>> = join_all(tests).await.into_iter().map(Result::err).collect();
        causes?.pop()
    }

    /// Whether alerts wait for a sink that this fault is about.
    pub async fn has_queued(&self, fault: Fault) -> Result<bool, StoreError> {
        for sink in self.sinks_with(fault) {
            if self.store.has_queued_alerts(sink).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Sends one sink's queued alerts and any fault of Redis. Never returns.
    pub(super) async fn serve(&self, sink: Sink) {
        tokio::join!(self.send_queued(sink), self.send_storage_faults(sink));
    }

    async fn send_test(&self, sink: Sink) -> Result<(), Reason> {
        if let Some(device) = self.device(sink) {
            return self.test_device(&device).await.map_err(|error| error.reason())?;
        }
        let line = self.test_line(self.language_of(sink));
        self.send(sink, &[line]).await.map_err(|error| error.cause)
    }

    fn sinks_with(&self, fault: Fault) -> Vec<Sink> {
        sinks(&self.settings, &self.devices.load()).filter(|sink| sink.fault() == fault).collect()
    }

    fn language_of(&self, sink: Sink) -> Language {
        self.device(sink).map_or(self.profile.load().language, |device| device.language)
    }

    async fn send_queued(&self, sink: Sink) {
        let (mut failures, mut was_stuck) = (0, false);
        loop {
            let outcome = self.send_due(sink, &mut failures).await;
            if let (Err(error), false) = (&outcome, replace(&mut was_stuck, outcome.is_err())) {
                tracing::warn!(%sink, "cannot work through the alerts: {error}");
            }
            sleep(POLL).await;
        }
    }

    /// Alerts a fault of Redis directly from this process, since the queue is in Redis too.
    async fn send_storage_faults(&self, sink: Sink) {
        let mut failures = 0;
        loop {
            sleep(POLL).await;
            let Some(report) = self.faults.get(Fault::Storage) else { continue };
            let language = self.language_of(sink);
            let mut line = self.fault_line(Fault::Storage, language);
            // The console may be down too, so the alert gives the cause.
            line.text += &format!(" ({})", report.cause.words(language));
            let sent = self.send(sink, &[line]).await;
            sleep(retry_wait(sink, &sent, &mut failures).unwrap_or(STORAGE_ALERT_INTERVAL)).await;
        }
    }

    /// Sends the sink's due alerts. An alert may tell of an order or a payment, so it first waits until a
    /// replica has the data that it was made from.
    async fn send_due(&self, sink: Sink, failures: &mut u32) -> Result<(), StoreError> {
        let began = Instant::now();
        let due = self.store.take_alerts(sink).await?;
        if let Sink::Push(_) = sink {
            return self.push_each(sink, due, began, failures).await;
        }
        let language = self.language_of(sink);
        let (mut alerts, mut lines) = (Vec::new(), Vec::new());
        for alert in due {
            if sink == Sink::Url
                && let Some(event) = self.order_event(&alert, language).await?
            {
                self.store.wait_for_replica(began).await?;
                self.record_attempt(sink, &[alert], self.post(event).await, failures).await?;
            } else {
                lines.push(self.line_for(&alert.subject, sink, language).await?);
                alerts.push(alert);
            }
        }
        if alerts.is_empty() {
            return Ok(());
        }
        self.store.wait_for_replica(began).await?;
        self.record_attempt(sink, &alerts, self.send(sink, &lines).await, failures).await
    }

    /// What the shop's own system is told, if the alert is news of an order.
    async fn order_event(
        &self,
        alert: &Alert,
        language: Language,
    ) -> Result<Option<Value>, StoreError> {
        match &alert.subject {
            AlertSubject::Approved(approval) => {
                order_events::approved(approval, &self.store, language).await
            }
            AlertSubject::Order { number } => {
                let order = self.store.booked(number).await?;
                Ok(order.map(|order| order_events::updated(&alert.id, &order, language)))
            }
            _ => Ok(None),
        }
    }

    async fn record_attempt(
        &self,
        sink: Sink,
        alerts: &[Alert],
        sent: Result<(), SinkError>,
        failures: &mut u32,
    ) -> Result<(), StoreError> {
        let attempt = match &sent {
            Ok(()) => Attempt::Worked,
            Err(error) => Attempt::Failed(Cause::plain(&error.cause)),
        };
        self.faults.note(sink.fault(), attempt).await;
        self.store.settle_alerts(sink, alerts, retry_wait(sink, &sent, failures)).await
    }

    async fn send(&self, sink: Sink, lines: &[Line]) -> Result<(), SinkError> {
        let name = self.profile.load().name.clone();
        let text =
            lines.iter().fold(name, |text, line| format!("{text}\n{}: {}", line.text, line.link));
        match sink {
            Sink::Chat => self.send_to_chat(&text).await,
            Sink::Push(_) => {
                let Some(device) = self.device(sink) else { return Ok(()) };
                join_all(lines.iter().map(|line| self.push(&device, line)))
                    .await
                    .into_iter()
                    .collect()
            }
            Sink::Telegram => {
                let Some(settings) = &self.settings.telegram else { return Ok(()) };
                telegram::send(&self.http, settings, &text).await
            }
            Sink::Url => {
                self.post(json!({ "event": "alert", "text": text, "alerts": lines })).await
            }
        }
    }

    async fn send_to_chat(&self, text: &str) -> Result<(), SinkError> {
        let Some(chat) = &self.settings.chat else { return Ok(()) };
        for part in channel::split_for(chat.channel(), text) {
            self.channels.send(chat, None, &part).await?;
        }
        Ok(())
    }

    async fn post(&self, event: Value) -> Result<(), SinkError> {
        let Some(url) = &self.settings.url else { return Ok(()) };
        Ok(alert_url::post(&self.http, url, event).await?)
    }
}
