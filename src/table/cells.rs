//! Single cells, as people type them and spreadsheets rewrite them.

use super::value_error::ValueError;
use crate::domain::text::{clean, fold_words};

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

/// The text on one line, with single spaces and no invisible characters.
pub fn text(cell: &str) -> String {
    let cell = clean(cell);
    let words = cell.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Text that a spreadsheet may have taken for a number, such as a tracking code.
pub fn code(cell: &str) -> Result<String, ValueError> {
    let cell = text(cell);
    if is_rounded(&cell) {
        return Err(ValueError::Rounded);
    }
    Ok(digits_as_typed(&cell).trim().to_owned())
}

/// The form in which headers are compared, without case, diacritics, spaces, punctuation or a unit:
/// `Tổng tiền (VNĐ)` is `tongtien`.
pub fn header_key(header: &str) -> String {
    let words = fold_words(&header.replace('#', " no"));
    let name = [" vnd", " d", " dong"].iter().find_map(|unit| words.strip_suffix(unit));
    name.unwrap_or(&words).replace(' ', "")
}

/// Whether the cell is the title of a row of sums.
pub fn names_a_sum(cell: &str) -> bool {
    const TITLES: [&str; 8] =
        ["tong", "tong cong", "tong tien", "cong", "total", "grand total", "subtotal", "sum"];
    // Other diacritics make other words, such as "cồng", a gong.
    let is_in_a_title = |letter: char| letter.is_ascii() || "ổộề".contains(letter);
    TITLES.contains(&fold_words(cell).as_str())
        && clean(cell).to_lowercase().chars().filter(|it| it.is_alphabetic()).all(is_in_a_title)
}

/// Whether this is what web shops write as the variant of a product that comes in one kind.
pub fn is_default_variant(cell: &str) -> bool {
    ["default", "default title", "mặc định"].contains(&&*cell.to_lowercase())
}

/// Whether a spreadsheet has rounded the number, as in `9.01E+08`. Codes such as `2701E5` do not count.
pub fn is_rounded(cell: &str) -> bool {
    let Some((mantissa, exponent)) = digits_as_typed(cell.trim()).split_once(['E', 'e']) else {
        return false;
    };
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    (mantissa.contains(['.', ',']) || exponent.starts_with('+'))
        && mantissa.splitn(2, ['.', ',']).all(is_digits)
        && is_digits(exponent.trim_start_matches('+'))
}

/// Without what keeps a spreadsheet from reading text as a number: `'0901`, `="0901"`.
pub fn unquoted(cell: &str) -> &str {
    let cell = cell.strip_prefix("=\"").and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell);
    cell.strip_prefix('\'').unwrap_or(cell)
}

/// Without what a spreadsheet puts around digits: quotes, or the zeros of `1041.0`.
pub fn digits_as_typed(cell: &str) -> &str {
    let cell = unquoted(cell);
    let digits = |whole: &&str| whole.bytes().all(|byte| byte.is_ascii_digit());
    [".0", ".00", ",0", ",00"]
        .iter()
        .find_map(|zeros| cell.strip_suffix(zeros).filter(digits))
        .unwrap_or(cell)
}
