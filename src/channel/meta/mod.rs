//! What Meta's platforms share: the webhook's signature and handshake, and the Graph API.

mod errors;
mod graph;
mod webhook;

pub use graph::{Graph, Names};
pub use webhook::{SIGNATURE_HEADER, handshake, is_signed};

pub const MEDIA_DOMAINS: &[&str] = &["fbcdn.net", "fbsbx.com", "cdninstagram.com"];
