//! The bot as customers, platforms and the shop's owner meet it.

#[path = "../support/mod.rs"]
mod support;

mod fakes;
