//! What an order costs, and whether the shop can take it. The bot and staff's form both price with it.

use jiff::{SignedDuration, civil::DateTime};

use super::promotions;
use crate::{
    catalogue::spelling,
    config::Profile,
    domain::{
        Dong, Item, OrderDetails, Promotion, Refusal, When,
        text::{clean, fold_words, without_brackets},
    },
};

pub const MAX_ITEMS: usize = 30;
/// The longest note, name, address or time.
pub const MAX_TEXT_CHARS: usize = 200;
const MAX_QUANTITY: u32 = 50;
const MAX_QUANTITY_FOR_STAFF: u32 = 9999;
/// How far in the past a wanted time may be, since it can pass while the customer reads the summary.
const MAX_TIME_PAST: SignedDuration = SignedDuration::from_mins(30);
/// Folded phrases that mean "as soon as possible". If kept as a time in words, they would skip the check of
/// opening hours.
#[rustfmt::skip]
const MEANS_NOW: [&str; 14] = [
    "now", "right now", "asap", "as soon as possible", "immediately", "ngay", "bay gio", "ngay bay gio", "luon",
    "giao ngay", "giao luon", "lay ngay", "som nhat", "cang som cang tot",
];

/// Folded phrases that mean pick-up. If kept as an address, they would bring a delivery fee.
#[rustfmt::skip]
const MEANS_PICK_UP: [&str; 14] = [
    "pick up", "pickup", "at the shop", "pick up at the shop", "tai quan", "tai cua hang", "lay tai quan",
    "lay tai cua hang", "tu lay", "den lay", "toi lay", "tu den lay", "tu toi lay", "ghe lay",
];

/// The shop's prices as they are now, for one kind of buyer. `lines` prices the items.
#[derive(Clone, Copy)]
pub struct Pricing<'a> {
    pub profile: &'a Profile,
    pub(super) max_quantity: u32,
}

impl<'a> Pricing<'a> {
    pub fn for_customer(profile: &'a Profile) -> Self {
        Self { profile, max_quantity: MAX_QUANTITY }
    }

    pub fn for_staff(profile: &'a Profile) -> Self {
        Self { profile, max_quantity: MAX_QUANTITY_FOR_STAFF }
    }

    /// The delivery zone as the shop file names it. `None` for pick-up, and in a shop without zones.
    pub fn zone(&self, asked: Option<&str>, is_delivered: bool) -> Result<Option<String>, Refusal> {
        let zones = self.profile.delivery_zones.keys();
        if !is_delivered || zones.len() == 0 {
            return Ok(None);
        }
        match spelling::called(zones.clone(), asked.unwrap_or_default(), |zone| [*zone])[..] {
            [zone] => Ok(Some(zone.clone())),
            _ => Err(Refusal::ZoneNeeded { choices: zones.cloned().collect() }),
        }
    }

    /// The promotion for an order with these `items`: the one that it `had`, unless another code is asked for.
    pub fn promotion(
        &self,
        asked: Option<&str>,
        items: &[Item],
        had: Option<&Promotion>,
    ) -> Result<Option<Promotion>, Refusal> {
        let is_new =
            |code: &&str| had.is_none_or(|had| spelling::key(&had.code) != spelling::key(code));
        match asked.filter(is_new) {
            Some(code) => promotions::find(code, Item::sum(items), self.profile).map(Some),
            None => Ok(had.cloned()),
        }
    }

    /// Sets the order's delivery fee. In the same zone it keeps the fee that it `had`, unless that should now be
    /// free or no longer is.
    pub fn with_fee(&self, order: OrderDetails, had: Option<&OrderDetails>) -> OrderDetails {
        if order.address.is_none() {
            return OrderDetails {
                delivery_fee: None,
                fee_set_by_staff: false,
                zone: None,
                ..order
            };
        }
        let goods = Item::sum(&order.items);
        let due = self.profile.delivery_fee_for(goods, order.zone.as_deref());
        let had = had
            .filter(|had| had.address.is_some() && !had.fee_set_by_staff && had.zone == order.zone);
        let delivery_fee = match had {
            _ if order.fee_set_by_staff => order.delivery_fee,
            Some(had) if goods == Item::sum(&had.items) => had.delivery_fee,
            Some(had) if had.delivery_fee == Some(Dong(0)) && goods > Item::sum(&had.items) => {
                had.delivery_fee
            }
            Some(had) if due != Some(Dong(0)) && had.delivery_fee != Some(Dong(0)) => {
                had.delivery_fee
            }
            // Its zone is no longer in the shop file, which leaves no other fee to charge.
            Some(had) if due.is_none() && had.zone.is_some() => had.delivery_fee,
            _ => due,
        };
        OrderDetails { delivery_fee, ..order }
    }

    /// Fails if the order is wanted for a time that has passed, or when the shop is closed.
    pub fn check_time(&self, wanted: When) -> Result<(), Refusal> {
        let (now, hours) = (self.profile.now(), self.profile.opening_hours());
        let time = match wanted {
            When::InWords => return Ok(()),
            When::At(time) if now.duration_since(time) > MAX_TIME_PAST => {
                return Err(Refusal::TimeHasPassed);
            }
            When::At(time) => time.max(now),
            When::AsSoonAsPossible => now,
        };
        match hours.is_open_at(time) {
            true => Ok(()),
            false => Err(Refusal::Closed { opens_at: hours.next_opening(time) }),
        }
    }
}

/// Puts free text on one line and without square brackets, so that it cannot pass for another line of the summary,
/// or for the system's words when the model reads the order. Blank text becomes `None`.
pub fn one_line(text: Option<String>) -> Result<Option<String>, Refusal> {
    let line = clean(&text.unwrap_or_default()).split_whitespace().collect::<Vec<_>>().join(" ");
    if line.chars().count() > MAX_TEXT_CHARS {
        return Err(Refusal::TextTooLong);
    }
    Ok(Some(without_brackets(&line)).filter(|line| !line.is_empty()))
}

/// An address as an order holds it: `None` for pick-up.
pub fn delivery_address(text: Option<String>) -> Result<Option<String>, Refusal> {
    Ok(one_line(text)?.filter(|words| !MEANS_PICK_UP.contains(&&*fold_words(words))))
}

/// A time as an order holds it: in [`When::FORMAT`] if it is an exact one, and `None` for now.
pub fn wanted_time(text: Option<String>) -> Result<Option<String>, Refusal> {
    let words = one_line(text)?.filter(|words| !MEANS_NOW.contains(&&*fold_words(words)));
    // A date alone would read as midnight.
    let exact =
        words.as_ref().filter(|words| words.contains(':')).and_then(|words| words.parse().ok());
    Ok(exact.map(|time: DateTime| time.strftime(When::FORMAT).to_string()).or(words))
}
