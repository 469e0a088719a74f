//! Finding phones and order numbers in what a customer typed.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::{OrderNumber, Phone};

/// Words that mark what follows as an order's number.
const MARKERS: [&str; 9] = ["orders", "order", "đơn", "don", "dơn", "đon", "mã", "ma", "#"];
/// Words that may stand between a marker and its number, or between two numbers.
const FILLERS: [&str; 26] = [
    "hàng", "hang", "số", "so", "là", "la", "của", "cua", "mình", "minh", "em", "tôi", "toi", "và",
    "va", "với", "voi", "hay", "number", "numbers", "no", "id", "is", "are", "and", "or",
];
const PRICE_UNITS: [&str; 5] = ["k", "đ", "d", "vnd", "vnđ"];

#[derive(Debug, Default, PartialEq)]
pub struct Mentions {
    pub phones: Vec<Phone>,
    /// Everything that could be an order's number.
    pub numbers: Vec<OrderNumber>,
    /// Those that the customer called an order, as typed.
    pub marked: Vec<String>,
}

impl Mentions {
    pub fn in_text(text: &str) -> Self {
        let mut text: String = text.nfkc().collect();
        let mut mentions = Self::default();
        for (span, phone) in phones(&text) {
            mentions.phones.push(phone);
            // Without its zero it may as well be an order's number.
            if text[span.clone()].starts_with(['0', '+']) && !text[..span.start].ends_with('#') {
                text.replace_range(span.clone(), &" ".repeat(span.len()));
            }
        }
        mentions.read_numbers(&text.replace('#', " # "));
        mentions
    }

    fn read_numbers(&mut self, text: &str) {
        let words = text.split(|c: char| !c.is_alphanumeric() && !"#-_/.".contains(c));
        let words = words
            .map(|word| word.trim_matches(['-', '_', '/', '.']))
            .filter(|word| !word.is_empty());
        let (mut marked, mut previous) = (false, "");
        for word in words {
            let lower = word.to_lowercase();
            let has_digit = word.contains(|c: char| c.is_ascii_digit());
            if has_digit || previous == "#" {
                // "đơn1041", written without a space
                let glued = MARKERS
                    .iter()
                    .find_map(|marker| lower.strip_prefix(marker))
                    .filter(|rest| is_digits(rest));
                let typed =
                    glued.unwrap_or(word).trim_end_matches(|c: char| !c.is_ascii() && c != 'đ');
                let prefixed =
                    (is_series(previous) && is_digits(typed)).then(|| format!("{previous}{typed}"));
                let spellings =
                    [word, typed].into_iter().chain(typed.split('/')).chain(prefixed.as_deref());
                spellings.for_each(|spelling| self.add_number(spelling));

                marked = (marked || glued.is_some()) && (previous == "#" || could_be_order(typed));
                let typed = prefixed.unwrap_or_else(|| typed.to_owned());
                if marked && typed.parse::<OrderNumber>().is_ok() && !self.marked.contains(&typed) {
                    self.marked.push(typed);
                }
            } else {
                marked = MARKERS.contains(&&*lower)
                    || marked && (FILLERS.contains(&&*lower) || is_series(word));
            }
            previous = word;
        }
    }

    fn add_number(&mut self, spelling: &str) {
        if let Some(number) = spelling.parse().ok().filter(|number| !self.numbers.contains(number))
        {
            self.numbers.push(number);
        }
    }
}

/// The letters of "A 1001".
fn is_series(word: &str) -> bool {
    let lower = word.to_lowercase();
    let is_word = MARKERS.contains(&&*lower) || FILLERS.contains(&&*lower);
    (1..=2).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_uppercase()) && !is_word
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// After "order" may also come a quantity, a price or a time: "order 2 coffees", "đơn 150k", "đơn 8h30".
fn could_be_order(word: &str) -> bool {
    let lower = word.to_lowercase();
    let amount = PRICE_UNITS.iter().find_map(|unit| lower.strip_suffix(unit));
    let is_price = lower.contains(".000")
        || amount.is_some_and(is_digits)
        || lower.len() > 4 && lower.ends_with("0000");
    let is_short = lower.starts_with(|c: char| c.is_ascii_digit())
        && lower.bytes().take_while(u8::is_ascii_digit).count() < 3;
    !is_price && !is_short
}

/// Each phone, with where it stands. Its digits may come in groups, next to other numbers.
fn phones(text: &str) -> Vec<(Range<usize>, Phone)> {
    const MOST_GROUPS: usize = 12;
    let mut groups: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.match_indices(|c: char| c.is_ascii_digit()) {
        match groups.last_mut() {
            Some(group) if group.end == at => group.end += 1,
            _ => groups.push(at - usize::from(text[..at].ends_with('+'))..at + 1),
        }
    }
    let mut found: Vec<(Range<usize>, Phone)> = Vec::new();
    for (index, first) in groups.iter().enumerate() {
        if found.last().is_some_and(|(span, _)| span.end > first.start) {
            continue;
        }
        let start = &text[first.clone()];
        let reach = match start.starts_with(['0', '+']) || start.starts_with("84") {
            true => MOST_GROUPS,
            false => usize::from(start.len() == 9),
        };
        let spans = groups[index..].iter().take(reach).rev().map(|last| first.start..last.end);
        found.extend(
            spans
                .filter(|span| span.len() <= 32)
                .find_map(|span| Some((span.clone(), text[span].parse().ok()?))),
        );
    }
    found
}
