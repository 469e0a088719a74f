//! shopbot answers a small shop's customers on Messenger and Zalo. `docs/architecture.md` is the map.

pub mod access;
pub mod agent;
pub mod app;
pub mod channel;
pub mod cli;
pub mod config;
pub mod console;
pub mod crypto;
pub mod demo;
pub mod domain;
pub mod eval;
pub mod handover;
pub mod http;
pub mod logging;
pub mod metrics;
pub mod model;
pub mod orders;
pub mod report;
pub mod requests;
pub mod store;
pub mod tools;
pub mod webhook;
pub mod worker;
