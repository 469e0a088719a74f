//! Reading products from outside the shop file: a file, an upload, a Google Sheet or KiotViet.

pub mod from_table;
pub mod upload;
