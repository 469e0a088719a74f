//! The bot as customers, platforms and the shop's owner meet it.

#[path = "../support/mod.rs"]
mod support;

mod access;
mod alerts;
mod approvals;
mod audit;
mod channels;
mod chaos;
mod chat;
mod console_access;
mod console_actions;
mod console_audit;
mod console_inbox;
mod console_review;
mod console_status;
mod crashes;
mod demo;
mod eval;
mod fakes;
mod history;
mod init;
mod limits;
mod look_ahead;
mod messenger;
mod model_errors;
mod operations;
mod order_book;
mod order_crashes;
mod order_sources;
mod ordering;
mod orders_exports;
mod orders_file;
mod orders_upload;
mod outages;
mod panic_guard;
mod private_redis;
mod scenarios;
mod sending;
mod staff;
mod start_up;
mod time_passing;
mod tool_loop;
mod typing;
mod zalo;
