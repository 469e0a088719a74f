//! Photos that people upload.

mod shrink;

pub use self::shrink::{MAX_UPLOAD_MIB, PhotoError, shrink};
