//! Whether a row is for sale, and how many are left.

use super::{
    fields::Field,
    flaw::{Cause, CellError},
    headers::Export,
    sheet::Sheet,
};
use crate::{
    catalogue::Stock,
    domain::text::{fold_words, is_dash},
    table::{Row, cells},
};

#[rustfmt::skip]
const YES: [&str; 19] = [
    "1", "true", "yes", "y", "co", "active", "published", "publish", "hien", "hien thi", "ban", "dang ban",
    "dang kinh doanh", "cho phep kinh doanh", "dang giao dich", "hoat dong", "dang hoat dong", "ok", "x",
];
const NO: [&str; 6] = ["0", "false", "no", "n", "khong", "ko"];
#[rustfmt::skip]
const IN_STOCK: [&str; 13] = [
    "con", "con hang", "con mon", "co san", "san", "san hang", "nhieu", "con nhieu", "khong gioi han", "in stock",
    "available", "unlimited", "backorder",
];
const SOLD_OUT: [&str; 8] =
    ["het", "het hang", "het mon", "tam het", "tam het hang", "da het", "sold out", "out of stock"];
/// -1 is WooCommerce's draft, and 2 its private product.
#[rustfmt::skip]
const HIDDEN: [&str; 12] = [
    "-1", "2", "draft", "archived", "unlisted", "private", "pending", "inactive", "hidden", "an", "nhap", "ban nhap",
];
/// How the words for a product that is no longer sold begin.
const DISCONTINUED: [&str; 7] =
    ["discontinued", "ngung", "tam ngung", "tam dung", "nghi ban", "khong ban", "khong kinh doanh"];
/// KiotViet's kinds that are made to order, and whose stock it gives as 0.
const NEVER_COUNTED: [&str; 4] = ["dich vu", "combo", "che bien", "hang che bien"];

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Availability {
    ForSale,
    SoldOut,
    Inactive,
}

/// The worst that the row's `active` columns say, if they say anything.
pub fn availability<'a>(sheet: &Sheet<'a>, row: Row<'a>) -> Result<Option<Availability>, Cause> {
    let read = |&column: &usize| {
        let Some(cell) = sheet.cell(row, column)? else { return Ok(None) };
        Ok(Some(match flag_words(cell).as_str() {
            words if NO.contains(&words) || HIDDEN.contains(&words) => Availability::Inactive,
            words if starts_with_any(words, &DISCONTINUED) => Availability::Inactive,
            words if SOLD_OUT.contains(&words) => Availability::SoldOut,
            words if YES.contains(&words) || IN_STOCK.contains(&words) => Availability::ForSale,
            _ => return Err(sheet.bad_cell(column, CellError::NotActive)),
        }))
    };
    let stated: Vec<_> = sheet.columns.of(Field::Active).iter().map(read).collect();
    match stated.iter().flatten().copied().max().flatten() {
        Some(worst) if worst != Availability::ForSale => Ok(Some(worst)),
        worst => stated.into_iter().find(Result::is_err).unwrap_or(Ok(worst)),
    }
}

/// Whether a WooCommerce variation has no count of its own.
pub fn shares_parents_stock<'a>(sheet: &Sheet<'a>, row: Row<'a>) -> bool {
    sheet.text(row, Field::Stock) == Some("parent")
}

/// The row's stock, summed over branches. `parent` is the row whose count a WooCommerce variation may share.
pub fn stock<'a>(sheet: &Sheet<'a>, row: Row<'a>, parent: Option<Row<'a>>) -> Result<Stock, Cause> {
    let counted_row = parent.filter(|_| shares_parents_stock(sheet, row)).unwrap_or(row);
    let mut stock = Stock::Uncounted;
    if is_tracked(sheet, row) {
        // An export may have a column for each branch.
        for &column in sheet.columns.of(Field::Stock) {
            stock = match (stock, stock_in(sheet, counted_row, column)?) {
                (Stock::Counted(sum), Stock::Counted(more)) => {
                    Stock::Counted(sum.saturating_add(more))
                }
                (Stock::Counted(_), _) | (_, Stock::Uncounted) => stock,
                (_, more) => more,
            };
        }
    }
    let says_sold_out = matches!(availability(sheet, row), Ok(Some(Availability::SoldOut)));
    Ok(lower(stock, if says_sold_out { Stock::Out } else { in_stock(sheet, row)? }))
}

