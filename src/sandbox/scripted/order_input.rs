//! Reading an order: from a message in one fixed form, or from the lines that code writes of one.

use serde::Serialize;

use super::{
    items::{self, ItemInput},
    menu::Dish,
};
use crate::domain::{
    Language, Mentions, PayBy, Phone,
    text::{fold_words, has_any_phrase},
};

const BEFORE_AN_ADDRESS: &[&str] = &["deliver to", "giao toi"];
const PICK_UP: &[&str] = &["pick up", "pickup", "toi lay", "ghe lay"];
const BY_TRANSFER: &[&str] = &["transfer", "chuyen khoan", "ck"];

/// The input of `request_order`.
#[derive(Serialize)]
pub struct OrderInput {
    pub items: Vec<ItemInput>,
    /// `None` for pick-up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    pub phone: Phone,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pay_by: Option<PayBy>,
}

impl OrderInput {
    /// From "2 trà sữa L trân châu và 1 cà phê đen, 45 Lê Lợi, 0901000003, chuyển khoản": items, place and phone,
    /// in that order. The way to pay is optional, and may stand anywhere.
    pub fn from_message(message: &str, menu: &[Dish]) -> Option<Self> {
        let says_transfer = |text: &str| has_any_phrase(&fold_words(text), BY_TRANSFER);
        let is_only_payment =
            |clause: &str| says_transfer(clause) && !clause.contains(|c: char| c.is_ascii_digit());
        let clauses: Vec<_> = message.split(',').filter(|it| !is_only_payment(it)).collect();
        let [items, place @ .., phone] = &clauses[..] else { return None };
        let place = place.join(",");
        let is_pick_up = has_any_phrase(&fold_words(&place), PICK_UP);
        let address = text_after(&place, BEFORE_AN_ADDRESS).unwrap_or(place.trim().to_owned());
        // Otherwise a note or a further item after the first comma would be taken for the address.
        let is_address = address.starts_with(|first: char| first.is_ascii_digit())
            && items::one_in(&place, menu).is_none();
        (is_pick_up || is_address).then_some(Self {
            items: items::all_in(items, menu)?,
            address: (!is_pick_up).then_some(address),
            phone: Mentions::in_text(phone).phones.pop()?,
            pay_by: says_transfer(message).then_some(PayBy::Transfer),
        })
    }

    /// From the English lines of a draft, or of an order's `details`.
    pub fn from_lines(lines: &str, menu: &[Dish]) -> Option<Self> {
        let after = |label| lines.lines().filter_map(move |line| line.strip_prefix(label));
        let items = after("• ").map(|line| items::one_in(line.rsplit_once(": ")?.0, menu));
        let by_transfer = after("Payment: ").any(|way| way == PayBy::Transfer.words(Language::En));
        Some(Self {
            items: items.collect::<Option<_>>()?,
            address: after("Deliver to: ").next().map(str::to_owned),
            phone: after("Phone: ").next()?.parse().ok()?,
            pay_by: by_transfer.then_some(PayBy::Transfer),
        })
    }
}

/// What follows the first of the folded `phrases`, as it was typed.
pub fn text_after(text: &str, phrases: &[&str]) -> Option<String> {
    let words: Vec<_> = text.split_whitespace().collect();
    let folded: Vec<_> = words.iter().map(|word| fold_words(word)).collect();
    let end = (1..words.len()).find(|&end| has_any_phrase(&folded[..end].join(" "), phrases))?;
    Some(words[end..].join(" ").trim_end_matches('.').to_owned())
}
