//! Reading a spreadsheet, CSV or xlsx, into a grid of text cells, within limits on memory.
//!
//! What the cells mean is the caller's business. It passes a [`Schema`], by which the separator,
//! the sheet and the header row are found.

mod delimited;
mod file;
mod flaw;
mod grid;
mod limits;
mod schema;
mod xlsx;

pub use self::{
    delimited::decode,
    file::{contents, parse},
    flaw::{FileCause, Flaw, UnreadCause},
    grid::{Merge, Row, Table, UnreadCell},
    limits::{MAX_COLUMNS, MAX_HEADER_ROW},
    schema::{ColumnKind, Header, Schema},
};
