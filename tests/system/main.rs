//! The bot among the real programs that it is deployed with. `make test-system` installs them.

#[path = "../support/mod.rs"]
mod support;

mod behind_proxy;
mod browser;
mod console;
mod console_chat;
mod console_comments;
mod console_lists;
mod console_notifications;
mod console_orders;
mod console_taps;
mod databases;
mod demo;
mod first_run;
mod installer;
mod packaging;
mod proxy;
mod sdk_types;
mod sentinel;
mod servers;
mod shared_redis;
mod store_health;
