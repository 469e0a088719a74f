//! Telling staff who are not watching. An alert gives the kind and a link, never a customer's words.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use jiff::Timestamp;
use secrecy::ExposeSecret;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{fault_words, flag_words};
use crate::{
    channel::{self, Channels},
    config::{AlertSettings, Live, Shop},
    http,
    store::{Alert, AlertSubject, Sink, Store, StoreError},
};

/// Alerts that arise within one such wait go out as one message.
const POLL: Duration = Duration::from_secs(1);
const TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_WAIT: Duration = Duration::from_secs(300);
const FAILURES_TO_A_FAULT: u32 = 3;

pub struct Alerter {
    pub settings: AlertSettings,
    /// The console's address, or only its path if `PUBLIC_URL` is unset.
    pub console: String,
    pub store: Store,
    pub shop: Live<Shop>,
    pub channels: Arc<Channels>,
    pub http: reqwest::Client,
}

#[derive(Serialize)]
struct Line {
    kind: String,
    reminder: bool,
    text: String,
    link: String,
}

impl Alerter {
    /// Serves each sink that is set up, for ever.
    pub async fn run(&self) {
        let sinks = [
            self.settings.chat.as_ref().map(|_| Sink::Chat),
            self.settings.url.as_ref().map(|_| Sink::Url),
        ];
        join_all(sinks.into_iter().flatten().map(async |sink| {
            let mut failures = 0;
            loop {
                // With Redis away, the worker says so.
                let _ = self.send_due(sink, &mut failures).await;
                sleep(POLL).await;
            }
        }))
        .await;
    }

    async fn send_due(&self, sink: Sink, failures: &mut u32) -> Result<(), StoreError> {
        let alerts = self.store.take_alerts(sink).await?;
        if alerts.is_empty() {
            return Ok(());
        }
        let shop = self.shop.load_full();
        let lines: Vec<_> = alerts.iter().map(|alert| self.line(alert, &shop)).collect();
        let text = lines
            .iter()
            .fold(shop.name.clone(), |text, line| format!("{text}\n{}: {}", line.text, line.link));
        let sent = match sink {
            Sink::Chat => self.message(&text).await,
            Sink::Url => {
                self.post(json!({ "event": "alert", "text": text, "alerts": lines })).await
            }
        };
        let retry_in = sent.is_err().then(|| http::backoff(*failures, LONGEST_WAIT));
        if let (Err(cause), 0) = (&sent, *failures) {
            tracing::warn!(%sink, "an alert did not go out and will be tried again: {cause}");
        }
        *failures = if sent.is_ok() { 0 } else { *failures + 1 };
        self.store.settle_alerts(sink, &alerts, retry_in).await?;
        if sent.is_ok() || *failures >= FAILURES_TO_A_FAULT {
            self.store.set_fault(sink.fault(), sent.err().as_deref()).await?;
        }
        Ok(())
    }

    fn line(&self, alert: &Alert, shop: &Shop) -> Line {
        let (language, console) = (shop.language, &self.console);
        let reminder = matches!(alert.subject, AlertSubject::Reminder { .. });
        let (kind, words, link) = match alert.subject {
            AlertSubject::Flag { no, reason } | AlertSubject::Reminder { no, reason } => (
                reason.to_string(),
                flag_words(reason, language),
                format!("{console}conversations/{no}"),
            ),
            AlertSubject::Fault { fault } => {
                (format!("fault_{fault}"), fault_words(fault, language), format!("{console}status"))
            }
        };
        let again =
            if reminder { language.pick(" (vẫn đang chờ)", " (still waiting)") } else { "" };
        Line { kind, reminder, text: format!("{words}{again}"), link }
    }

    async fn message(&self, text: &str) -> Result<(), String> {
        for (chat, part) in self
            .settings
            .chat
            .iter()
            .flat_map(|chat| channel::split(text).into_iter().map(move |part| (chat, part)))
        {
            self.channels.send_to_bot_chat(chat, &part).await.map_err(|error| error.cause)?;
        }
        Ok(())
    }

    async fn post(&self, mut event: Value) -> Result<(), String> {
        let Some((url, secret)) = &self.settings.url else { return Ok(()) };
        event["time"] = json!(Timestamp::now());
        let body = event.to_string();
        let signature =
            format!("sha256={}", hex::encode(channel::hmac_sha256(secret, body.as_bytes())));
        let request = self
            .http
            .post(url.expose_secret())
            .timeout(TIMEOUT)
            .header("content-type", "application/json");
        let response = request
            .header("x-shopbot-signature", signature)
            .body(body)
            .send()
            .await
            .map_err(http::cause)?;
        response
            .status()
            .is_success()
            .then_some(())
            .ok_or_else(|| format!("ALERT_URL answered {}", response.status()))
    }
}
