//! Orders that the shop keeps in a table.
//!
//! A file is read in two steps: `delimited` or `xlsx` turns its bytes into a `Table` of cells, and `sheet` turns
//! any table into a `OrderSnapshot` of orders.

pub(super) mod cells;
mod columns;
mod dates;
mod delimited;
mod fields;
pub(super) mod file;
mod grid;
mod limits;
mod money;
mod order_rows;
mod payment;
mod report;
mod rows;
mod sheet;
mod snapshot;
mod status;
mod watched;
mod xlsx;
mod xlsx_parts;

pub(super) use self::{columns::Hints, snapshot::OrderSnapshot, watched::FileSource};
pub(super) use self::{dates::Dates, rows::from_rows};
pub use self::{
    fields::Field,
    grid::Flaw,
    report::{Preview, Remarks},
};
