//! What Messenger and Instagram share: the Page's settings and token, the webhook and the Graph API.

mod attachment;
mod comments;
mod errors;
mod graph;
mod message;
mod receive;
mod send;
pub mod settings;
mod token;
mod webhook;

use jiff::SignedDuration;

pub use comments::{CommentApi, CommentError, Comments, comment_events};
pub use graph::Graph;
pub use receive::{Account, Batch, receive};
pub use settings::MessengerSettings;
pub use token::{TokenFacts, unfit_token};
pub use webhook::{SIGNATURE_HEADER, handshake};

pub const HUMAN_AGENT_WINDOW: SignedDuration = SignedDuration::from_hours(7 * 24);
pub const MEDIA_DOMAINS: &[&str] = &["fbcdn.net", "fbsbx.com", "cdninstagram.com"];
