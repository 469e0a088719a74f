//! The bot as customers, platforms and the shop's owner meet it.

#[path = "../support/mod.rs"]
mod support;

mod access;
mod audit;
mod channels;
mod chat;
mod demo;
mod fakes;
mod history;
mod init;
mod look_ahead;
mod messenger;
mod model_errors;
mod operations;
mod orders_file;
mod scenarios;
mod sending;
mod staff;
mod start_up;
mod tool_loop;
mod typing;
mod zalo;
