//! What the channels of Meta share.

pub mod errors;
