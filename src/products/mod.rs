//! Reading products from outside the shop file: a file, an upload, a Google Sheet or KiotViet.

pub mod from_table;
pub mod upload;
mod feed;
mod kiotviet;
mod schedule;
mod source;

pub use self::{
    feed::{Feed, Reading},
    source::{Imported, Source},
};
