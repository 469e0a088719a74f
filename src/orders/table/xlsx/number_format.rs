//! What a cell's number format adds to its value: `41` under `"DH"0000` is the order `DH0041`.
//!
//! Added text and leading zeros are kept. Rounding and thousands separators are not applied.

use std::borrow::Cow;

/// Excel's own limit.
const MAX_FORMAT_BYTES: usize = 255;

#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// `0`, which shows a zero where the number has no digit.
    PaddedDigit,
    /// `#`, `?` or `General`.
    Digit,
    /// `@`.
    Text,
    Literal(char),
}

pub fn number(value: f64, format: &str) -> String {
    let plain = if value.fract() == 0.0 { value } else { (value * 1e6).round() / 1e6 }.to_string();
    let is_digit = |token: &Token| matches!(token, Token::PaddedDigit | Token::Digit);
    let tokens = tokens(format).filter(|_| value >= 0.0).unwrap_or_default();
    let Some(first_digit) = tokens.iter().position(is_digit) else { return plain };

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
            Token::Text => {}
        }
    }
    shown
}

pub fn text<'a>(value: &'a str, format: &str) -> Cow<'a, str> {
    let has_one_place = !value.is_empty() && format.matches('@').count() == 1;
    let tokens = has_one_place.then(|| tokens(format)).flatten();
    let Some(tokens) = tokens.filter(|it| it.contains(&Token::Text)) else { return value.into() };
    let mut shown = String::new();
    for token in tokens {
        match token {
            Token::Literal(character) => shown.push(character),
            Token::Text => shown.push_str(value),
            Token::PaddedDigit | Token::Digit => {}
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
            '.' => in_fraction = true,
            ',' if rest.starts_with(['0', '#', '?']) => {}
            ',' | '%' | '/' | 'E' | 'e' => return None,
            _ => tokens.push(Token::Literal(character)),
        }
    }
    Some(tokens)
}
