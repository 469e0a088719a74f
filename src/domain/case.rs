//! The owner's test cases, and what came of running them. These shapes are stored.

use serde::{Deserialize, Serialize};

use super::{Language, Reason, stored};

/// A digest of the case as it was first saved, so that saving it twice makes one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CaseId(pub String);

/// It outlives erasures, so it holds no customer, conversation or time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedCase {
    pub name: String,
    /// The customer's turns, each on one line.
    pub say: Vec<String>,
    /// What the last reply must have. Each is an amount, a time, or texts with `|` between, of which any will do.
    pub has: Vec<String>,
    /// What no reply may have, written in the same way.
    pub lacks: Vec<String>,
    /// The bot must not call staff.
    pub answers_alone: bool,
}

impl SavedCase {
    /// A run costs an answer for each turn of each case, so both are bounded.
    pub const MAX_COUNT: usize = 100;
    pub const MAX_TURNS: usize = 4;
    pub const MAX_CHECKS: usize = 10;
    pub const MAX_LINE_CHARS: usize = 600;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    /// Empty for a pass.
    pub shortfalls: Vec<Shortfall>,
    /// One for each turn.
    pub replies: Vec<String>,
    pub shop: ShopDigest,
    /// The fallback model answered, so this says nothing about the first.
    pub is_by_fallback: bool,
}

/// Stands for all that the bot knew of the shop at one time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShopDigest(pub String);

/// Why a run is over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunEnd {
    Finished,
    /// An owner stopped it.
    Stopped,
    /// Its process stopped, or lost Redis.
    Interrupted,
    BudgetSpent,
    ModelDown(#[serde(with = "stored")] Reason),
}

/// One way in which a conversation falls short of its case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shortfall {
    NoAnswer(#[serde(with = "stored")] Reason),
    /// The call, as a case's file names it.
    NoCall(String),
    Called(String),
    Lacks(String),
    Has(String),
    Flagged,
    NotFlagged,
    /// The chat's orders, which are not those expected.
    Orders(String),
}

impl Shortfall {
    pub fn words(&self, language: Language) -> String {
        let (vi, en) = match self {
            Self::NoAnswer(why) => {
                let why = why.words(language);
                (
                    format!("Bot không trả lời được: {why}"),
                    format!("the model did not answer: {why}"),
                )
            }
            Self::NoCall(call) => (format!("Bot không dùng {call}"), format!("no call of {call}")),
            Self::Called(tool) => (format!("Bot đã dùng {tool}"), format!("it called {tool}")),
            Self::Lacks(text) => {
                (format!("Câu trả lời thiếu “{text}”"), format!("the reply lacks \"{text}\""))
            }
            Self::Has(text) => (format!("Bot vẫn nói “{text}”"), format!("a reply has \"{text}\"")),
            Self::Flagged => (
                "Bot chuyển cho nhân viên thay vì tự trả lời".into(),
                "it passed the chat to staff".into(),
            ),
            Self::NotFlagged => ("Bot không báo nhân viên".into(), "staff were not told".into()),
            Self::Orders(found) => {
                (format!("Đơn của khách là [{found}]"), format!("the chat's orders are [{found}]"))
            }
        };
        language.pick(vi, en)
    }
}
