//! The chat platforms, a folder each. Their settings, wire formats, signatures and error codes stay
//! in here. `adapter` has what a folder implements, and `registry` lists the folders.

mod adapter;
mod error;
mod exchange;
mod incoming;
pub mod instagram;
mod markdown;
pub mod messenger;
mod meta;
mod pictures;
mod registry;
mod rules;
mod setup;
mod split;
mod window;
mod wire;
pub mod zalo_bot;
pub mod zalo_oa;

use adapter::Platform;
pub use adapter::{Adapter, Call, Finding, Sent};
pub use error::{Failure, SendError};
pub use incoming::{Notice, PolicyNotice, Rejection};
pub use markdown::plain_text;
pub use meta::{CommentApi, CommentError, Comments, comment_events};
pub use pictures::{picture_problem, within_limits};
pub use registry::{ChannelSettings, Channels, host, rules, setup};
pub use rules::{Echo, Rules};
pub use setup::{ManualStep, Setup, SetupAttempt};
pub use split::{split_for, split_within};
pub use window::{Window, is_in_window, sends_templates, within_window};

/// A webhook's body over this size is rare. It is read off the main thread, and only if it is signed.
pub const LARGE_BODY_BYTES: usize = 64 << 10;

/// Both of Zalo's products serve files from these.
const ZALO_MEDIA_DOMAINS: &[&str] =
    &["zdn.vn", "zadn.vn", "zalo.me", "dlfl.vn", "flchat.vn", "dlmd.me"];
