//! What Messenger and Instagram share: the Page's settings and token, the webhook and the Graph API.

mod attachment;
mod errors;
mod graph;
mod message;
mod receive;
mod send;
pub mod settings;
mod token;
mod webhook;

pub use graph::Graph;
pub use receive::{Account, Batch, receive};
pub use settings::MessengerSettings;
pub use token::{TokenFacts, unfit_token};
pub use webhook::{SIGNATURE_HEADER, handshake};

pub const MEDIA_DOMAINS: &[&str] = &["fbcdn.net", "fbsbx.com", "cdninstagram.com"];
