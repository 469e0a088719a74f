//! What a row costs. A price is never guessed: one that is in doubt is left to staff.

use jiff::{SignedDuration, Timestamp, civil::Time};

use super::{
    fields::Field,
    flaw::{Cause, CellError},
    headers::size_in,
    report::Report,
    sheet::Sheet,
};
use crate::{
    domain::{
        Dong, Money,
        text::{fold_words, has_any_phrase},
    },
    table::{Row, ValueError, money},
};

/// What owners write in place of a price.
const ASK_STAFF: [&str; 14] = [
    "lien he",
    "lh",
    "thoi gia",
    "theo thoi gia",
    "thoa thuan",
    "bao gia",
    "inbox",
    "ib",
    "theo mua",
    "call",
    "contact",
    "ask",
    "market price",
    "on request",
];
/// An amount under this is taken only with its unit, since `35` is likelier to mean 35.000.
const LEAST_BARE_PRICE: Dong = Dong(1000);

/// Each price that the row has, with the size that its column is for. At least one.
pub fn prices<'a>(
    sheet: &Sheet<'a>,
    row: Row<'a>,
    report: &mut Report,
) -> Vec<(Option<String>, Option<Dong>)> {
    let mut read = Vec::new();
    for &column in sheet.columns.of(Field::SizePrice) {
        // An empty cell, or a cross, says that it does not come in this size.
        if !matches!(sheet.cell(row, column), Ok(None | Some("x" | "X"))) {
            read.push((size_in(sheet.columns.header.cell(column)), amount(sheet, row, column)));
        }
    }
    if read.is_empty() || sheet.has(row, Field::Price) {
        read.insert(0, (None, current_price(sheet, row, report)));
    }
    let settle = |(size, price): (_, Result<_, _>)| {
        (size, price.map_err(|cause| report.unread.add(row.line, cause)).ok().flatten())
    };
    read.into_iter().map(settle).collect()
}

/// The sale price within its dates, and otherwise the regular one.
fn current_price<'a>(
    sheet: &Sheet<'a>,
    row: Row<'a>,
    report: &mut Report,
) -> Result<Option<Dong>, Cause> {
    let amount_in =
        |field| sheet.columns.of(field).first().map_or(Ok(None), |&at| amount(sheet, row, at));
    let Some(regular) = amount_in(Field::Price)? else { return Ok(None) };
    let Some(sale) = amount_in(Field::SalePrice)?.filter(|sale| *sale < regular) else {
        return Ok(Some(regular));
    };
    let start = time_in(sheet, row, Field::SaleFrom)?;
    let end = time_in(sheet, row, Field::SaleUntil)?.map(|last| end_of(sheet, last));
    let changes = [start, end].into_iter().flatten().filter(|time| *time > sheet.time);
    report.prices_change_at = changes.chain(report.prices_change_at).min();
    let is_on =
        start.is_none_or(|start| start <= sheet.time) && end.is_none_or(|end| sheet.time < end);
    Ok(Some(if is_on { sale } else { regular }))
}

fn time_in<'a>(sheet: &Sheet<'a>, row: Row<'a>, field: Field) -> Result<Option<Timestamp>, Cause> {
    let time = sheet.value(row, field)?.map(|cell| sheet.dates.read(cell)).transpose();
    time.map_err(|error| sheet.bad_value(field, CellError::Value(error)))
}

/// A sale whose `last` date has no time lasts through that day.
fn end_of(sheet: &Sheet, last: Timestamp) -> Timestamp {
    let is_a_date = sheet.zone.to_datetime(last).time() == Time::midnight();
    last.checked_add(SignedDuration::from_hours(24)).ok().filter(|_| is_a_date).unwrap_or(last)
}

/// `None` for an empty cell, for 0, and for words such as `liên hệ`.
fn amount<'a>(sheet: &Sheet<'a>, row: Row<'a>, column: usize) -> Result<Option<Dong>, Cause> {
    let Some(cell) = sheet.cell(row, column)? else { return Ok(None) };
    if !cell.contains(char::is_numeric) && has_any_phrase(&fold_words(cell), &ASK_STAFF) {
        return Ok(None);
    }
    // KiotViet writes 5.000đ as `5,000.0`. One zero is not cents, which would put the currency in doubt.
    let cell = cell.strip_suffix(".0").filter(|whole| !whole.contains('.')).unwrap_or(cell);
    let read = match money(cell, sheet.value(row, Field::Currency)?) {
        Ok(Money::Dong(price)) if price < LEAST_BARE_PRICE => money(cell, None),
        other => other,
    };
    let error = match read {
        Ok(Money::Dong(price)) => return Ok(Some(price).filter(|price| price.0 > 0)),
        Ok(Money::Foreign { .. })
        | Err(ValueError::TwoCurrencies | ValueError::NotACurrency | ValueError::NotAnAmount) => {
            CellError::ForeignPrice
        }
        Err(error) => CellError::Value(error),
    };
    Err(sheet.bad_cell(column, error))
}
