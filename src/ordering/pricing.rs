//! What an order costs, and whether the shop can take it. The bot and staff's form both price with it.

use std::collections::BTreeSet;

use jiff::{SignedDuration, civil::DateTime};

use crate::{
    config::Profile,
    domain::{
        Dong, Item, OrderDetails, Refusal, StaffSettings, When,
        text::{clean, fold_words},
    },
};

pub const MAX_ITEMS: usize = 30;
/// The longest note, name, address or time.
pub const MAX_TEXT_CHARS: usize = 200;
const MAX_QUANTITY: u32 = 50;
const MAX_QUANTITY_FOR_STAFF: u32 = 9999;
/// A time may pass while the customer reads the summary.
const MAX_TIME_PAST: SignedDuration = SignedDuration::from_mins(30);
/// Folded. Kept as words, they would get an order for now past a closed door.
#[rustfmt::skip]
const MEANS_NOW: [&str; 14] = [
    "now", "right now", "asap", "as soon as possible", "immediately", "ngay", "bay gio", "ngay bay gio", "luon",
    "giao ngay", "giao luon", "lay ngay", "som nhat", "cang som cang tot",
];

/// Folded. Taken for an address, they would be charged for delivery.
#[rustfmt::skip]
const MEANS_PICK_UP: [&str; 14] = [
    "pick up", "pickup", "at the shop", "pick up at the shop", "tai quan", "tai cua hang", "lay tai quan",
    "lay tai cua hang", "tu lay", "den lay", "toi lay", "tu den lay", "tu toi lay", "ghe lay",
];

/// An item as it was asked for, not yet checked against the menu.
pub struct UnpricedItem {
    pub name: String,
    pub quantity: i64,
    pub note: Option<String>,
    /// Only staff name a price. With one, the item need not be on the menu.
    pub price: Option<Dong>,
    /// What this line cost before, which tells it from another line of the same item.
    pub old_price: Option<Dong>,
}

/// The menu as it is now, for one kind of buyer.
#[derive(Clone, Copy)]
pub struct Pricing<'a> {
    pub profile: &'a Profile,
    /// `None` for staff, who may sell what is switched off.
    sold_out: Option<&'a BTreeSet<String>>,
    max_quantity: u32,
}

impl From<&Item> for UnpricedItem {
    fn from(item: &Item) -> Self {
        let Item { name, quantity, note, price, .. } = item.clone();
        Self { name, quantity: quantity.into(), note, price: None, old_price: Some(price) }
    }
}

impl<'a> Pricing<'a> {
    pub fn for_customer(profile: &'a Profile, settings: &'a StaffSettings) -> Self {
        Self { profile, sold_out: Some(&settings.sold_out), max_quantity: MAX_QUANTITY }
    }

    pub fn for_staff(profile: &'a Profile) -> Self {
        Self { profile, sold_out: None, max_quantity: MAX_QUANTITY_FOR_STAFF }
    }

    /// Gives each item the menu's name and a price, or fails at the first that cannot be sold.
    ///
    /// Units that the order `had` keep their prices and need no stock. Only the rest are sold anew, on a line
    /// of their own if the price has changed.
    pub fn items(&self, asked: Vec<UnpricedItem>, had: &[Item]) -> Result<Vec<Item>, Refusal> {
        if !(1..=MAX_ITEMS.max(had.len())).contains(&asked.len()) {
            return Err(Refusal::ItemCount);
        }
        let (mut unclaimed, mut lines) = (had.to_vec(), Vec::new());
        for item in asked {
            lines.extend(self.lines(item, &mut unclaimed)?);
        }
        Ok(lines)
    }

    /// As [`Self::items`], for items that were priced before.
    pub fn items_again(&self, items: &[Item], had: &[Item]) -> Result<Vec<Item>, Refusal> {
        self.items(items.iter().map(Into::into).collect(), had)
    }

