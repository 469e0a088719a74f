//! An alert in words. It gives the kind and a link, never a customer's words.

use serde::Serialize;

use super::{Alerter, fault_words, flag_words, order_events, proof_words};
use crate::{
    domain::{ConversationNo, Fault, FlagReason, Language, Request, Sink},
    ordering::{self, Waiting},
    store::{AlertSubject, StoreError},
};

#[derive(Serialize)]
pub(super) struct Line {
    kind: String,
    reminder: bool,
    pub text: String,
    pub link: String,
    /// The link, relative to the console's address.
    #[serde(skip)]
    pub page: String,
    /// What it is about. On a device, it replaces an earlier line about the same.
    #[serde(skip)]
    pub topic: String,
}

impl Alerter {
    pub(super) async fn line_for(
        &self,
        subject: &AlertSubject,
        sink: Sink,
        language: Language,
    ) -> Result<Line, StoreError> {
        Ok(match subject {
            &AlertSubject::Flag { no, reason } => {
                self.flag_line(no, reason, false, sink, language).await
            }
            &AlertSubject::Reminder { no, reason } => {
                self.flag_line(no, reason, true, sink, language).await
            }
            &AlertSubject::Fault { fault } => self.fault_line(fault, language),
            AlertSubject::Order { number }
                if let Some(order) = self.store.booked(number).await? =>
            {
                let text = language.pick("Đã tự nhận đơn", "Accepted automatically:");
                let text = format!("{text} {}", order_events::headline(&order));
                self.line("order", &text, &format!("orders#{number}"))
            }
            AlertSubject::RefundDue { number } => {
                let text = format!("{}: {number}", flag_words(FlagReason::Refund, language));
                Line { topic: format!("refund {number}"), ..self.line("refund", &text, "payments") }
            }
            AlertSubject::BankAccount => {
                let text = language.pick(
                    "Tài khoản nhận chuyển khoản vừa bị đổi. Hãy kiểm tra ngay nếu không phải bạn đổi",
                    "The account that customers pay into has been changed. Check it now if that was not you",
                );
                self.line("bank_account", text, "payments")
            }
            AlertSubject::Comments => {
                let text =
                    language.pick("Có bình luận chờ nhân viên", "Comments are waiting for staff");
                self.line("comments", text, "comments")
            }
            AlertSubject::Approved(_) | AlertSubject::Order { .. } | AlertSubject::Unreadable => {
                let text = language.pick(
                    "Một lần duyệt hoặc cảnh báo bị lỗi dữ liệu nên không gửi được",
                    "An approval or alert could not be read, and was not sent",
                );
                self.line("unreadable", text, "audit")
            }
        })
    }

    pub(super) fn fault_line(&self, fault: Fault, language: Language) -> Line {
        self.line(&format!("fault_{fault}"), fault_words(fault, language), "status")
    }

    /// The line of a test alert.
    pub(super) fn test_line(&self, language: Language) -> Line {
        let text = language.pick("Cảnh báo đã gửi được tới đây", "Alerts are arriving here");
        self.line("test", text, "status")
    }

    fn line(&self, kind: &str, text: &str, page: &str) -> Line {
        let (link, page) = (format!("{}{page}", self.console), page.to_owned());
        let topic = format!("{kind} {page}");
        Line { kind: kind.to_owned(), reminder: false, text: text.to_owned(), link, page, topic }
    }

    async fn flag_line(
        &self,
        no: ConversationNo,
        reason: FlagReason,
        reminder: bool,
        sink: Sink,
        language: Language,
    ) -> Line {
        let mut text = flag_words(reason, language).to_owned();
        if reminder {
            text += language.pick(" (vẫn đang chờ)", " (still waiting)");
        }
        if reason == FlagReason::Request {
            match self.requests_of(no, sink, language).await {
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
        sink: Sink,
        language: Language,
    ) -> Result<String, StoreError> {
        let mut text = String::new();
        let Some(conversation) = self.store.conversation(no).await? else { return Ok(text) };
        for request in conversation.requests() {
            let Waiting { request, status, .. } =
                Waiting::load(&conversation, request, &self.store, &self.orders, language).await?;
            text += &format!(". {}", ordering::describe(&request, language));
            // A status may be a spreadsheet's cell with a name in it, and a push shows on a locked screen.
            let status = status.filter(|_| !matches!(sink, Sink::Push(_)));
            if let (Request::Change(asked), Some(status)) = (request, status) {
                text += &format!(" ({}; {status})", proof_words(asked.proof, language));
            }
        }
        Ok(text)
    }
}
