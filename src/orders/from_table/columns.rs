//! Which column of a table holds what.

use std::sync::LazyLock;

use jiff::tz::TimeZone;
use strum::{EnumCount, VariantArray};

use super::{
    fields::Field,
    flaw::{Cause, Column, Flaw},
    payment,
};
use crate::{
    config::{Profile, Statuses},
    table::{
        Header, HeaderCause, MAX_COLUMNS, NamedColumns, Row, Schema, Table,
        cells::{self, header_key},
    },
};

/// What the shop file says about reading a table.
#[derive(Clone)]
pub struct Hints {
    pub zone: TimeZone,
    pub statuses: Statuses,
    named: NamedColumns,
}

pub struct Columns<'a> {
    pub header: Row<'a>,
    positions: [Vec<usize>; Field::COUNT],
    /// Whether `paid` is headed as a deposit. A tick there does not say that the order is paid.
    paid_is_deposit: bool,
}

/// An export in which a header means something else than it usually does.
#[derive(Clone, Copy, PartialEq)]
enum Export {
    /// `Name` is the order's number, and not the customer's name.
    Shopify,
    /// `Tình trạng giao hàng` is the fulfillment, and not the delivery.
    Haravan,
    Other,
}

impl Export {
    fn of(headers: &[String]) -> Self {
        let has = |header: &str| headers.iter().any(|name| name == header);
        if has("lineitemname") {
            Self::Shopify
        } else if has("trangthaihuy") && has("tinhtranggiaohang") {
            Self::Haravan
        } else {
            Self::Other
        }
    }
}

impl Hints {
    pub fn of(profile: &Profile) -> Self {
        let written = profile.orders.as_ref().map(|it| (it.columns.clone(), it.statuses.clone()));
        let (named, statuses) = written.unwrap_or_default();
        Self { zone: profile.time_zone.clone(), statuses, named: NamedColumns(named) }
    }

    /// The headers that may hold `field`, the likeliest first.
    fn candidates(&self, field: Field, export: Export) -> Vec<&'static str> {
        static KEYS: LazyLock<Vec<Vec<String>>> =
            LazyLock::new(|| Field::VARIANTS.iter().map(header_keys).collect());
        let is_ruled_out = match field {
            Field::OtherId => self.named.header_of(Field::OrderId).is_some(),
            Field::OtherPhone => self.named.header_of(Field::Phone).is_some(),
            Field::Fulfillment => self.named.header_of(Field::DeliveryStatus).is_some(),
            _ => false,
        };
        if is_ruled_out {
            return Vec::new();
        }
        let mut keys: Vec<_> = KEYS[field as usize].iter().map(String::as_str).collect();
        match (export, field) {
            (Export::Shopify, Field::OrderId) => keys.insert(1, "name"),
            (Export::Haravan, Field::DeliveryStatus) => {
                keys.splice(1.., ["trangthaivanchuyen", "trangthaigiaohang"]);
            }
            _ => {}
        }
        keys
    }
}

/// The field's own name, then its usual headers, as [`header_key`] gives them.
fn header_keys(field: &Field) -> Vec<String> {
    let usual = field.headers().map(|name| name.replace(' ', ""));
    [header_key(&field.to_string())].into_iter().chain(usual).collect()
}

impl Schema for Hints {
    fn count_known(&self, row: Row) -> usize {
        Columns::claim(row, self).0.positions.iter().flatten().count()
    }

    fn header(&self, top: &Table) -> Option<Header> {
        let columns = Columns::find(top, self).ok()?;
        Some(Header::new(columns.header, |at| columns.field_at(at).map(Field::kind)))
    }

    fn is_header(&self, row: Row) -> bool {
        Columns::claim(row, self).0.missing().is_empty()
    }
}

impl<'a> Columns<'a> {
    pub fn find(table: &'a Table, hints: &Hints) -> Result<Self, Flaw> {
        hints.named.check().map_err(|cause| Flaw::whole(Cause::Header(cause)))?;
        let header = hints.header_row(table).ok_or(Flaw::whole(Cause::Empty))?;
        let (columns, doubt) = Self::claim(header, hints);
        if let Some(cause) = doubt {
            return Err(Flaw::at(header.line, Cause::Header(cause)));
        }
        let missing = columns.missing();
        if !missing.is_empty() {
            return Err(Flaw::at(header.line, Cause::MissingColumns(missing)));
        }
        Ok(columns)
    }

