//! Which column of a table holds what.

use strum::{EnumCount, VariantArray};

use super::grid::{Flaw, Row, Table};
use crate::domain::text::fold_words;

/// How many rows from the top the header may be, below a title or notes.
pub const HEADER_WITHIN: usize = 30;

#[derive(Clone, Copy, PartialEq, strum::Display, EnumCount, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Field {
    OrderId,
    Phone,
    Items,
    Status,
    PlacedAt,
    Total,
    ChatId,
    Courier,
    Eta,
}

pub struct Columns<'a> {
    pub header: Row<'a>,
    positions: [Option<usize>; Field::COUNT],
}

impl Field {
    fn is_required(self) -> bool {
        matches!(self, Self::OrderId | Self::Phone | Self::Items | Self::Status | Self::PlacedAt)
    }

    /// Case, spaces and punctuation do not count: `Order ID` is `order_id`.
    fn named(header: &str) -> Option<Self> {
        let letters = |name: &str| fold_words(name).replace(' ', "");
        let header = letters(header);
        Self::VARIANTS.iter().copied().find(|field| letters(&field.to_string()) == header)
    }
}

impl<'a> Columns<'a> {
    pub fn find(table: &'a Table) -> Result<Self, Flaw> {
        let top = table.rows().take(HEADER_WITHIN);
        let header = top
            .min_by_key(|&row| std::cmp::Reverse(count_known(row)))
            .ok_or_else(|| Flaw::whole(format!("the file is empty; {}", expected_header())))?;
        let mut positions = [None; Field::COUNT];
        for (index, name) in header.cells().enumerate() {
            if let Some(field) = Field::named(name)
                && positions[field as usize].replace(index).is_some()
            {
                return Err(Flaw::at(header.line, format!("two columns are named {field}")));
            }
        }
        let missing = names(|field| field.is_required() && positions[field as usize].is_none());
        if !missing.is_empty() {
            let cause = format!("no column is named {missing}; {}", expected_header());
            return Err(Flaw::at(header.line, cause));
        }
        Ok(Self { header, positions })
    }

    /// Empty where the table has no such column.
    pub fn cell<'r>(&self, row: Row<'r>, field: Field) -> &'r str {
        self.positions[field as usize].map_or("", |index| row.cell(index))
    }

    pub fn field_at(&self, index: usize) -> Option<Field> {
        Field::VARIANTS.iter().copied().find(|&field| self.positions[field as usize] == Some(index))
    }
}

pub fn count_known(row: Row) -> usize {
    // No spreadsheet's header is wider, and a file that is one endless row stays quick to refuse.
    row.cells().take(1000).filter_map(Field::named).count()
}

fn expected_header() -> String {
    format!("the header row needs {}", names(Field::is_required))
}

fn names(chosen: impl Fn(Field) -> bool) -> String {
    let fields = Field::VARIANTS.iter().filter(|&&field| chosen(field));
    fields.map(Field::to_string).collect::<Vec<_>>().join(", ")
}
