//! Telling staff who are not watching. An alert gives the kind and a link, never a customer's words.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use jiff::Timestamp;
use secrecy::ExposeSecret;
use serde::Serialize;
use serde_json::{Value, json};
use strum::VariantArray;
use tokio::time::sleep;

use super::{fault_words, flag_words, proof_words};
use crate::{
    channel::{self, Channels},
    config::{AlertSettings, Language, Live, Shop},
    crypto::body_signature,
    domain::{ConversationNo, FlagReason, Request, audit::Event},
    http,
    orders::{AllOrders, Orders},
    requests,
    store::{Alert, AlertSubject, Approval, Conversation, Sink, Store, StoreError},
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
    pub orders: Arc<Orders>,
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
        // A sink that is no longer set up cannot mend its own fault.
        for (&sink, _) in Sink::VARIANTS.iter().zip(sinks).filter(|(_, set_up)| set_up.is_none()) {
            let _ = self.store.set_fault(sink.fault(), None).await;
        }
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
        let shop = self.shop.load_full();
        let (mut alerts, mut lines) = (Vec::new(), Vec::new());
        for alert in self.store.take_alerts(sink).await? {
            let line = match &alert.subject {
                &AlertSubject::Flag { no, reason } => {
                    self.flag_line(no, reason, false, &shop).await?
                }
                &AlertSubject::Reminder { no, reason } => {
                    self.flag_line(no, reason, true, &shop).await?
                }
                &AlertSubject::Fault { fault } => Line {
                    kind: format!("fault_{fault}"),
                    reminder: false,
                    text: fault_words(fault, shop.language).to_owned(),
                    link: format!("{}status", self.console),
                },
                AlertSubject::Approved(approval) => {
                    let event =
                        approval_event(approval, shop.language).ok_or(StoreError::Unreadable)?;
                    self.settle(sink, &[alert], self.post(event).await, failures).await?;
                    continue;
                }
            };
            alerts.push(alert);
            lines.push(line);
        }
        if alerts.is_empty() {
            return Ok(());
        }
        let text = lines
            .iter()
            .fold(shop.name.clone(), |text, line| format!("{text}\n{}: {}", line.text, line.link));
        let sent = match sink {
            Sink::Chat => self.message(&text).await,
            Sink::Url => {
                self.post(json!({ "event": "alert", "text": text, "alerts": lines })).await
            }
        };
        self.settle(sink, &alerts, sent, failures).await
    }

    async fn settle(
        &self,
        sink: Sink,
        alerts: &[Alert],
        sent: Result<(), String>,
        failures: &mut u32,
    ) -> Result<(), StoreError> {
        let retry_in = sent.is_err().then(|| http::backoff(*failures, LONGEST_WAIT));
        if let (Err(cause), 0) = (&sent, *failures) {
            tracing::warn!(%sink, "an alert did not go out and will be tried again: {cause}");
        }
        *failures = if sent.is_ok() { 0 } else { *failures + 1 };
        self.store.settle_alerts(sink, alerts, retry_in).await?;
        if sent.is_ok() || *failures >= FAILURES_TO_A_FAULT {
            self.store.set_fault(sink.fault(), sent.err().as_deref()).await?;
        }
        Ok(())
    }

    async fn flag_line(
        &self,
        no: ConversationNo,
        reason: FlagReason,
        reminder: bool,
        shop: &Shop,
    ) -> Result<Line, StoreError> {
        let language = shop.language;
        let mut text = flag_words(reason, language).to_owned();
        if reminder {
            text += language.pick(" (vẫn đang chờ)", " (still waiting)");
        }
        if reason == FlagReason::Request {
            let conversation = self.store.conversation(no).await?;
            let waiting: Vec<_> = conversation.iter().flat_map(Conversation::requests).collect();
            for (_, request) in waiting {
                text += &format!(". {}", requests::describe(&request, language));
                if let Request::Change(asked) = request {
                    let orders = AllOrders { own: &self.orders, book: Some(&self.store) };
                    let status = requests::current_status(&asked, orders, language).await;
                    text += &format!(" ({}; {status})", proof_words(asked.proof, language));
                }
            }
        }
        Ok(Line {
            kind: reason.to_string(),
            reminder,
            text,
            link: format!("{}conversations/{no}", self.console),
        })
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
        let signature = body_signature(secret, &body);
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

fn approval_event(approval: &Approval, language: Language) -> Option<Value> {
    let (Event::RequestMade { request }, Event::RequestApproved { request: seq, staff, order_id }) =
        approval.events()?
    else {
        return None;
    };
    Some(json!({
        "event": "request_approved",
        "id": format!("{}.{}", approval.no, seq.0),
        "text": format!("{} {order_id}. {}", language.pick("Đã duyệt", "Approved"), requests::describe(&request, language)),
        "order_id": order_id,
        "customer": approval.customer,
        "staff": staff,
        "total": request.total(),
        "request": request,
    }))
}
