//! Pricing what a customer asks for, and the checks that it must pass before they are asked to confirm.

use crate::{
    config::Profile,
    domain::{Item, NewOrder, Phone, StaffSettings},
};

pub const MAX_ITEMS: usize = 30;
pub const MAX_QUANTITY: u32 = 50;
/// The longest note, address or time.
pub const MAX_TEXT_CHARS: usize = 200;
/// How many of one customer's requests may wait for staff.
const MAX_UNDECIDED: usize = 5;

/// An item as it was asked for, not yet checked against the menu.
pub struct UnpricedItem {
    pub name: String,
    pub quantity: i64,
    pub note: Option<String>,
}

/// Why an order or a change cannot be put to the customer.
#[derive(Debug, PartialEq)]
pub enum InvalidRequest {
    /// No items, or more than [`MAX_ITEMS`].
    ItemCount,
    NotOnMenu {
        asked: String,
    },
    SeveralOnMenu {
        asked: String,
    },
    SoldOut {
        menu_name: String,
    },
    /// Less than 1, or more than [`MAX_QUANTITY`].
    Quantity,
    TextTooLong,
    GroupChat,
    TooManyUndecided,
}

/// Gives each item the menu's name and price. Fails at the first that cannot be sold.
pub fn price_items(
    items: Vec<UnpricedItem>,
    profile: &Profile,
    staff_settings: &StaffSettings,
) -> Result<Vec<Item>, InvalidRequest> {
    if !(1..=MAX_ITEMS).contains(&items.len()) {
        return Err(InvalidRequest::ItemCount);
    }
    items.into_iter().map(|item| price_item(item, profile, staff_settings)).collect()
}

fn price_item(
    UnpricedItem { name, quantity, note }: UnpricedItem,
    profile: &Profile,
    staff_settings: &StaffSettings,
) -> Result<Item, InvalidRequest> {
    let listed = match profile.menu.called(&name)[..] {
        [listed] => listed,
        [] => return Err(InvalidRequest::NotOnMenu { asked: name }),
        _ => return Err(InvalidRequest::SeveralOnMenu { asked: name }),
    };
    if staff_settings.sold_out.contains(listed.name) {
        return Err(InvalidRequest::SoldOut { menu_name: listed.name.to_owned() });
    }
    let quantity = u32::try_from(quantity).ok().filter(|count| (1..=MAX_QUANTITY).contains(count));
    Ok(Item {
        name: listed.name.to_owned(),
        quantity: quantity.ok_or(InvalidRequest::Quantity)?,
        price: listed.price,
        note: one_line(note)?,
    })
}

/// Makes an order of priced items. With an address it gets the shop's delivery fee; without, it is for pick-up.
pub fn new_order(
    items: Vec<Item>,
    phone: Phone,
    address: Option<String>,
    when: Option<String>,
    profile: &Profile,
) -> Result<NewOrder, InvalidRequest> {
    let (address, when) = (one_line(address)?, one_line(when)?);
    let delivery_fee = address.as_ref().and_then(|_| profile.delivery_fee_for(Item::sum(&items)));
    Ok(NewOrder { items, phone: Some(phone), address, when, delivery_fee })
}

/// Puts free text on one line, so that it cannot pass for another line of the summary. Blank text becomes `None`.
pub fn one_line(text: Option<String>) -> Result<Option<String>, InvalidRequest> {
    let line = text.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    if line.chars().count() > MAX_TEXT_CHARS {
        return Err(InvalidRequest::TextTooLong);
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}

/// Checks that this chat may make another request.
pub fn check_may_request(in_group: bool, undecided_requests: usize) -> Result<(), InvalidRequest> {
    if in_group {
        return Err(InvalidRequest::GroupChat);
    }
    if undecided_requests >= MAX_UNDECIDED {
        return Err(InvalidRequest::TooManyUndecided);
    }
    Ok(())
}
