//! Amounts of money in cells. A currency is taken from the row or the cell, and never guessed.

use super::{
    cells::{self, is_rounded, unquoted},
    value_error::ValueError,
};
use crate::domain::{Dong, Money, text::fold};

const DONG: [&str; 6] = ["VND", "D", "₫", "DONG", "VN₫", "VIETNAMESE DONG"];
/// ISO 4217, since three letters may as well be `COD` or a bank.
const CURRENCY_CODES: &str = "AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD \
    BTN BWP BYN BZD CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP \
    GMD GNF GTQ GYD HKD HNL HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP \
    LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK \
    PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TND \
    TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VES VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG";
const GROUP_MARKS: [char; 5] = ['.', ',', ' ', '\'', '’'];
/// Each symbol that a cell may hold, and the codes that it stands for.
#[rustfmt::skip]
const SYMBOLS: [(&str, &[&str]); 16] = [
    ("$", &["USD", "AUD", "CAD", "SGD", "NZD", "HKD", "TWD", "MXN"]), ("US$", &["USD"]), ("A$", &["AUD"]),
    ("S$", &["SGD"]), ("NT$", &["TWD"]), ("€", &["EUR"]), ("£", &["GBP"]), ("¥", &["JPY", "CNY"]), ("₩", &["KRW"]),
    ("฿", &["THB"]), ("₱", &["PHP"]), ("₹", &["INR"]), ("₭", &["LAK"]), ("RM", &["MYR"]), ("RP", &["IDR"]),
    ("FR", &["CHF"]),
];

/// An amount in the row's `currency` or in the one that the cell names. With neither, it is in đồng.
pub fn money(cell: &str, currency: Option<&str>) -> Result<Money, ValueError> {
    let cell = cells::text(cell);
    if is_rounded(&cell) {
        return Err(ValueError::Rounded);
    }
    let cell = fold(unquoted(&cell)).to_uppercase();
    let figure = cell.trim_matches(|c: char| !c.is_ascii_digit());
    let (before, after) = cell.split_once(figure).ok_or(ValueError::NotDong)?;
    let mark = [before.trim(), after.trim()].concat();
    let currency = currency.map(|name| fold(&cells::text(name)).to_uppercase());
    let currency = currency.as_deref().filter(|name| !name.is_empty());
    let is_foreign = |name: &str| {
        !name.is_empty() && SYMBOLS.iter().any(|it| it.0 == name || it.1.contains(&name))
    };
    match currency {
        Some(name) if !DONG.contains(&name) => {
            let is_code = CURRENCY_CODES.split(' ').any(|code| code == name);
            if !is_code && !is_foreign(name) {
                return Err(ValueError::NotACurrency);
            }
            let is_its_symbol = SYMBOLS.iter().any(|it| it.0 == mark && it.1.contains(&name));
            if !mark.is_empty() && mark != name && !is_its_symbol {
                return Err(ValueError::TwoCurrencies);
            }
            foreign(figure, name)
        }
        Some(_) if is_foreign(&mark) => Err(ValueError::TwoCurrencies),
        None if is_foreign(&mark) => foreign(figure, &mark),
        _ => dong(figure, &mark, currency.is_some()).map(Money::Dong),
    }
}

/// An amount that a person typed, such as `15000`, `15.000đ` or `15k`. A bare `15` is refused as unclear.
pub fn typed_dong(text: &str) -> Option<Dong> {
    if let Ok(Money::Dong(amount)) = money(text, None) { Some(amount) } else { None }
}

/// The figure is kept as it is written, since `1.250` may be a thousand or one.
fn foreign(figure: &str, currency: &str) -> Result<Money, ValueError> {
    let groups: Vec<_> = figure.split(GROUP_MARKS).collect();
    let is_digits = |group: &&str| group.parse::<u32>().is_ok() && !group.starts_with('+');
    let mut inner = groups.iter().skip(1).rev().skip(1);
    if !groups.iter().all(is_digits) || groups.len() > 4 || inner.any(|group| group.len() != 3) {
        return Err(ValueError::NotAnAmount);
    }
    Ok(Money::Foreign { figure: figure.to_owned(), currency: currency.to_owned() })
}

/// Đồng have no fractions, so both `54.000` and `54,000` are fifty-four thousand.
fn dong(figure: &str, mark: &str, row_is_in_dong: bool) -> Result<Dong, ValueError> {
    let scale = match mark {
        "K" => 1000,
        _ if mark.is_empty() || DONG.contains(&mark) => 1,
        _ => return Err(ValueError::NotDong),
    };
    let whole = without_zero_cents(figure);
    let groups: Vec<_> = whole.unwrap_or(figure).split(GROUP_MARKS).collect();
    if groups.len() > 1 && (groups[0].len() > 3 || groups[1..].iter().any(|group| group.len() != 3))
    {
        return Err(ValueError::NotDong);
    }
    let value = groups.concat().parse::<u64>().ok().and_then(|value| value.checked_mul(scale));
    let value = value.ok_or(ValueError::NotDong)?;
    // `35.00đ` and `35.0000đ` are likelier to be slips for `35.000đ` than 35 đồng.
    if !mark.is_empty() && whole.is_some() && (1..1000).contains(&value) {
        return Err(ValueError::NotDong);
    }
    // A bare `39` or `1,250.00` is likelier to be dollars, or thousands of đồng.
    let least = if whole.is_some() { 10_000 } else { 1000 };
    if mark.is_empty() && !row_is_in_dong && (1..least).contains(&value) {
        return Err(ValueError::NoCurrency);
    }
    Ok(Dong(value))
}

/// `54,000` of `54,000.00`. `None` if the figure has no such ending.
/// A mark that also groups the thousands starts no cents: `12.500.00` lacks a zero.
fn without_zero_cents(figure: &str) -> Option<&str> {
    let (whole, ending) = figure.split_at(figure.rfind(['.', ','])?);
    let (mark, cents) = ending.split_at(1);
    let is_zero = cents.len() != 3 && cents.bytes().all(|byte| byte == b'0');
    (is_zero && !whole.contains(mark)).then_some(whole)
}
