//! What a cell's number format adds to its value: `41` under `"DH"0000` is the code `DH0041`.
//!
//! A code takes its format's text and leading zeros, and an amount takes its currency and cents.
//! In any other column a format is decoration, such as the unit of `12 chiếc`.

use std::borrow::Cow;

use crate::table::{flaw::UnreadCause, schema::ColumnKind};

/// From here up, a whole amount is likelier to be đồng under Excel's default currency format.
const MIN_DOUBTFUL_DOLLARS: f64 = 10_000.0;
/// Excel's own limit.
const MAX_FORMAT_BYTES: usize = 255;

#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// `0`, which shows a zero where the number has no digit.
    PaddedDigit,
    /// `#`, `?` or `General`.
    Digit,
    DecimalPoint,
    /// `@`.
    Text,
    Literal(char),
}

impl Token {
    fn is_digit(&self) -> bool {
        matches!(self, Self::PaddedDigit | Self::Digit)
    }
}

/// The number as text for a column of `kind`, and why it is in doubt, if it is.
pub fn number(value: f64, format: &str, kind: ColumnKind) -> (String, Option<UnreadCause>) {
    let tokens = || tokens(format).filter(|_| value >= 0.0).unwrap_or_default();
    match kind {
        ColumnKind::Amount => amount(value, &tokens()),
        ColumnKind::Code => (code(value, &tokens()), None),
        ColumnKind::Plain => (plain(value), None),
    }
}

fn plain(value: f64) -> String {
    if value.fract() == 0.0 { value } else { (value * 1e6).round() / 1e6 }.to_string()
}

/// The figure with the text before and after it. Text between its digits only groups them.
fn amount(value: f64, tokens: &[Token]) -> (String, Option<UnreadCause>) {
    let literals = |tokens: &[Token]| -> String {
        let literal = |token: &Token| if let Token::Literal(it) = *token { Some(it) } else { None };
        tokens.iter().filter_map(literal).collect()
    };
    let parts: Vec<_> = tokens.split(Token::is_digit).collect();
    let [before, .., after] = parts[..] else { return (plain(value), None) };
    let (before, after) = (literals(before), literals(after));
    // A price's unit, as in `đ/đơn`, is no part of its currency.
    let after = after.split('/').next().unwrap_or_default();
    let mark = [before.trim(), after.trim()].concat();

    let rounded = (value * 100.0).round() / 100.0;
    let is_whole = rounded.fract() == 0.0;
    if mark == "$" && is_whole && rounded >= MIN_DOUBTFUL_DOLLARS {
        return (plain(rounded), Some(UnreadCause::DollarFormat));
    }
    // Never three decimals, which would be read as thousands.
    let has_cents = !is_whole || !mark.is_empty() && tokens.contains(&Token::DecimalPoint);
    let decimals = if has_cents { 2 } else { 0 };
    (format!("{before}{rounded:.decimals$}{after}"), None)
}

fn code(value: f64, tokens: &[Token]) -> String {
    let plain = plain(value);
    let Some(first_digit) = tokens.iter().position(Token::is_digit) else { return plain };

    // Digits fill their places from the right. The last place also takes the fraction,
    // and the first takes all that are left.
    let (mut rest, mut shown) = (plain.as_str(), String::new());
    for (index, token) in tokens.iter().enumerate().rev() {
        match token {
            Token::Literal(character) => shown.insert(0, *character),
            Token::PaddedDigit if rest.is_empty() => shown.insert(0, '0'),
            Token::PaddedDigit | Token::Digit => {
                let last_whole_digit = rest.find('.').unwrap_or(rest.len()).saturating_sub(1);
                let at = if index == first_digit { 0 } else { last_whole_digit };
                shown.insert_str(0, &rest[at..]);
                rest = &rest[..at];
            }
            Token::DecimalPoint | Token::Text => {}
        }
    }
    // Words before a space, as in `Đơn số 41`, are a caption and no part of the code.
    match shown.rsplit_once(' ') {
        Some((caption, code)) if is_caption(caption) => code.to_owned(),
        _ => shown,
    }
}

fn is_caption(text: &str) -> bool {
    text.contains(char::is_lowercase) && !text.contains(char::is_numeric)
}

pub fn text<'a>(value: &'a str, format: &str, kind: ColumnKind) -> Cow<'a, str> {
    let has_one_place =
        kind == ColumnKind::Code && !value.is_empty() && format.matches('@').count() == 1;
    let tokens = has_one_place.then(|| tokens(format)).flatten();
    let Some(tokens) = tokens.filter(|it| it.contains(&Token::Text)) else { return value.into() };
    let mut shown = String::new();
    for token in tokens {
        match token {
            Token::Literal(character) => shown.push(character),
            Token::Text => shown.push_str(value),
            Token::PaddedDigit | Token::Digit | Token::DecimalPoint => {}
        }
    }
    shown.into()
}

/// The format's first section. `None` if it adds nothing, scales the number or has a condition.
fn tokens(format: &str) -> Option<Vec<Token>> {
    if format == "General" || format.len() > MAX_FORMAT_BYTES {
        return None;
    }
    let (mut characters, mut tokens, mut in_fraction) = (format.chars(), Vec::new(), false);
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        match character {
            ';' => break,
            '"' => tokens.extend(characters.by_ref().take_while(|&c| c != '"').map(Token::Literal)),
            '\\' => tokens.push(Token::Literal(characters.next()?)),
            // Spacing, as wide as the next character.
            '_' | '*' => _ = characters.next(),
            '[' if rest.starts_with(['<', '>', '=']) => return None,
            // A colour, or a currency and its locale, as in `[$€-407]`.
            '[' => {
                let (inside, after) = rest.split_once(']')?;
                let currency = inside.strip_prefix('$').and_then(|it| it.split('-').next());
                tokens.extend(currency.unwrap_or("").chars().map(Token::Literal));
                characters = after.chars();
            }
            'G' if rest.starts_with("eneral") => {
                tokens.push(Token::Digit);
                characters = rest["eneral".len()..].chars();
            }
            '0' | '#' | '?' if in_fraction => {}
            '0' => tokens.push(Token::PaddedDigit),
            '#' | '?' => tokens.push(Token::Digit),
            '@' => tokens.push(Token::Text),
            '.' => {
                in_fraction = true;
                tokens.push(Token::DecimalPoint);
            }
            ',' if rest.starts_with(['0', '#', '?']) => {}
            ',' | '%' | '/' | 'E' | 'e' => return None,
            _ => tokens.push(Token::Literal(character)),
        }
    }
    Some(tokens)
}
