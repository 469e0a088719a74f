//! Orders that the shop keeps in a table.
//!
//! A file is read in two steps: `delimited` turns its bytes into a `Table` of cells, and `sheet` turns
//! any table into a `Book` of orders.

mod book;
pub(super) mod cells;
mod columns;
mod dates;
mod delimited;
mod file;
mod grid;
mod sheet;
mod watched;

pub(super) use self::{book::Book, watched::FileSource};
