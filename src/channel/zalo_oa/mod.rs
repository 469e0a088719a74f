//! A Zalo Official Account (OA), through Zalo's OpenAPI.

mod connect;
mod oauth;
mod receive;
mod send;
mod token;

pub use connect::{Callback, ConnectError, Connector};
pub use receive::{Notice, SIGNATURE_HEADER, receive};
pub(super) use send::ZaloOa;

/// An anonymous visitor is reached by two ids, which this joins into one customer id.
const ANONYMOUS_JOINT: char = '.';