/// What the `in_stock` column says. Where no other column has counts, an owner may write them in this one.
fn in_stock<'a>(sheet: &Sheet<'a>, row: Row<'a>) -> Result<Stock, Cause> {
    let columns = &sheet.columns;
    let Some(&column) = columns.of(Field::InStock).first() else { return Ok(Stock::Uncounted) };
    let is_yes_or_no = columns.export == Export::WooCommerce || columns.has(Field::Stock);
    Ok(match stock_in(sheet, row, column)? {
        Stock::Counted(0) => Stock::Out,
        Stock::Counted(_) if is_yes_or_no => Stock::Uncounted,
        stock => stock,
    })
}

/// The lower of two claims about one variant.
pub fn lower(one: Stock, other: Stock) -> Stock {
    std::cmp::min_by_key(one, other, |stock| match stock {
        Stock::Counted(count) => 3 * u64::from(*count),
        // Just above a count of 0, which says more.
        Stock::Out => 1,
        Stock::Unreadable => 2,
        Stock::Uncounted => u64::MAX,
    })
}

fn is_tracked<'a>(sheet: &Sheet<'a>, row: Row<'a>) -> bool {
    let kind = sheet.text(row, Field::Kind).map(fold_words).unwrap_or_default();
    match sheet.value(row, Field::Tracked) {
        Ok(Some(tracker)) => !starts_with_any(&flag_words(tracker), &NO),
        // A web shop names what counts the stock, or leaves the cell empty.
        Ok(None) if sheet.columns.has(Field::Tracked) && sheet.columns.has(Field::Handle) => false,
        _ => !starts_with_any(&kind, &NEVER_COUNTED),
    }
}

fn stock_in<'a>(sheet: &Sheet<'a>, row: Row<'a>, column: usize) -> Result<Stock, Cause> {
    let Some(cell) = sheet.cell(row, column)? else { return Ok(Stock::Uncounted) };
    // In these, 27 cans are 1.125 cases.
    let has_fractions = sheet.table.sheet.is_some() || sheet.columns.export == Export::KiotViet;
    if let Some(count) = count(cells::unquoted(cell), has_fractions) {
        return Ok(Stock::Counted(count));
    }
    match fold_words(cell).as_str() {
        words if SOLD_OUT.contains(&words) || NO.contains(&words) => Ok(Stock::Out),
        // Under a count's header, a cross may as well mean that there is none.
        "x" if sheet.columns.of(Field::Stock).contains(&column) => {
            Err(sheet.bad_cell(column, CellError::NotStock))
        }
        words if IN_STOCK.contains(&words) || YES.contains(&words) => Ok(Stock::Uncounted),
        _ => Err(sheet.bad_cell(column, CellError::NotStock)),
    }
}

/// The whole units in `12`, `còn 12 cái`, `1,200.0` or `2.5`. Below zero there are none.
fn count(cell: &str, has_fractions: bool) -> Option<u32> {
    let figure = cell.trim_matches(|c: char| !c.is_ascii_digit());
    let (before, after) = cell.split_once(figure).filter(|_| !figure.is_empty())?;
    let is_negative = before.trim_end().ends_with(is_dash) || before == "(";
    let is_unit = after.chars().all(|c| c.is_alphabetic() || " )".contains(c));
    if !is_unit || !["", "con"].contains(&&*fold_words(before)) || before.ends_with(['.', ',']) {
        return None;
    }
    let whole = match figure.rsplit_once(['.', ',']) {
        Some((whole, last)) if last.bytes().all(|byte| byte.is_ascii_digit()) => {
            let may_be_fraction =
                has_fractions && figure[whole.len()..].starts_with('.') && !last.ends_with('0');
            if last.len() != 3 || whole == "0" || may_be_fraction { whole } else { figure }
        }
        _ => figure,
    };
    let mut groups = whole.split(['.', ',', ' ', '\u{a0}']);
    let count = groups.clone().collect::<String>().parse().ok()?;
    groups.next();
    groups.all(|group| group.len() == 3).then_some(if is_negative { 0 } else { count })
}

/// The cell's folded words, or its number in the shortest form: `'-1.0` is `-1`.
fn flag_words(cell: &str) -> String {
    cells::unquoted(cell)
        .parse::<f64>()
        .map_or_else(|_| fold_words(cell), |number| number.to_string())
}

fn starts_with_any(words: &str, phrases: &[&str]) -> bool {
    let mut rests = phrases.iter().filter_map(|phrase| words.strip_prefix(phrase));
    rests.any(|rest| rest.is_empty() || rest.starts_with(' '))
}
