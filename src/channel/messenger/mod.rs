//! Facebook Messenger, through a Page and Meta's Graph API.

mod examine;
mod policy;
mod receive;
mod send;

pub use policy::{PolicyNotice, policy_notices};
pub use receive::{Handshake, SIGNATURE_HEADER, receive};
pub(super) use send::Messenger;
