//! The cells that only orders have: numbers, phones, items and chats.

use unicode_normalization::UnicodeNormalization;

use super::cell_error::CellError;
use crate::{
    domain::{CustomerId, OrderNumber, Phone, text::clean},
    table::{
        ValueError,
        cells::{code, digits_as_typed, is_default_variant, is_rounded, text},
    },
};

/// The order's number, and the number as the shop writes it.
pub fn number(cell: &str) -> Result<(OrderNumber, String), CellError> {
    let label = code(cell)?;
    let number = label.parse().map_err(|_| CellError::NotANumber)?;
    Ok((number, label))
}

/// Whether a phone has hidden digits, as in a marketplace's `(+84)90*****01`.
pub fn is_masked(cell: &str) -> bool {
    cell.contains(['*', '•'])
        || cell.contains(char::is_numeric) && cell.to_lowercase().contains("xx")
}

pub fn phones(cell: &str) -> Result<Vec<Phone>, CellError> {
    let cell = &*clean(cell);
    if is_rounded(cell) {
        return Err(ValueError::Rounded.into());
    }
    let phone = |text: &str| digits_as_typed(text.trim()).parse::<Phone>();
    // Commas group the digits of one phone that became a number, or else stand between phones.
    phone(&cell.replace(',', ""))
        .map(|phone| vec![phone])
        .or_else(|_| cell.split(['/', ';', ',', '\n']).map(phone).collect())
        .map_err(|_| CellError::NotAPhone)
}

pub fn items(cell: &str) -> Vec<String> {
    cell.split([';', '\n', '\r']).map(text).filter(|item| !item.is_empty()).collect()
}

/// Each of `items` with its variant, as in `shirt (blue, M)`. Fails if the two cannot be paired.
pub fn with_variants(items: &[String], variants: &str) -> Result<Vec<String>, CellError> {
    let label = |(item, variant): (&String, &String)| {
        if is_default_variant(variant) { item.clone() } else { format!("{item} ({variant})") }
    };
    match self::items(variants) {
        each if each.len() == items.len() => Ok(items.iter().zip(&each).map(label).collect()),
        _ if items.len() == 1 => Ok(vec![label((&items[0], &text(variants)))]),
        each if each.iter().all(|it| is_default_variant(it)) => Ok(items.to_vec()),
        _ => Err(CellError::UnpairedVariants),
    }
}

/// Each of `items` with its quantity, as in `2 × tea`.
pub fn counted(items: &[String], quantities: &str) -> Result<Vec<String>, CellError> {
    let quantities = self::items(&quantities.nfkc().collect::<String>());
    let is_quantity = |it: &String| {
        it.starts_with(|c: char| c.is_ascii_digit()) && it.len() <= 8 && !is_rounded(it)
    };
    if quantities.len() != items.len() || !quantities.iter().all(is_quantity) {
        return Err(CellError::UnpairedQuantities);
    }
    let label = |(item, quantity): (_, &String)| format!("{} × {item}", digits_as_typed(quantity));
    Ok(items.iter().zip(&quantities).map(label).collect())
}

pub fn chat(cell: &str) -> Result<CustomerId, CellError> {
    text(cell).parse().map_err(|_| CellError::NotAChat)
}
