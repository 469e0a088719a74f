//! Which column of a table holds what.

use std::collections::HashSet;

use indexmap::IndexMap;
use jiff::{Timestamp, tz::TimeZone};
use strum::{EnumCount, VariantArray};

use super::{
    fields::Field,
    flaw::{Cause, Column, Flaw},
    headers::{self, Export, Meaning},
};
use crate::{
    config::Profile,
    table::{
        Header, HeaderCause, MAX_COLUMNS, NamedColumns, Row, Schema, Table, cells::header_key,
    },
};

/// What the shop file says about reading a table.
#[derive(Clone)]
pub struct Hints {
    /// The clock that a sale's dates are on. Vietnam's, unless it is set.
    pub zone: TimeZone,
    /// When the prices are to hold. `None` is the moment of reading.
    pub time: Option<Timestamp>,
    named: NamedColumns,
}

pub struct Columns<'a> {
    pub header: Row<'a>,
    pub export: Export,
    /// For each field, its columns: the likeliest first, and otherwise from the left.
    positions: [Vec<usize>; Field::COUNT],
}

impl Hints {
    /// `columns` is `[products.columns]`.
    pub fn new(columns: &IndexMap<String, String>) -> Self {
        Self {
            zone: Profile::unnamed().time_zone,
            time: None,
            named: NamedColumns(columns.clone()),
        }
    }

    /// With the shop's columns and its clock.
    pub fn of(profile: &Profile) -> Self {
        let named = profile.products.as_ref().map(|products| products.columns.clone());
        Self {
            zone: profile.time_zone.clone(),
            time: None,
            named: NamedColumns(named.unwrap_or_default()),
        }
    }

    /// Fails if the shop file names an unknown field, or a column that must never be read.
    fn check(&self) -> Result<(), Cause> {
        self.named.check().map_err(Cause::Header)?;
        let is_barred = |&(field, header): &(Field, &str)| {
            headers::is_cost(header) || field.is_a_price() && headers::is_former_price(header)
        };
        match self.named.headers().find(is_barred) {
            Some((field, header)) => Err(Cause::BarredColumn(Column::new(field, Some(header)))),
            None => Ok(()),
        }
    }
}

impl Default for Hints {
    fn default() -> Self {
        Self::new(&IndexMap::new())
    }
}

impl Schema for Hints {
    fn count_known(&self, row: Row) -> usize {
        Columns::claim(row, self).positions.iter().flatten().count()
    }

    fn header(&self, top: &Table) -> Option<Header> {
        let columns = Columns::find(top, self).ok()?;
        Some(Header::new(columns.header, |at| columns.field_at(at).map(Field::kind)))
    }

    fn is_header(&self, row: Row) -> bool {
        Columns::claim(row, self).missing(self).is_none()
    }
}

impl<'a> Columns<'a> {
    pub fn find(table: &'a Table, hints: &Hints) -> Result<Self, Flaw> {
        hints.check().map_err(Flaw::whole)?;
        let header = hints.header_row(table).ok_or(Flaw::whole(Cause::Empty))?;
        let columns = Self::claim(header, hints);
        let doubt = columns.doubt(hints).map(Cause::Header);
        match doubt.or_else(|| columns.missing(hints).map(Cause::MissingColumn)) {
            Some(cause) => Err(Flaw::at(header.line, cause)),
            None => Ok(columns),
        }
    }

    pub fn of(&self, field: Field) -> &[usize] {
        &self.positions[field as usize]
    }

    pub fn has(&self, field: Field) -> bool {
        !self.of(field).is_empty()
    }

    pub fn field_at(&self, index: usize) -> Option<Field> {
        Field::VARIANTS.iter().copied().find(|&field| self.of(field).contains(&index))
    }

    /// Whether the owner may have typed the table, so that a row can lean on the one above it.
    pub fn may_be_typed(&self) -> bool {
        self.export == Export::Other && !self.has(Field::Handle)
    }

    fn claim(header: Row<'a>, hints: &Hints) -> Self {
        let keys: Vec<_> = header.cells().take(MAX_COLUMNS).map(header_key).collect();
        let export = Export::of(&keys);
        let named: Vec<_> =
            hints.named.headers::<Field>().map(|(field, name)| (field, header_key(name))).collect();
        let meaning = |(at, key): (usize, &String)| {
            if let Some((field, _)) = named.iter().find(|(_, name)| name == key) {
                return Some(((*field, 0), at));
            }
            let name = header.cell(at);
            let size_price = || headers::names_a_size(name).then_some((Field::SizePrice, 0));
            let meaning = export.meaning(key).or_else(size_price)?;
            (hints.named.header_of(meaning.0).is_none() && !headers::is_cost(name))
                .then_some((meaning, at))
        };
        let mut meanings: Vec<(Meaning, _)> = keys.iter().enumerate().filter_map(meaning).collect();
        meanings.sort_by_key(|&((field, rank), at)| (field as usize, rank, at));

        let mut columns = Self { header, export, positions: Default::default() };
        for fitting in meanings.chunk_by(|a, b| a.0.0 == b.0.0) {
            let (field, best) = fitting[0].0;
            let taken = fitting.iter().filter(|it| it.0.1 == best || field.takes_every_column());
            columns.positions[field as usize] = taken.map(|(_, at)| *at).collect();
        }
        // Beside a price, a column that is headed only `M` or `Size M` holds that size's stock.
        if columns.has(Field::Price) && hints.named.header_of(Field::SizePrice).is_none() {
            let says_price = |&at: &usize| keys[at].contains("gia") || keys[at].contains("price");
            columns.positions[Field::SizePrice as usize].retain(says_price);
        }
        columns
    }

    fn missing(&self, hints: &Hints) -> Option<Field> {
        let has_prices = self.has(Field::Price) || self.has(Field::SizePrice);
        let needs_prices = hints.named.header_of(Field::Price) != Some("");
        if !self.has(Field::Name) {
            return Some(Field::Name);
        }
        (needs_prices && !has_prices).then_some(Field::Price)
    }

    fn doubt(&self, hints: &Hints) -> Option<HeaderCause<Field>> {
        if let Some((field, header)) =
            hints.named.headers::<Field>().find(|(field, _)| !self.has(*field))
        {
            return Some(HeaderCause::MissingNamedColumn { header: header.to_owned(), field });
        }
        let mut seen = HashSet::new();
        let mut used = self.positions.iter().flatten();
        let &repeated = used.find(|&&at| !seen.insert(header_key(self.header.cell(at))))?;
        let column = Column::new(self.field_at(repeated)?, Some(self.header.cell(repeated)));
        Some(HeaderCause::RepeatedColumn(column))
    }
}
