//! Reading a spreadsheet, CSV or xlsx, into a grid of text cells, within limits on memory.
//!
//! What the cells mean is the caller's business. It passes a [`Schema`], by which the separator,
//! the sheet and the header row are found. What readers of orders and of products both need is here
//! too: codes, dates and amounts in cells, and the parts of a report.

pub mod cells;
mod column;
mod dates;
mod delimited;
mod file;
mod flaw;
mod grid;
mod limits;
mod money;
mod report;
mod schema;
mod value_error;
mod xlsx;

pub use self::{
    column::{Column, HeaderCause, NamedColumns, in_column},
    dates::Dates,
    delimited::decode,
    file::{contents, parse, read_in_turn},
    flaw::{FileCause, Flaw, UnreadCause, reason},
    grid::{Merge, Row, Table, UnreadCell},
    limits::MAX_COLUMNS,
    money::{money, typed_dong},
    report::{ColumnReport, Remarks, sample_places},
    schema::{ColumnKind, Header, Schema},
    value_error::ValueError,
};
