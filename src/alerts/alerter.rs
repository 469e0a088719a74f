//! Telling staff who are not watching. An alert gives the kind and a link, never a customer's words.

use std::{mem::replace, sync::Arc, time::Duration};

use futures_util::future::join_all;
use serde::Serialize;
use serde_json::{Value, json};
use strum::VariantArray;
use tokio::time::sleep;

use super::{
    Attempt, Cause, Faults, alert_url, fault_words, flag_words, order_events, proof_words,
};
use crate::{
    channel::{self, Channels},
    config::{AlertSettings, Live, Profile},
    domain::{ConversationNo, Fault, FlagReason, Language, Reason, Request, Sink},
    http,
    ordering::{self, Waiting},
    orders::Orders,
    store::{Alert, AlertSubject, Store, StoreError},
};

/// Alerts that arise within one such wait go out as one message.
const POLL: Duration = Duration::from_secs(1);
const MAX_WAIT: Duration = Duration::from_secs(300);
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
    /// Serves each sink, for ever.
    pub async fn run(&self) {
        join_all(Sink::VARIANTS.iter().map(async |&sink| {
            if self.is_set_up(sink) {
                tokio::join!(self.send_queued(sink), self.send_storage_faults(sink));
            } else {
                // A sink that is no longer set up cannot mend its own fault.
                self.faults.clear(sink.fault()).await;
            }
        }))
        .await;
    }

    /// Sends a line that only says that alerts arrive.
    pub async fn send_test(&self, sink: Sink) -> Result<(), Reason> {
        let language = self.profile.load().language;
        let text = language.pick("Cảnh báo đã gửi được tới đây", "Alerts are arriving here");
        self.send(sink, &[self.line("test", text, "status")]).await
    }

    pub fn is_set_up(&self, sink: Sink) -> bool {
        match sink {
            Sink::Chat => self.settings.chat.is_some(),
            Sink::Url => self.settings.url.is_some(),
        }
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

    /// The queue is in Redis, so each process alerts a fault of Redis by itself.
    async fn send_storage_faults(&self, sink: Sink) {
        let mut failures = 0;
        loop {
            sleep(POLL).await;
            let Some(report) = self.faults.get(Fault::Storage) else { continue };
            let mut line = self.fault_line(Fault::Storage);
            // The console may be down too, so the alert gives the cause.
            line.text += &format!(" ({})", report.cause.words(self.profile.load().language));
            let sent = self.send(sink, &[line]).await;
            sleep(retry_wait(sink, &sent, &mut failures).unwrap_or(STORAGE_ALERT_INTERVAL)).await;
        }
    }

    async fn send_due(&self, sink: Sink, failures: &mut u32) -> Result<(), StoreError> {
        let profile = self.profile.load_full();
        let (mut alerts, mut lines) = (Vec::new(), Vec::new());
        for alert in self.store.take_alerts(sink).await? {
            let line = match &alert.subject {
                &AlertSubject::Flag { no, reason } => {
                    self.flag_line(no, reason, false, &profile).await
                }
                &AlertSubject::Reminder { no, reason } => {
                    self.flag_line(no, reason, true, &profile).await
                }
                &AlertSubject::Fault { fault } => self.fault_line(fault),
                AlertSubject::Approved(approval)
                    if let Some(event) =
                        order_events::approved(approval, &self.store, profile.language).await? =>
                {
                    self.settle(sink, &[alert], self.post(event).await, failures).await?;
                    continue;
                }
                AlertSubject::Order { number }
                    if let Some(order) = self.store.booked(number).await? =>
                {
                    if let Sink::Url = sink {
                        let event = order_events::updated(&alert.id, &order, profile.language);
                        self.settle(sink, &[alert], self.post(event).await, failures).await?;
                        continue;
                    }
                    let text = profile.language.pick("Đã tự nhận đơn", "Accepted automatically:");
                    self.line(
                        "order",
                        &format!("{text} {}", order_events::headline(&order)),
                        &format!("orders#{number}"),
                    )
                }
                AlertSubject::RefundDue { number } => {
                    let text =
                        format!("{}: {number}", flag_words(FlagReason::Refund, profile.language));
                    self.line("refund", &text, "payments")
                }
                AlertSubject::BankAccount => {
                    let text = profile.language.pick(
                        "Tài khoản nhận chuyển khoản vừa bị đổi. Hãy kiểm tra ngay nếu không phải bạn đổi",
                        "The account that customers pay into has been changed. Check it now if that was not you",
                    );
                    self.line("bank_account", text, "payments")
                }
                AlertSubject::Approved(_)
                | AlertSubject::Order { .. }
                | AlertSubject::Unreadable => {
                    let text = profile.language.pick(
                        "Một lần duyệt hoặc cảnh báo bị lỗi dữ liệu nên không gửi được",
                        "An approval or alert could not be read, and was not sent",
                    );
                    self.line("unreadable", text, "audit")
                }
            };
            alerts.push(alert);
            lines.push(line);
        }
        if alerts.is_empty() {
            return Ok(());
        }
        self.settle(sink, &alerts, self.send(sink, &lines).await, failures).await
    }

    async fn settle(
        &self,
        sink: Sink,
        alerts: &[Alert],
        sent: Result<(), Reason>,
        failures: &mut u32,
    ) -> Result<(), StoreError> {
        let attempt = sent
            .as_ref()
            .map_or_else(|cause| Attempt::Failed(Cause::plain(cause)), |()| Attempt::Worked);
        self.faults.note(sink.fault(), attempt).await;
        self.store.settle_alerts(sink, alerts, retry_wait(sink, &sent, failures)).await
    }

    /// `page` is relative to the console's address.
    fn line(&self, kind: &str, text: &str, page: &str) -> Line {
        let link = format!("{}{page}", self.console);
        Line { kind: kind.to_owned(), reminder: false, text: text.to_owned(), link }
    }

    fn fault_line(&self, fault: Fault) -> Line {
        self.line(
            &format!("fault_{fault}"),
            fault_words(fault, self.profile.load().language),
            "status",
        )
    }

    async fn flag_line(
        &self,
        no: ConversationNo,
        reason: FlagReason,
        reminder: bool,
        profile: &Profile,
    ) -> Line {
        let language = profile.language;
        let mut text = flag_words(reason, language).to_owned();
        if reminder {
            text += language.pick(" (vẫn đang chờ)", " (still waiting)");
        }
        if reason == FlagReason::Request {
            match self.requests_of(no, language).await {
                Ok(requests) => text += &requests,
                Err(error) => tracing::warn!("an alert goes out without its request: {error}"),
            }
        }
        Line { reminder, ..self.line(&reason.to_string(), &text, &format!("conversations/{no}")) }
    }

    /// A sentence for each request that waits.
    async fn requests_of(
        &self,
        no: ConversationNo,
        language: Language,
    ) -> Result<String, StoreError> {
        let mut text = String::new();
        let Some(conversation) = self.store.conversation(no).await? else { return Ok(text) };
        for request in conversation.requests() {
            let Waiting { request, status, .. } =
                Waiting::load(&conversation, request, &self.store, &self.orders, language).await?;
            text += &format!(". {}", ordering::describe(&request, language));
            if let (Request::Change(asked), Some(status)) = (request, status) {
                text += &format!(" ({}; {status})", proof_words(asked.proof, language));
            }
        }
        Ok(text)
    }

    async fn send(&self, sink: Sink, lines: &[Line]) -> Result<(), Reason> {
        let name = self.profile.load().name.clone();
        let text =
            lines.iter().fold(name, |text, line| format!("{text}\n{}: {}", line.text, line.link));
        match sink {
            Sink::Chat => self.message(&text).await,
            Sink::Url => {
                self.post(json!({ "event": "alert", "text": text, "alerts": lines })).await
            }
        }
    }

    async fn message(&self, text: &str) -> Result<(), Reason> {
        let Some(chat) = &self.settings.chat else { return Ok(()) };
        for part in channel::split_for(chat.channel(), text) {
            self.channels.send(chat, None, &part).await.map_err(|error| error.cause)?;
        }
        Ok(())
    }

    async fn post(&self, event: Value) -> Result<(), Reason> {
        let Some(url) = &self.settings.url else { return Ok(()) };
        alert_url::post(&self.http, url, event).await
    }
}

/// Counts a sink's `failures` in a row, and gives the wait before the next try. `None` after a success.
fn retry_wait(sink: Sink, sent: &Result<(), Reason>, failures: &mut u32) -> Option<Duration> {
    let earlier = replace(failures, if sent.is_ok() { 0 } else { *failures + 1 });
    let cause = sent.as_ref().err()?;
    if earlier == 0 {
        tracing::warn!(%sink, "an alert did not go out and will be tried again: {cause}");
    }
    Some(http::backoff(earlier, MAX_WAIT))
}
