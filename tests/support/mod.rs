//! Runs the real `shopbot` binary against a Redis of its own and fakes of everything else, all on loopback.
//!
//! ```ignore
//! let world = World::running();
//! let reply = world.messenger("7001").ask("order 1041, phone 0901000001");
//! assert!(reply.contains("being made"));
//! ```
//!
//! Nothing here sleeps for a set time. To show that something does not happen, wait for something that
//! comes after it: an audit line, or the answer to a later message. To stop time, hold a fake at a [`Gate`].
//! To let minutes or months pass, see [`World::movable_clock`].

// Each binary that includes this module uses a different part of it.
#![allow(dead_code, unused_imports)]

pub mod alerts;
pub mod bank;
pub mod clock;
mod console;
mod customer;
mod gate;
pub mod google;
mod http;
pub mod kiotviet;
pub mod model;
pub mod order_source;
pub mod platforms;
mod process;
pub mod push;
mod redis;
pub mod shop;
pub mod status;
pub mod telegram;
pub mod transcription;
mod wait;
mod world;

pub use console::{Browser, PASSWORD, between};
pub use customer::{Customer, Marker};
pub use gate::{Doorway, Gate};
pub use http::{Request, Response, Server, get, post};
pub use model::{Reply, Turn};
pub use nix::sys::signal::Signal;
pub use platforms::{Channel, Mishap, Sent};
pub use process::{Output, Process};
pub use wait::{until, wait_for, within};
pub use world::World;

/// Every key and token of the fakes holds this, so that one search finds a leak of any of them.
pub const SECRET: &str = "hushhush";

/// `object` with these top-level fields replaced.
pub fn with(mut object: serde_json::Value, changes: serde_json::Value) -> serde_json::Value {
    object.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    object
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is missing from:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} should not be in:\n{text}");
}
