//! shopbot answers a small shop's customers on Messenger and Zalo. `docs/architecture.md` is the map.

pub mod access;
pub mod agent;
pub mod alerts;
pub mod app;
pub mod channel;
pub mod cli;
pub mod config;
pub mod console;
pub mod crypto;
pub mod demo;
pub mod domain;
pub mod eval;
pub mod http;
pub mod logging;
pub mod metrics;
pub mod model;
pub mod ordering;
pub mod orders;
pub mod report;
pub mod shop;
pub mod store;
pub mod table;
pub mod tools;
pub mod web;
pub mod worker;
