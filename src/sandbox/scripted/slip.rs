//! Reading an order: from a message in one fixed form, or from the lines that code writes of one.

use serde::Serialize;

use super::menu::Dish;
use crate::domain::{
    Mentions, Phone,
    text::{fold_words, has_any_phrase},
};

const BETWEEN_ITEMS: &[&str] = &["and", "va"];
/// These may stand between a quantity and its item. The empty one is "×", folded.
const UNITS: &[&str] = &["", "x", "ly"];
const BEFORE_AN_ADDRESS: &[&str] = &["deliver to", "giao toi"];
const PICK_UP: &[&str] = &["pick up", "pickup", "toi lay", "ghe lay"];

/// The input of `request_order`.
#[derive(Serialize)]
pub struct Slip {
    pub items: Vec<Wanted>,
    /// `None` for pick-up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    pub phone: Phone,
}

#[derive(Clone, Serialize)]
pub struct Wanted {
    name: String,
    quantity: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Slip {
    /// From "2 bạc xỉu ít đá và 1 cà phê đen, 45 Lê Lợi, 0901000003": items, place and phone, in that order.
    pub fn from_message(message: &str, menu: &[Dish]) -> Option<Self> {
        let (items, rest) = message.split_once(',')?;
        let (place, phone) = rest.rsplit_once(',')?;
        let is_pick_up = has_any_phrase(&fold_words(place), PICK_UP);
        let address = text_after(place, BEFORE_AN_ADDRESS).unwrap_or(place.trim().to_owned());
        // Otherwise a note or a further item after the first comma would be taken for the address.
        let is_address = address.starts_with(|first: char| first.is_ascii_digit())
            && item(place, menu).is_none();
        (is_pick_up || is_address).then_some(Self {
            items: items_in(items, menu)?,
            address: (!is_pick_up).then_some(address),
            phone: Mentions::in_text(phone).phones.pop()?,
        })
    }

    /// From the English lines of a draft, or of an order's `details`.
    pub fn from_lines(lines: &str, menu: &[Dish]) -> Option<Self> {
        let after = |label| lines.lines().filter_map(move |line| line.strip_prefix(label));
        let items = after("• ").map(|line| item(line.rsplit_once(": ")?.0, menu));
        Some(Self {
            items: items.collect::<Option<_>>()?,
            address: after("Deliver to: ").next().map(str::to_owned),
            phone: after("Phone: ").next()?.parse().ok()?,
        })
    }
}

/// `None` unless every item can be read, so that none is left out unnoticed.
pub fn items_in(text: &str, menu: &[Dish]) -> Option<Vec<Wanted>> {
    let words: Vec<_> = text.split_whitespace().collect();
    let pieces = words.split(|word| is_one_of(word, BETWEEN_ITEMS));
    pieces.map(|piece| item(&piece.join(" "), menu)).collect()
}

/// The first quantity, the dish after it, and the rest as its note.
pub fn item(text: &str, menu: &[Dish]) -> Option<Wanted> {
    let mut words = text.split_whitespace();
    let quantity = words.find_map(quantity)?;
    let words: Vec<_> = words.skip_while(|word| is_one_of(word, UNITS)).collect();
    let (dish, note) = (1..=words.len()).rev().find_map(|length| {
        let name = fold_words(&words[..length].join(" "));
        Some((menu.iter().find(|dish| dish.is_called(&name))?, &words[length..]))
    })?;
    let note = note.join(" ").trim_matches(['(', ')']).to_owned();
    if item(&note, menu).is_some() {
        return None;
    }
    let note = Some(note).filter(|note| !note.is_empty());
    Some(Wanted { name: dish.name.to_owned(), quantity, note })
}

/// What follows the first of the folded `phrases`, as it was typed.
pub fn text_after(text: &str, phrases: &[&str]) -> Option<String> {
    let words: Vec<_> = text.split_whitespace().collect();
    let folded: Vec<_> = words.iter().map(|word| fold_words(word)).collect();
    let end = (1..words.len()).find(|&end| has_any_phrase(&folded[..end].join(" "), phrases))?;
    Some(words[end..].join(" ").trim_end_matches('.').to_owned())
}

fn quantity(word: &str) -> Option<u16> {
    if is_one_of(word, &["a", "an"]) { Some(1) } else { word.parse().ok() }
}

fn is_one_of(word: &str, folded: &[&str]) -> bool {
    folded.contains(&&*fold_words(word))
}
