//! Single cells, as people type them and spreadsheets rewrite them.

use unicode_normalization::UnicodeNormalization;

use super::cell_error::CellError;
use crate::domain::{CustomerId, OrderNumber, Phone, text::clean};

/// Whether the cell is empty, or holds what people write to say so.
pub fn is_nothing(cell: &str) -> bool {
    // This runs several times on every cell, and most have too many letters to be worth cleaning.
    if cell.chars().filter(char::is_ascii_alphanumeric).nth("null".len()).is_some() {
        return false;
    }
    let cell = clean(cell);
    ["", "-", "--", "–", "—", "n/a", "#n/a", "na", "null", "none", "nan"]
        .iter()
        .any(|nothing| cell.trim().eq_ignore_ascii_case(nothing))
}

/// The order's number, and the number as the shop writes it.
pub fn number(cell: &str) -> Result<(OrderNumber, String), CellError> {
    let label = code(cell)?;
    let number = label.parse().map_err(|_| CellError::NotANumber)?;
    Ok((number, label))
}

/// Text that a spreadsheet may have taken for a number, such as a tracking code.
pub fn code(cell: &str) -> Result<String, CellError> {
    let cell = text(cell);
    if is_rounded(&cell) {
        return Err(CellError::Rounded);
    }
    Ok(digits_as_typed(&cell).trim().to_owned())
}

/// Whether a phone has hidden digits, as in a marketplace's `(+84)90*****01`.
pub fn is_masked(cell: &str) -> bool {
    cell.contains(['*', '•'])
        || cell.contains(char::is_numeric) && cell.to_lowercase().contains("xx")
}

pub fn phones(cell: &str) -> Result<Vec<Phone>, CellError> {
    let cell = &*clean(cell);
    if is_rounded(cell) {
        return Err(CellError::Rounded);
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
    // What web shops write for a product that comes in one kind.
    let is_placeholder = |variant: &String| {
        ["default", "default title", "mặc định"].contains(&&*variant.to_lowercase())
    };
    let label = |(item, variant): (&String, &String)| {
        if is_placeholder(variant) { item.clone() } else { format!("{item} ({variant})") }
    };
    match self::items(variants) {
        each if each.len() == items.len() => Ok(items.iter().zip(&each).map(label).collect()),
        _ if items.len() == 1 => Ok(vec![label((&items[0], &text(variants)))]),
        each if each.iter().all(is_placeholder) => Ok(items.to_vec()),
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

/// On one line, with single spaces.
pub fn text(cell: &str) -> String {
    let cell = clean(cell);
    let words = cell.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn chat(cell: &str) -> Result<CustomerId, CellError> {
    text(cell).parse().map_err(|_| CellError::NotAChat)
}

/// As in `9.01E+08` or `5.77E17`. A code such as `2701E5` or `SALE+1` is not.
pub(super) fn is_rounded(cell: &str) -> bool {
    let Some((mantissa, exponent)) = digits_as_typed(cell.trim()).split_once(['E', 'e']) else {
        return false;
    };
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    (mantissa.contains(['.', ',']) || exponent.starts_with('+'))
        && mantissa.splitn(2, ['.', ',']).all(is_digits)
        && is_digits(exponent.trim_start_matches('+'))
}

/// Without what keeps a spreadsheet from reading text as a number: `'0901`, `="0901"`.
pub(super) fn unquoted(cell: &str) -> &str {
    let cell = cell.strip_prefix("=\"").and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell);
    cell.strip_prefix('\'').unwrap_or(cell)
}

/// Without what a spreadsheet puts around digits: quotes, or the zeros of `1041.0`.
fn digits_as_typed(cell: &str) -> &str {
    let cell = unquoted(cell);
    let digits = |whole: &&str| whole.bytes().all(|byte| byte.is_ascii_digit());
    [".0", ".00", ",0", ",00"]
        .iter()
        .find_map(|zeros| cell.strip_suffix(zeros).filter(digits))
        .unwrap_or(cell)
}
