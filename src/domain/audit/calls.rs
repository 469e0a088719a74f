//! The audit log's records of calls to the model and to tools.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::domain::{Language, Reason, Usd, stored};

/// The lookups that most answers make. Calls of other tools are rare, and get an index of their own.
pub const ROUTINE_TOOLS: [&str; 3] = [GET_ORDER, FIND_ORDER_BY_PHONE, SEARCH_SHOP];
pub const SEARCH_SHOP: &str = "search_shop";
pub const GET_ORDER: &str = "get_order";
pub const FIND_ORDER_BY_PHONE: &str = "find_order_by_phone";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelCall {
    pub model: String,
    /// It went to `FALLBACK_MODEL`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_fallback: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stop_reason: Option<String>,
    #[serde(default, with = "stored::optional", skip_serializing_if = "Option::is_none")]
    pub error: Option<Reason>,
    pub tokens: Tokens,
    pub cost_usd: Usd,
    pub ms: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request_id: Option<String>,
}

impl ModelCall {
    /// The model's name, which says so if it is the fallback.
    pub fn model_words(&self, language: Language) -> String {
        let mark =
            if self.is_fallback { language.pick(" (dự phòng)", " (fallback)") } else { "" };
        format!("{}{mark}", self.model)
    }

    pub fn asked_for_tools(&self) -> bool {
        self.stop_reason.as_deref() == Some("tool_use")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
    #[serde(skip_serializing_if = "is_zero")]
    pub cache_write: u64,
    #[serde(skip_serializing_if = "is_zero")]
    pub cache_read: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub tool: String,
    pub input: Value,
    /// Exactly what the model was shown.
    pub result: String,
    pub is_error: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<ProofKind>,
    /// Made by code before the first model call, not asked for by the model.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub look_ahead: bool,
}

/// What allowed a customer to see an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ProofKind {
    ChatId,
    StaffLink,
    NumberAndPhone,
    PhoneOnly,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}
