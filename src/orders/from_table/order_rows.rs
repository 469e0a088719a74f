//! From the rows that share a number to one order.

use std::collections::HashSet;

use indexmap::IndexSet;
use jiff::Timestamp;

use super::{
    cell_error::CellError,
    cells,
    fields::Field,
    flaw::{Cause, Flaw},
    payment,
    report::Report,
    sheet::Sheet,
    status::{self, StatusCells},
};
use crate::{
    domain::{Money, Order, Payment, Phone, Stage, text::fold_words},
    orders::status_words::UNKNOWN,
    table::{self, FileCause, Row, money},
};

/// An item takes far more memory in a list than in its cell.
const MAX_ITEMS: usize = 1000;

pub struct OrderRows<'a> {
    sheet: &'a Sheet<'a>,
    rows: &'a [Row<'a>],
    unread: Vec<(Row<'a>, Field, CellError)>,
}

impl<'a> OrderRows<'a> {
    /// The first of `rows` has the number.
    pub fn new(sheet: &'a Sheet<'a>, rows: &'a [Row<'a>]) -> Self {
        Self { sheet, rows, unread: Vec::new() }
    }

    /// The order and its second number, unless it is skipped. Fails if the rows are different orders.
    pub fn read(mut self, report: &mut Report) -> Result<Option<(Order, Option<String>)>, Flaw> {
        let number = self.sheet.columns.number_in(self.rows[0]).map(cells::number);
        let Some(Ok((number, label))) = number else { return Ok(None) };
        let phones = self.phones()?;
        let text = |cell| Ok(table::cells::text(cell));
        if self.filled(Field::Phone).count() < self.rows.len() {
            self.check_agreement(Field::Customer, Ok)?;
        }
        self.check_agreement(Field::ChatId, cells::chat)?;
        let sheet = self.sheet;
        self.check_agreement(Field::PlacedAt, |cell| Ok(sheet.dates.read(cell)?))?;
        let currency = self.currency();
        let payment = self.payment(currency);
        let order = Order {
            number,
            label,
            phones,
            items: self.items(),
            status: self.status(&payment).unwrap_or_else(|| UNKNOWN.to_owned()),
            placed_at: self.placed_at(),
            total: currency.ok().and_then(|currency| self.total(currency)),
            payment,
            chat: self.value(Field::ChatId, cells::chat),
            courier: self.value(Field::Courier, text),
            tracking_code: self.tracking_code(),
            eta: self.value(Field::Eta, text),
            as_of: None,
            in_book: None,
            changes: Vec::new(),
        };
        let other_label = self.value(Field::OtherId, cells::number).map(|(_, label)| label);

        if let Some(row) = self.shifted_row() {
            if row.width() > sheet.columns.header.width() {
                return Err(Flaw::at(row.line, Cause::File(FileCause::TooManyCells)));
            }
            let cause = Cause::MissingCell { line: row.line };
            self.rows.iter().for_each(|row| report.skipped.add(row.line, cause.clone()));
            return Ok(None);
        }
        let mut phone_cells = self.filled(Field::Phone).chain(self.filled(Field::OtherPhone));
        if order.phones.is_empty() && phone_cells.any(|(_, cell)| cells::is_masked(cell)) {
            report.masked += 1;
        }
        for (row, field, error) in self.unread {
            report.unread.add(row.line, Cause::BadCell(sheet.columns.column(field), error));
        }
        Ok(Some((order, other_label)))
    }

    /// Finds a CSV row whose cells have slipped into other columns: it has the wrong width, and a cell that makes
    /// no sense. Reading it could show an address as the status.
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
            Field::Phone
            | Field::Variant
            | Field::Payment
            | Field::Paid
            | Field::Cod
            | Field::TrackingCode => false,
            // A figure that only lacks its currency is still an amount.
            Field::Total | Field::LineTotal => self
                .sheet
                .columns
                .all(row, field)
                .any(|cell| money(cell, None).is_ok() || money(cell, Some("VND")).is_err()),
            _ => true,
        }
    }

    /// The order's phones, from its first row with a phone or a status. Fails if another row adds a phone.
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
                Err(error) => self.unread.push((lead, Field::Phone, error)),
            }
        }
        let is_known = |cell: &str| {
            cells_of(lead).any(|known| known == cell)
                || cells::phones(cell).is_ok_and(|read| read.iter().all(|it| phones.contains(it)))
        };
        if let Some(&row) = self.rows.iter().find(|&&row| !cells_of(row).all(is_known)) {
            return Err(self.same_number(lead, row, Field::Phone));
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
            // Identical adjacent rows with a quantity are separate sales. Any other repeat is a duplicate.
            let is_in_the_run = quantity.is_some() && row.index == self.rows[0].index + nth;
            if self.rows.len() > 1 && !seen.insert((cell, variant, quantity)) && !is_in_the_run {
                continue;
            }
            let mut names = cells::items(cell);
            match variant.map(|variant| cells::with_variants(&names, variant)) {
                Some(Ok(with_variants)) => names = with_variants,
                Some(Err(error)) => self.unread.push((row, Field::Variant, error)),
                None => {}
            }
            match quantity.map(|quantity| cells::counted(&names, quantity)) {
                Some(Ok(counted)) => items.extend(counted),
                Some(Err(error)) => {
                    self.unread.push((row, Field::Quantity, error));
                    items.extend(names);
                }
                None => items.extend(names),
            }
            if items.len() > MAX_ITEMS {
                items.truncate(MAX_ITEMS);
                self.unread.push((row, Field::Items, CellError::TooManyItems));
                break;
            }
        }
        items
    }

    /// The order's one status. `None` if any status column cannot be read, since that one might prevail.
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
        let words = table::cells::text(prevailing);
        let is_mapped = self.sheet.hints.statuses.words_for(&words).is_some();
        Some(said.in_plain_words(prevailing).filter(|_| !is_mapped).unwrap_or(words))
    }

    fn placed_at(&mut self) -> Option<Timestamp> {
        let dates = &self.sheet.dates;
        let day = self.value(Field::PlacedAt, |cell| Ok(dates.read(cell)?))?;
        self.value(Field::Time, |cell| Ok(dates.at_time(day, cell)?)).or(Some(day))
    }

    /// The currency that the rows name, if any. Where it is in doubt, no amount can be read.
    fn currency(&mut self) -> Result<Option<&'a str>, CellError> {
        let is_named =
            self.filled(Field::Currency).next().is_some() || self.has_unread(Field::Currency);
        is_named.then(|| self.value(Field::Currency, Ok).ok_or(CellError::RowsDisagree)).transpose()
    }

    fn payment(&mut self, currency: Result<Option<&str>, CellError>) -> Payment {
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
            match table::cells::code(cell).map_err(CellError::from) {
                Ok(code) => _ = codes.insert(code),
                Err(error) => self.unread.push((row, Field::TrackingCode, error)),
            }
        }
        (!codes.is_empty()).then(|| Vec::from_iter(codes).join(", "))
    }

    fn total(&mut self, currency: Option<&str>) -> Option<Money> {
        let amount = |cell| Ok(money(cell, currency)?);
        if let Some((row, _)) = self.filled(Field::LineTotal).nth(1) {
            self.unread.push((row, Field::LineTotal, CellError::AmbiguousTotal));
            return None;
        }
        self.value(Field::Total, amount).or_else(|| self.value(Field::LineTotal, amount))
    }

    /// What the rows say under `field`, if it can be read and they agree.
    fn value<T: PartialEq>(
        &mut self,
        field: Field,
        parse: impl Fn(&'a str) -> Result<T, CellError>,
    ) -> Option<T> {
        let (row, cell) = self.first_cell(field)?;
        let outcome = match self.disagreement(field, &parse) {
            Some((_, other)) => Err((other, CellError::RowsDisagree)),
            None => parse(cell).map_err(|error| (row, error)),
        };
        outcome.map_err(|(row, error)| self.unread.push((row, field, error))).ok()
    }

    fn check_agreement<T: PartialEq>(
        &self,
        field: Field,
        parse: impl Fn(&'a str) -> Result<T, CellError>,
    ) -> Result<(), Flaw> {
        self.disagreement(field, parse).map_or(Ok(()), |(a, b)| Err(self.same_number(a, b, field)))
    }

    fn same_number(&self, a: Row, b: Row, field: Field) -> Flaw {
        let [number, differing] = [Field::OrderId, field].map(|it| self.sheet.columns.column(it));
        let first_line = a.line.min(b.line);
        Flaw::at(a.line.max(b.line), Cause::SameNumber { number, first_line, differing })
    }

    fn disagreement<T: PartialEq>(
        &self,
        field: Field,
        parse: impl Fn(&'a str) -> Result<T, CellError>,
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

    /// The field's first filled cell. `None` if any row's cell is unread, since that one might disagree.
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
