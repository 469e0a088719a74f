//! From the rows that share a number to one order.

use std::collections::HashSet;

use indexmap::IndexSet;
use jiff::Timestamp;

use super::{
    cells::{self, Expected},
    fields::Field,
    grid::{Flaw, Row},
    payment,
    report::Report,
    sheet::{Sheet, number_in},
    status::{self, StatusCells},
};
use crate::domain::{Money, Order, Payment, Phone, Stage, text::fold_words};

pub const TOO_MANY_CELLS: &str =
    "this row has more cells than the header; put quotes around a cell that holds the separator";
const DIFFERS: Expected = "the order's rows disagree";
/// An item takes far more memory in a list than in its cell.
const MAX_ITEMS: usize = 1000;
const TOO_MANY_ITEMS: Expected = "only the order's first 1,000 items are read";

pub struct OrderRows<'a> {
    sheet: &'a Sheet<'a>,
    rows: &'a [Row<'a>],
    unread: Vec<(Row<'a>, Field, Expected)>,
}

impl<'a> OrderRows<'a> {
    /// The first of `rows` has the number.
    pub fn new(sheet: &'a Sheet<'a>, rows: &'a [Row<'a>]) -> Self {
        Self { sheet, rows, unread: Vec::new() }
    }

    /// The order and its second number, unless it is skipped. Fails if the rows are different orders.
    pub fn read(mut self, report: &mut Report) -> Result<Option<(Order, Option<String>)>, Flaw> {
        let number = number_in(&self.sheet.columns, self.rows[0]).map(cells::number);
        let Some(Ok((number, label))) = number else { return Ok(None) };
        let phones = self.phones()?;
        let text = |cell| Ok(cells::text(cell));
        if self.filled(Field::Phone).count() < self.rows.len() {
            self.check_agreement(Field::Customer, Ok)?;
        }
        self.check_agreement(Field::ChatId, cells::chat)?;
        let sheet = self.sheet;
        self.check_agreement(Field::PlacedAt, |cell| sheet.dates.read(cell))?;
        let currency = self.currency();
        let payment = self.payment(currency);
        let order = Order {
            number,
            label,
            phones,
            items: self.items(),
            status: self.status(&payment).unwrap_or_else(|| "unknown".to_owned()),
            placed_at: self.placed_at(),
            total: currency.ok().and_then(|currency| self.total(currency)),
            payment,
            chat: self.value(Field::ChatId, cells::chat),
            courier: self.value(Field::Courier, text),
            tracking_code: self.tracking_code(),
            eta: self.value(Field::Eta, text),
            as_of: None,
            changes: Vec::new(),
        };
        let other_label = self.value(Field::OtherId, cells::number).map(|(_, label)| label);

        if let Some(row) = self.shifted_row() {
            if row.width() > sheet.columns.header.width() {
                return Err(Flaw::at(row.line, TOO_MANY_CELLS));
            }
            let cause = format!("line {} lacks a cell, so its others are out of place", row.line);
            self.rows.iter().for_each(|row| report.skipped.add(row.line, &cause));
            return Ok(None);
        }
        let mut phone_cells = self.filled(Field::Phone).chain(self.filled(Field::OtherPhone));
        if order.phones.is_empty() && phone_cells.any(|(_, cell)| cells::is_masked(cell)) {
            report.masked += 1;
        }
        for (row, field, expected) in self.unread {
            report.unread.add(row.line, format_args!("column {field}: {expected}"));
        }
        Ok(Some((order, other_label)))
    }

    /// A row of the wrong width with a cell that makes no sense: an address may stand under `status`.
    fn shifted_row(&self) -> Option<Row<'a>> {
        let width = self.sheet.columns.header.width();
        let unread = self.unread.iter().filter(|it| self.suggests_a_shift(it.0, it.1));
        let unread = unread.map(|it| it.0);
        let is_no_status = |&(row, status): &(Row, &str)| {
            let is_elsewhere =
                || row.width() > width || row.cells().any(|cell| Stage::of(cell).is_some());
            row.width() != width
                && self.sheet.hints.statuses.words_for(status).is_none()
                && (status.contains(char::is_numeric)
                    || Stage::of(status).is_none() && is_elsewhere())
        };
        let mut doubted =
            unread.chain(self.filled(Field::Status).filter(is_no_status).map(|it| it.0));
        doubted.find(|row| self.sheet.is_delimited && row.width() != width)
    }

    /// Whether an unreadable cell may be another column's. Some are often unreadable in their own.
    fn suggests_a_shift(&self, row: Row, field: Field) -> bool {
        match field {
            Field::Phone | Field::Payment | Field::Paid | Field::Cod | Field::TrackingCode => false,
            // A figure that only lacks its currency is still an amount.
            Field::Total | Field::LineTotal => self.sheet.columns.all(row, field).any(|cell| {
                cells::money(cell, None).is_ok() || cells::money(cell, Some("VND")).is_err()
            }),
            _ => true,
        }
    }

    /// Those of the row that speaks for the order. A further row may repeat them, and add none.
    fn phones(&mut self) -> Result<Vec<Phone>, Flaw> {
        let columns = &self.sheet.columns;
        let cells_of =
            |row| columns.all(row, Field::Phone).chain(columns.all(row, Field::OtherPhone));
        let speaks = |&&row: &&Row| {
            let has = |field| columns.filled(row, field).is_some();
            [
                Field::Phone,
                Field::OtherPhone,
                Field::Status,
                Field::DeliveryStatus,
                Field::Fulfillment,
            ]
            .into_iter()
            .any(has)
        };
        let lead = *self.rows.iter().find(speaks).unwrap_or(&self.rows[0]);
        let mut phones = Vec::new();
        for cell in cells_of(lead) {
            match cells::phones(cell) {
                Ok(read) => phones.extend(read),
                Err(_) if cells::is_masked(cell) => {}
                Err(expected) => self.unread.push((lead, Field::Phone, expected)),
            }
        }
        let is_known = |cell: &str| {
            cells_of(lead).any(|known| known == cell)
                || cells::phones(cell).is_ok_and(|read| read.iter().all(|it| phones.contains(it)))
        };
        if let Some(&row) = self.rows.iter().find(|&&row| !cells_of(row).all(is_known)) {
            return Err(same_number(lead, row, Field::Phone));
        }
        if phones.len() > 1 {
            let mut seen = HashSet::new();
            phones.retain(|phone| seen.insert(phone.clone()));
        }
        Ok(phones)
    }

    fn items(&mut self) -> Vec<String> {
        let columns = &self.sheet.columns;
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        for (nth, &row) in self.rows.iter().enumerate() {
            let Some(cell) = columns.filled(row, Field::Items) else { continue };
            let quantity = columns.filled(row, Field::Quantity);
            let variant = columns.filled(row, Field::Variant);
            // A till lists an item twice in a run of rows. Elsewhere, a repeat was pasted twice.
            let is_in_the_run = quantity.is_some() && row.index == self.rows[0].index + nth;
            if self.rows.len() > 1 && !seen.insert((cell, variant, quantity)) && !is_in_the_run {
                continue;
            }
            let names = variant.into_iter().fold(cells::items(cell), cells::with_variants);
            match quantity.map(|quantity| cells::counted(&names, quantity)) {
                Some(Ok(counted)) => items.extend(counted),
                Some(Err(expected)) => {
                    self.unread.push((row, Field::Quantity, expected));
                    items.extend(names);
                }
                None => items.extend(names),
            }
            if items.len() > MAX_ITEMS {
                items.truncate(MAX_ITEMS);
                self.unread.push((row, Field::Items, TOO_MANY_ITEMS));
                break;
            }
        }
        items
    }

    /// `None` as well when a part of it cannot be read, since that part might prevail.
    fn status(&mut self, payment: &Payment) -> Option<String> {
        let parts = [Field::Status, Field::DeliveryStatus, Field::Fulfillment, Field::Cancelled];
        if parts.into_iter().any(|field| self.has_unread(field)) {
            return None;
        }
        let unread = self.unread.len();
        let said = StatusCells {
            status: self.value(Field::Status, Ok),
            delivery: self.value(Field::DeliveryStatus, Ok),
            fulfillment: self.value(Field::Fulfillment, Ok),
            payment: payment.status.as_deref(),
            cancelled: self.value(Field::Cancelled, status::is_cancelled).unwrap_or(false),
        };
        let prevailing = said.prevailing().filter(|_| self.unread.len() == unread)?;
        let words = cells::text(prevailing);
        let is_mapped = self.sheet.hints.statuses.words_for(&words).is_some();
        Some(said.in_plain_words(prevailing).filter(|_| !is_mapped).unwrap_or(words))
    }

    fn placed_at(&mut self) -> Option<Timestamp> {
        let dates = &self.sheet.dates;
        let day = self.value(Field::PlacedAt, |cell| dates.read(cell))?;
        self.value(Field::Time, |cell| dates.at_time(day, cell)).or(Some(day))
    }

    /// The currency that the rows name, if any. Where it is in doubt, no amount can be read.
    fn currency(&mut self) -> Result<Option<&'a str>, Expected> {
        let is_named =
            self.filled(Field::Currency).next().is_some() || self.has_unread(Field::Currency);
        is_named.then(|| self.value(Field::Currency, Ok).ok_or(DIFFERS)).transpose()
    }

    fn payment(&mut self, currency: Result<Option<&str>, Expected>) -> Payment {
        let mut amount = |field| {
            let currency = currency.ok()?;
            self.value(field, |cell| payment::amount(cell, currency))?
        };
        let (paid, cod) = (amount(Field::Paid), amount(Field::Cod));
        let status = self.value(Field::Payment, |cell| Ok(payment::status(cell))).flatten();
        let ticked = || {
            let (_, cell) = self.first_cell(Field::Paid)?;
            payment::status_of_tick(cell).filter(|_| self.disagreement(Field::Paid, Ok).is_none())
        };
        Payment { status: status.or_else(ticked), paid, cod }
    }

    /// An order that goes in several parcels has a code for each.
    fn tracking_code(&mut self) -> Option<String> {
        let mut codes = IndexSet::new();
        for (row, cell) in self.filled(Field::TrackingCode).take(MAX_ITEMS) {
            match cells::code(cell) {
                Ok(code) => _ = codes.insert(code),
                Err(expected) => self.unread.push((row, Field::TrackingCode, expected)),
            }
        }
        (!codes.is_empty()).then(|| Vec::from_iter(codes).join(", "))
    }

    fn total(&mut self, currency: Option<&str>) -> Option<Money> {
        let money = |cell| cells::money(cell, currency);
        if let Some((row, _)) = self.filled(Field::LineTotal).nth(1) {
            let cause = "it may be the item's or the order's; add a column named total";
            self.unread.push((row, Field::LineTotal, cause));
            return None;
        }
        self.value(Field::Total, money).or_else(|| self.value(Field::LineTotal, money))
    }

    /// What the rows say under `field`, if it can be read and they agree.
    fn value<T: PartialEq>(
        &mut self,
        field: Field,
        parse: impl Fn(&'a str) -> Result<T, Expected>,
    ) -> Option<T> {
        let (row, cell) = self.first_cell(field)?;
        let outcome = match self.disagreement(field, &parse) {
            Some((_, other)) => Err((other, DIFFERS)),
            None => parse(cell).map_err(|expected| (row, expected)),
        };
        outcome.map_err(|(row, expected)| self.unread.push((row, field, expected))).ok()
    }

    fn check_agreement<T: PartialEq>(
        &self,
        field: Field,
        parse: impl Fn(&'a str) -> Result<T, Expected>,
    ) -> Result<(), Flaw> {
        self.disagreement(field, parse).map_or(Ok(()), |(a, b)| Err(same_number(a, b, field)))
    }

    fn disagreement<T: PartialEq>(
        &self,
        field: Field,
        parse: impl Fn(&'a str) -> Result<T, Expected>,
    ) -> Option<(Row<'a>, Row<'a>)> {
        let mut filled = self.filled(field);
        let (first, said) = filled.next()?;
        let agrees = |cell| {
            cell == said
                || fold_words(cell) == fold_words(said)
                || parse(cell).is_ok_and(|it| parse(said) == Ok(it))
        };
        filled.find(|(_, cell)| !agrees(cell)).map(|(other, _)| (first, other))
    }

    /// `None` as well when a row's cell is unread, since it might disagree.
    fn first_cell(&self, field: Field) -> Option<(Row<'a>, &'a str)> {
        self.filled(field).next().filter(|_| !self.has_unread(field))
    }

    fn has_unread(&self, field: Field) -> bool {
        self.rows.iter().any(|&row| self.sheet.is_unread(row, field))
    }

    fn filled(&self, field: Field) -> impl Iterator<Item = (Row<'a>, &'a str)> + use<'a> {
        let columns = &self.sheet.columns;
        self.rows.iter().filter_map(move |&row| Some((row, columns.filled(row, field)?)))
    }
}

fn same_number(a: Row, b: Row, field: Field) -> Flaw {
    let (first, second) = (a.line.min(b.line), a.line.max(b.line));
    Flaw::at(
        second,
        format!("column order_id: line {first} has the same number and another {field}"),
    )
}
