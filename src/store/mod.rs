//! Redis: the only place that knows keys and scripts.

mod zalo_token;

use redis::aio::ConnectionManager;

pub use zalo_token::{RefreshLock, ZaloTokens};

#[derive(Clone)]
pub struct Store {
    redis: ConnectionManager,
    /// `{prefix}:`, the hash tag that every key of this shop starts with.
    prefix: std::sync::Arc<str>,
}

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("Redis: {0}")]
    Redis(#[from] redis::RedisError),
    #[error("Redis holds data that this build cannot read")]
    Unreadable,
}

// A parser's message may quote the data, which must stay out of the log.
impl From<serde_json::Error> for StoreError {
    fn from(_: serde_json::Error) -> Self {
        Self::Unreadable
    }
}

impl Store {
    fn key(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }
}
