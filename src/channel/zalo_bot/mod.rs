//! Zalo's Bot Platform, which shares no token or format with an Official Account.

mod receive;
mod send;

pub use receive::{SECRET_HEADER, receive};
pub(super) use send::ZaloBot;
