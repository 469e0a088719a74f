//! shopbot answers a small shop's customers on Messenger and Zalo. `docs/architecture.md` is the map.

pub mod channel;
pub mod config;
pub mod domain;
pub mod http;
pub mod orders;
pub mod store;