    fn missing(&self) -> Vec<Field> {
        let needed: [&[Field]; 3] = [
            &[Field::OrderId],
            &[Field::Phone],
            &[Field::Status, Field::DeliveryStatus, Field::Fulfillment],
        ];
        let missing = needed.iter().filter(|any| !any.iter().any(|&field| self.has(field)));
        missing.map(|any| any[0]).collect()
    }

    pub fn has(&self, field: Field) -> bool {
        !self.positions[field as usize].is_empty()
    }

    /// The field's cells in `row` that say something.
    pub fn all<'r>(&self, row: Row<'r>, field: Field) -> impl Iterator<Item = &'r str> {
        let cells = self.positions[field as usize].iter().map(move |&index| row.cell(index));
        let is_deposit = field == Field::Paid && self.paid_is_deposit;
        cells.filter(move |cell| {
            !(cells::is_nothing(cell) || is_deposit && payment::tick(cell).is_some())
        })
    }

    pub fn filled<'r>(&self, row: Row<'r>, field: Field) -> Option<&'r str> {
        self.all(row, field).next()
    }

    /// The cell with the order's number.
    pub fn number_in<'r>(&self, row: Row<'r>) -> Option<&'r str> {
        self.filled(row, Field::OrderId).or_else(|| self.filled(row, Field::OtherId))
    }

    /// The field's column, to name in a flaw.
    pub fn column(&self, field: Field) -> Column {
        // A flaw in any of the phone columns is reported under `Phone`.
        let is_one_column = field != Field::Phone || !self.has(Field::OtherPhone);
        let position = self.positions[field as usize].first().filter(|_| is_one_column);
        Column::new(field, position.map(|&at| self.header.cell(at)))
    }

    pub fn field_at(&self, index: usize) -> Option<Field> {
        let is_there = |field: &Field| self.positions[*field as usize].contains(&index);
        Field::VARIANTS.iter().copied().find(is_there)
    }

    /// Gives each field its column, those that the shop file names first, and says what is in doubt.
    fn claim(header: Row<'a>, hints: &Hints) -> (Self, Option<HeaderCause<Field>>) {
        let mut free: Vec<_> = header.cells().take(MAX_COLUMNS).map(header_key).collect();
        let export = Export::of(&free);
        let mut columns = Self { header, positions: Default::default(), paid_is_deposit: false };
        let mut doubt = None;
        let mut fields = Field::VARIANTS.to_vec();
        fields.sort_by_key(|&field| hints.named.header_of(field).is_none());
        for field in fields {
            let named = hints.named.header_of(field);
            if named == Some("") || field == Field::LineTotal && columns.has(Field::Total) {
                continue;
            }
            let named_key = named.map(header_key);
            let candidates = named_key
                .as_deref()
                .map_or_else(|| hints.candidates(field, export), |key| vec![key]);
            for name in candidates {
                let Some(index) = free.iter().position(|free| *free == name) else { continue };
                let is_repeated = free[index + 1..].iter().any(|free| free == name);
                if is_repeated && named.is_none() && field.is_dropped_if_repeated() {
                    break;
                }
                free[index].clear();
                if is_repeated && field != Field::Customer {
                    let column = Column::new(field, Some(header.cell(index)));
                    doubt.get_or_insert(HeaderCause::RepeatedColumn(column));
                }
                columns.positions[field as usize].push(index);
                columns.paid_is_deposit |=
                    field == Field::Paid && (name.contains("coc") || name.contains("deposit"));
                if field != Field::OtherPhone {
                    break;
                }
            }
            if let Some(name) = named.filter(|_| !columns.has(field)) {
                doubt = Some(HeaderCause::MissingNamedColumn { header: name.to_owned(), field });
            }
        }
        (columns, doubt)
    }
}
