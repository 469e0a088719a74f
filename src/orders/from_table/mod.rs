//! Making orders of a [`Table`](crate::table::Table), from a file, an upload or a Google Sheet.
//!
//! `columns` finds which column holds what, `grouping` which rows make up which order, and
//! `order_rows` reads each order. The result is an [`OrderSnapshot`], with a report for the owner.

mod cell_error;
pub(super) mod cells;
mod columns;
mod fields;
pub(super) mod file;
mod flaw;
mod grouping;
mod merged_cells;
mod order_rows;
mod payment;
mod preview;
mod report;
mod rows;
mod sheet;
mod snapshot;
mod status;
mod watched;

pub use self::{
    cell_error::CellError,
    fields::Field,
    flaw::{Cause, Column, Flaw},
    preview::Preview,
};
pub(super) use self::{
    columns::Hints, rows::from_rows, snapshot::OrderSnapshot, status::StatusCells,
    watched::FileSource,
};
