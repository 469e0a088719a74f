//! Single cells, as people type them and spreadsheets rewrite them. An error says what was expected.

use unicode_normalization::UnicodeNormalization;

use crate::domain::{CustomerId, Dong, Money, OrderNumber, Phone, text::fold};

pub type Expected = &'static str;

/// Whether the cell is empty, or holds what people write to say so.
pub fn is_nothing(cell: &str) -> bool {
    ["", "-", "--", "–", "—", "n/a", "#n/a", "na", "null", "none", "nan"]
        .iter()
        .any(|nothing| cell.eq_ignore_ascii_case(nothing))
}

/// The order's number, and the number as the shop writes it.
pub fn number(cell: &str) -> Result<(OrderNumber, String), Expected> {
    if is_rounded(cell) {
        return Err(ROUNDED);
    }
    let label = digits_as_typed(cell);
    let number = label.parse().map_err(|_| "expected an order number, such as 1041 or A-1001")?;
    Ok((number, label.to_owned()))
}

pub fn phones(cell: &str) -> Result<Vec<Phone>, Expected> {
    if is_rounded(cell) {
        return Err(ROUNDED);
    }
    let phone = |text: &str| digits_as_typed(text.trim()).parse::<Phone>();
    // Commas group the digits of one phone that became a number, or else stand between phones.
    phone(&cell.replace(',', ""))
        .map(|phone| vec![phone])
        .or_else(|_| cell.split(['/', ';', ',', '\n']).map(phone).collect())
        .map_err(|_| "expected a whole phone number, or an empty cell")
}

pub fn items(cell: &str) -> Vec<String> {
    cell.split([';', '\n', '\r']).map(text).filter(|item| !item.is_empty()).collect()
}

/// Each of `items` with its quantity, as in `2 × tea`.
pub fn counted(items: &[String], quantities: &str) -> Result<Vec<String>, Expected> {
    let quantities = self::items(&quantities.nfkc().collect::<String>());
    let is_quantity = |it: &String| {
        it.starts_with(|c: char| c.is_ascii_digit()) && it.len() <= 8 && !is_rounded(it)
    };
    if quantities.len() != items.len() || !quantities.iter().all(is_quantity) {
        return Err("expected one number for each item");
    }
    let label = |(item, quantity): (_, &String)| format!("{} × {item}", digits_as_typed(quantity));
    Ok(items.iter().zip(&quantities).map(label).collect())
}

/// On one line, with single spaces.
pub fn text(cell: &str) -> String {
    let words = cell.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn chat(cell: &str) -> Result<CustomerId, Expected> {
    cell.parse().map_err(|_| "expected messenger:<psid>, zalo-oa:<user id> or zalo-bot:<chat id>")
}

/// An amount in the order's `currency`, or with none in đồng.
pub fn money(cell: &str, currency: Option<&str>) -> Result<Money, Expected> {
    match currency.filter(|name| !["vnd", "d", "₫", "dong"].contains(&fold(name).as_str())) {
        None => amount(cell).map(Money::Dong),
        Some(currency) => Ok(Money::Foreign { figure: text(cell), currency: text(currency) }),
    }
}

/// Đồng have no fractions, so both `54.000` and `54,000` are fifty-four thousand.
pub fn amount(cell: &str) -> Result<Dong, Expected> {
    const EXPECTED: Expected = "expected a whole number of đồng, such as 54000 or 54.000";
    if is_rounded(cell) {
        return Err(ROUNDED);
    }
    let folded = fold(digits_as_typed(cell));
    let is_digit = |c: char| c.is_ascii_digit();
    let figure = folded.trim_matches(|c| !is_digit(c));
    let (before, after) = folded.split_once(figure).ok_or(EXPECTED)?;
    let scale = match [before.trim(), after.trim()].concat().as_str() {
        "" | "d" | "₫" | "vnd" | "dong" => 1,
        "k" => 1000,
        _ => return Err(EXPECTED),
    };
    let whole = [".00", ",00", ",0"].iter().find_map(|zeros| figure.strip_suffix(zeros));
    let groups: Vec<_> = whole.unwrap_or(figure).split(['.', ',', ' ', '\'', '’']).collect();
    if groups.len() > 1 && (groups[0].len() > 3 || groups[1..].iter().any(|group| group.len() != 3))
    {
        return Err(EXPECTED);
    }
    let value = groups.concat().parse::<u64>().ok().and_then(|value| value.checked_mul(scale));
    value.map(Dong).ok_or(EXPECTED)
}

const ROUNDED: Expected =
    "the spreadsheet has rounded this number; format the column as text and type it again";

/// As in `9.01E+08`.
fn is_rounded(cell: &str) -> bool {
    cell.contains("E+") || cell.contains("e+")
}

/// Without what a spreadsheet puts around digits: `'0901`, `="0901"`, `1041.0`.
fn digits_as_typed(cell: &str) -> &str {
    let cell = cell.strip_prefix("=\"").and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell);
    let cell = cell.strip_prefix('\'').unwrap_or(cell);
    let digits = |whole: &&str| whole.bytes().all(|byte| byte.is_ascii_digit());
    [".0", ".00", ",0", ",00"]
        .iter()
        .find_map(|zeros| cell.strip_suffix(zeros).filter(digits))
        .unwrap_or(cell)
}
