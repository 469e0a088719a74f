//! What was understood of a table of products, for the owner to check.

use jiff::Timestamp;

use super::{Import, columns::Columns, fields::Field, flaw::Cause};
use crate::{
    catalogue::{Product, Variant},
    table::{ColumnReport, Remarks, Table, sample_places},
};

const MAX_UNPRICED_NAMES: usize = 10;
const MAX_SAMPLE_VARIANTS: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub columns: ColumnReport<Field>,
    /// How many rows are left out as hidden, drafts or no longer sold.
    pub inactive: usize,
    /// How many rows are left out as holding only a further picture, or a further unit of Haravan's.
    pub picture_only: usize,
    /// How many rows are read as a category's heading or a note.
    pub headings: usize,
    /// When a sale next starts or ends. The prices hold until then, and the table must be read again.
    pub prices_change_at: Option<Timestamp>,
    /// The last line, if it has no line break after it.
    pub open_line: Option<u64>,
    /// Rows that could not be read as products.
    pub skipped: Remarks<Cause>,
    /// Cells that were left out of their products.
    pub unread: Remarks<Cause>,
    /// Rows that repeat another's code or variant.
    pub duplicates: Remarks<Cause>,
}

/// A report with a few of its products, shown before a table is relied on.
pub struct Preview {
    pub report: Report,
    pub products: usize,
    pub variants: usize,
    pub sold_out: usize,
    /// How many variants have their price left to staff.
    pub unpriced: usize,
    /// The first few products that have such a variant.
    pub unpriced_names: Vec<String>,
    /// Spread over the table, each with its first few variants and the number of its others.
    pub samples: Vec<(Product, usize)>,
}

impl Report {
    pub(super) fn new(table: &Table, columns: &Columns) -> Self {
        Self {
            columns: ColumnReport::new(table, columns.header, |at| columns.field_at(at)),
            open_line: table.rows().next_back().filter(|_| table.open_ended).map(|row| row.line),
            ..Self::default()
        }
    }

    pub fn log(&self) {
        let [skipped, unread, duplicates] =
            [&self.skipped, &self.unread, &self.duplicates].map(|remarks| remarks.count);
        if skipped + unread + duplicates > 0 {
            tracing::warn!(
                "products: rows skipped: {skipped}, cells not read: {unread}, duplicates: {duplicates}; `shopbot products check` lists them"
            );
        }
    }
}

impl Preview {
    pub fn of(Import { products, report }: &Import) -> Self {
        let variants = products.iter().flat_map(|product| &product.variants);
        let is_unpriced = |variant: &Variant| variant.price.is_none();
        let is_sold_out = |it: &&Variant| it.stock.is_sold_out();
        let unpriced = products.iter().filter(|product| product.variants.iter().any(is_unpriced));
        let sample = |place: usize| {
            let mut product = products[place].clone();
            let others = product.variants.len().saturating_sub(MAX_SAMPLE_VARIANTS);
            product.variants.truncate(MAX_SAMPLE_VARIANTS);
            (product, others)
        };
        Self {
            report: report.clone(),
            products: products.len(),
            variants: variants.clone().count(),
            sold_out: variants.clone().filter(is_sold_out).count(),
            unpriced: variants.filter(|variant| is_unpriced(variant)).count(),
            unpriced_names: unpriced.take(MAX_UNPRICED_NAMES).map(|it| it.name.clone()).collect(),
            samples: sample_places(products.len()).map(sample).collect(),
        }
    }
}
