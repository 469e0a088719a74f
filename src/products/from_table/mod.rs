//! Making products of a [`Table`], from a file, an upload or a Google Sheet.
//!
//! `columns` finds which column holds what, `rows` which rows describe something for sale, and
//! `grouping` which of those make up one product. `product_rows` reads each product, and `ids`
//! makes sure that no id is used twice.

mod columns;
mod details;
mod fields;
mod flaw;
mod grouping;
mod headers;
mod headings;
mod ids;
mod price;
mod product_rows;
mod report;
mod rows;
mod sheet;
mod stock;
mod variant_names;

use std::path::Path;

use jiff::Timestamp;

use self::{product_rows::ProductRows, sheet::Sheet};
use crate::{
    catalogue::Product,
    config::FileError,
    table::{self, FileCause, Table},
};

pub use self::{
    columns::Hints,
    fields::Field,
    flaw::{Cause, CellError, Column, Flaw},
    report::{Preview, Report},
};

/// Bounds the memory, since one row can list many sizes and colours.
const MAX_VARIANTS: usize = 200_000;

#[derive(Debug)]
pub struct Import {
    /// At least one, in the table's order.
    pub products: Vec<Product>,
    pub report: Report,
}

/// Reads a CSV, TSV or xlsx file.
pub fn parse(bytes: impl AsRef<[u8]>, hints: &Hints) -> Result<Import, Flaw> {
    let table = table::parse(bytes.as_ref(), hints)?;
    drop(bytes);
    from_table(&table, hints)
}

/// Reads rows that come as text already, as a Google Sheet's do.
pub fn from_rows(rows: &[Vec<String>], hints: &Hints) -> Result<Import, Flaw> {
    from_table(&Table::from_rows(rows)?, hints)
}

/// Reads a file on disk, and says when it was saved.
///
/// `previous` is the report on what the file last held. A file that ended with a line break then and
/// does not now is refused as half written, since a price of 350000 may have been cut to 35000.
pub fn read(
    path: &Path,
    hints: &Hints,
    previous: Option<&Report>,
) -> Result<(Import, Timestamp), FileError> {
    let (bytes, saved_at) =
        table::contents(path, "products").map_err(|error| FileError::new(path, None, error))?;
    let ended_whole = previous.is_some_and(|report| report.open_line.is_none());
    let import = parse(bytes, hints).and_then(|import| match import.report.open_line {
        Some(line) if ended_whole => Err(table::Flaw::at(line, FileCause::CutOff).into()),
        _ => Ok((import, saved_at)),
    });
    import.map_err(|flaw| FileError {
        path: path.to_owned(),
        line: flaw.line,
        cause: flaw.cause.reason(),
    })
}

fn from_table(table: &Table, hints: &Hints) -> Result<Import, Flaw> {
    let sheet = Sheet::new(table, hints)?;
    let mut report = Report::new(table, &sheet.columns);
    let entries = rows::entries(&sheet, hints, &mut report)?;
    let groups = grouping::groups(&sheet, entries, &mut report);

    let (mut drafts, mut variants) = (Vec::with_capacity(groups.len()), 0);
    for group in groups {
        let draft = ProductRows::new(&sheet, &group, &mut report).read(MAX_VARIANTS - variants)?;
        variants += draft.product.variants.len();
        drafts.push(draft);
    }
    if drafts.is_empty() {
        let first_skipped = report.skipped.first.into_iter().next().map(Box::new);
        return Err(Flaw::whole(Cause::NoProducts { inactive: report.inactive, first_skipped }));
    }
    Ok(Import { products: ids::with_unique_ids(drafts), report })
}
