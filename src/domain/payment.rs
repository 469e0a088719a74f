//! Money for an order. Only a bank's signed webhook or staff record it, never a screenshot or the model.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{BookedOrder, Dong, Language, OrderNumber};

/// How the customer has said that they will pay.
#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PayBy {
    Cash,
    Transfer,
}

/// Follows from an order's total and the money received, less refunds. It is never stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PaymentStatus {
    Unpaid,
    PartPaid,
    Paid,
    /// More was paid than is due, as for a cancelled order.
    RefundDue,
    /// All that was paid has been given back.
    Refunded,
}

/// What an order had left to pay when its customer was asked for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AmountDue {
    pub order: OrderNumber,
    /// As text, since Lua would round a long number.
    amount: String,
}

impl AmountDue {
    pub fn of(order: &BookedOrder) -> Self {
        Self { order: order.number.clone(), amount: order.left_to_pay().0.to_string() }
    }
}

/// Money that a bank says has come into an account.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Transfer {
    pub id: TransferId,
    pub amount: Dong,
    /// It may name the payer, so it is dropped once the transfer has an order or is put aside.
    pub memo: String,
    /// The account that it came into, and the virtual account if there is one.
    pub accounts: Vec<String>,
    /// The bank's own code for it. It is not unique.
    pub reference: String,
    pub received_at: Timestamp,
    pub status: TransferStatus,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TransferStatus {
    /// It has never had an order.
    Unmatched,
    /// It is in an order's ledger.
    Matched,
    /// Staff took it off this order.
    Detached(OrderNumber),
    /// Staff say that it is no order's, or that they have recorded it by hand.
    PutAside,
}

impl TransferStatus {
    /// Whether it waits for staff on the Payments page.
    pub fn is_listed(&self) -> bool {
        matches!(self, Self::Unmatched | Self::Detached(_))
    }
}

/// The service that reported a transfer and its id there, as `sepay:92704`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TransferId(pub String);

impl TransferId {
    pub fn service(&self) -> &str {
        self.0.split(':').next().unwrap_or_default()
    }
}

impl PayBy {
    pub fn words(self, language: Language) -> &'static str {
        match self {
            Self::Cash => language.pick("tiền mặt", "cash"),
            Self::Transfer => language.pick("chuyển khoản", "bank transfer"),
        }
    }
}

impl PaymentStatus {
    /// The English is what the model, the export and the events have.
    pub fn words(self, language: Language) -> &'static str {
        let (vi, en) = match self {
            Self::Unpaid => ("chưa thanh toán", "unpaid"),
            Self::PartPaid => ("đã trả một phần", "part paid"),
            Self::Paid => ("đã thanh toán", "paid"),
            Self::RefundDue => ("cần hoàn tiền", "refund due"),
            Self::Refunded => ("đã hoàn tiền", "refunded"),
        };
        language.pick(vi, en)
    }
}