    /// Sets the order's delivery fee. It keeps the fee that it `had`, unless that should now be free or no longer is.
    pub fn with_fee(&self, order: OrderDetails, had: Option<&OrderDetails>) -> OrderDetails {
        if order.address.is_none() {
            return OrderDetails { delivery_fee: None, fee_set_by_staff: false, ..order };
        }
        let goods = Item::sum(&order.items);
        let due = self.profile.delivery_fee_for(goods);
        let delivery_fee = match had.filter(|had| had.address.is_some() && !had.fee_set_by_staff) {
            _ if order.fee_set_by_staff => order.delivery_fee,
            Some(had) if goods == Item::sum(&had.items) => had.delivery_fee,
            Some(had) if had.delivery_fee == Some(Dong(0)) && goods > Item::sum(&had.items) => {
                had.delivery_fee
            }
            Some(had) if due != Some(Dong(0)) && had.delivery_fee != Some(Dong(0)) => {
                had.delivery_fee
            }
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

    fn lines(&self, asked: UnpricedItem, unclaimed: &mut [Item]) -> Result<Vec<Item>, Refusal> {
        let (name, note) = (self.name_of(&asked, unclaimed)?, one_line(asked.note)?);
        let is_same_line = |item: &&mut Item| {
            item.name == name && asked.old_price.is_none_or(|price| price == item.price)
        };
        let mut earlier: Vec<_> = unclaimed.iter_mut().filter(is_same_line).collect();
        earlier.sort_by_key(|item| item.note != note);
        let most = self.max_quantity.max(earlier.iter().map(|item| item.quantity).sum());
        let quantity =
            u32::try_from(asked.quantity).ok().filter(|count| (1..=most).contains(count));
        let mut left = quantity.ok_or(Refusal::Quantity { most })?;

        let by = earlier.first().filter(|item| item.note == note).and_then(|item| item.by.clone());
        let mut lines = Vec::<Item>::new();
        let mut add = |quantity, price| match lines.iter_mut().find(|line| line.price == price) {
            Some(line) => line.quantity += quantity,
            None => lines.push(Item {
                name: name.clone(),
                quantity,
                price,
                note: note.clone(),
                by: by.clone(),
            }),
        };
        for item in earlier {
            let kept = left.min(item.quantity);
            if kept > 0 {
                add(kept, asked.price.unwrap_or(item.price));
                (left, item.quantity) = (left - kept, item.quantity - kept);
            }
        }
        if left > 0 {
            add(left, asked.price.map_or_else(|| self.price_of(&name), Ok)?);
        }
        Ok(lines)
    }

    /// The name as the order or the menu has it.
    fn name_of(&self, asked: &UnpricedItem, had: &[Item]) -> Result<String, Refusal> {
        if had.iter().any(|item| item.name == asked.name) {
            return Ok(asked.name.clone());
        }
        let folded = fold_words(&asked.name);
        match self.profile.menu.called(&asked.name)[..] {
            [listed] => Ok(listed.name.to_owned()),
            [] if let Some(item) = had.iter().find(|item| fold_words(&item.name) == folded) => {
                Ok(item.name.clone())
            }
            _ if asked.price.is_some() => {
                one_line(Some(asked.name.clone()))?.ok_or(Refusal::ItemCount)
            }
            [] => Err(Refusal::NotOnMenu { asked: asked.name.clone() }),
            _ => Err(Refusal::SeveralOnMenu { asked: asked.name.clone() }),
        }
    }

    fn price_of(&self, name: &str) -> Result<Dong, Refusal> {
        let listed = self.profile.menu.called(name).into_iter().find(|item| item.name == name);
        let listed = listed.ok_or_else(|| Refusal::NotOnMenu { asked: name.to_owned() })?;
        match self.sold_out.is_some_and(|sold_out| sold_out.contains(name)) {
            true => Err(Refusal::SoldOut { menu_name: name.to_owned() }),
            false => Ok(listed.price),
        }
    }
}

/// Puts free text on one line, so that it cannot pass for another line of the summary. Blank text becomes `None`.
pub fn one_line(text: Option<String>) -> Result<Option<String>, Refusal> {
    let line = clean(&text.unwrap_or_default()).split_whitespace().collect::<Vec<_>>().join(" ");
    if line.chars().count() > MAX_TEXT_CHARS {
        return Err(Refusal::TextTooLong);
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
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
