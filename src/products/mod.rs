//! Reading products from outside the shop file: a file, an upload, a Google Sheet or KiotViet.

mod feed;
pub mod from_table;
mod kiotviet;
mod schedule;
mod source;
pub mod upload;

pub use self::{
    feed::{Feed, Reading},
    source::{Imported, Source},
};
