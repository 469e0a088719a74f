//! Reading products from outside the shop file: a file, an upload, a Google Sheet or KiotViet.

mod kiotviet;
mod schedule;
mod source;

pub use self::source::{Imported, Source};
