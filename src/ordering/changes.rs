//! Changes to an order of the book. A change is the whole revised order, against the order that the customer saw.

use super::{UnpricedItem, pricing::Pricing};
use crate::{
    domain::{
        BookedOrder, Change, ChatOrders, CustomerId, Item, OrderChange, OrderDetails, PayBy, Phone,
        Refusal, Remark, Stage, audit::ProofKind,
    },
    sentences,
};

/// The edits that a customer asks for. `None` leaves a field as it is.
#[derive(Default)]
pub struct Edits {
    /// Replaces all of the order's items.
    pub items: Option<Vec<UnpricedItem>>,
    pub added_items: Vec<UnpricedItem>,
    /// `Some(None)` for pick-up.
    pub address: Option<Option<String>>,
    /// `Some(None)` for as soon as possible.
    pub when: Option<Option<String>>,
    pub name: Option<String>,
    pub phone: Option<Phone>,
    pub pay_by: Option<PayBy>,
    pub zone: Option<String>,
    /// A promotion code.
    pub promotion: Option<String>,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.only_adds() && self.added_items.is_empty()
    }

    pub fn only_adds(&self) -> bool {
        matches!(
            self,
            Self {
                items: None,
                address: None,
                when: None,
                name: None,
                phone: None,
                pay_by: None,
                zone: None,
                promotion: None,
                ..
            }
        )
    }
}

/// A change to an order whose lines this customer cannot revise: one of the shop's own system, where staff make
/// it, or one that a phone alone leads to. Anything but an addition is put into words.
pub fn as_request(
    edits: Edits,
    other: Option<String>,
    pricing: Pricing,
) -> Result<Change, Refusal> {
    let (only_adds, language) = (edits.only_adds() && other.is_none(), pricing.profile.language);
    let added = match edits.added_items.is_empty() {
        true => Vec::new(),
        false => pricing.items(edits.added_items, &[])?,
    };
    if only_adds {
        return Ok(Change::Add(added));
    }
    // An empty address and time are hidden ones, so only what the customer gave differs from them.
    let unknown = OrderDetails {
        address: Some(String::new()),
        when: Some(String::new()),
        ..OrderDetails::default()
    };
    let wanted = OrderDetails {
        items: added,
        address: edits.address.unwrap_or(unknown.address.clone()),
        when: edits.when.unwrap_or(unknown.when.clone()),
        name: edits.name,
        phone: edits.phone,
        pay_by: edits.pay_by,
        ..OrderDetails::default()
    };
    if wanted.when != unknown.when {
        pricing.check_time(wanted.wanted())?;
    }
    let items = edits.items.map(|items| pricing.items(items, &[])).transpose()?;
    let items = items.map(|items| sentences::new_list(&items, language));
    let words = items.into_iter().chain(sentences::differences(&unknown, &wanted, language));
    let words = words.chain(edits.zone).chain(edits.promotion).chain(other);
    Ok(Change::Other(words.collect::<Vec<_>>().join("; ")))
}

/// The order as a customer with this proof is shown it.
pub fn as_seen(order: &BookedOrder, proof: ProofKind) -> OrderDetails {
    match proof {
        ProofKind::ChatId => order.details.for_own_chat(),
        _ => order.details.anonymous(),
    }
}

/// Fills `asked` in with the order as `edits` leave it. They build on what this chat has already asked for.
pub fn revise(
    asked: OrderChange,
    order: &BookedOrder,
    edits: Edits,
    chat: &ChatOrders,
    pricing: Pricing,
) -> Result<OrderChange, Refusal> {
    let was = as_seen(order, asked.proof);
    let mut base = was.clone();
    for (_, earlier) in chat.waiting_changes().filter(|(_, it)| it.order_id == asked.order_id) {
        match earlier.revision() {
            Some((seen, revised)) if is_same_except_pay_by(seen, &was) => {
                let pay_by =
                    if revised.pay_by == seen.pay_by { was.pay_by } else { revised.pay_by };
                base = OrderDetails { pay_by, ..revised.clone() };
            }
            Some(_) => {}
            None => base.items.extend_from_slice(earlier.change.items()),
        }
    }
    let mut items = edits.items.unwrap_or_else(|| base.items.iter().map(Into::into).collect());
    items.extend(edits.added_items);
    let items = pricing.items(items, &was.items)?;
    let address = edits.address.unwrap_or(base.address.clone());
    // A new address may lie in another zone, so the old one does not carry over.
    let zone = match address == base.address && edits.zone.is_none() {
        true => base.zone,
        false => pricing.zone(edits.zone.as_deref(), address.is_some())?,
    };
    let revised = OrderDetails {
        promotion: pricing.promotion(
            edits.promotion.as_deref(),
            &items,
            base.promotion.as_ref(),
        )?,
        items,
        address,
        zone,
        when: edits.when.unwrap_or(base.when),
        name: edits.name.or(base.name),
        phone: edits.phone.or(base.phone),
        pay_by: edits.pay_by.or(base.pay_by),
        ..was.clone()
    };
    with_revision(asked, was, revised, pricing)
}

/// Checks a revised order, sets its fee, and makes it what `asked` asks for.
pub fn with_revision(
    asked: OrderChange,
    was: OrderDetails,
    revised: OrderDetails,
    pricing: Pricing,
) -> Result<OrderChange, Refusal> {
    let revised = pricing.with_fee(revised, Some(&was));
    let differences = sentences::differences(&was, &revised, pricing.profile.language);
    if differences.is_empty() {
        return Err(Refusal::NothingToChange);
    }
    if revised.when != was.when {
        pricing.check_time(revised.wanted())?;
    }
    let only_adds = Item::missing_from(&was.items, &revised.items).is_empty()
        && was.has_same_contact(&revised)
        && (was.pay_by, &was.zone, &was.promotion)
            == (revised.pay_by, &revised.zone, &revised.promotion);
    let change = match only_adds {
        true => Change::Add(Item::missing_from(&revised.items, &was.items)),
        false => Change::Other(differences.join("; ")),
    };
    Ok(OrderChange { change, was: Some(was.into()), revised: Some(revised.into()), ..asked })
}

/// The order after the change that `asker` asked for.
pub fn apply(
    asked: &OrderChange,
    order: &BookedOrder,
    asker: &CustomerId,
    pricing: Pricing,
) -> Result<BookedOrder, Refusal> {
    if asked.change == Change::Cancel && order.stage == Stage::Cancelled {
        return Ok(order.clone());
    } else if !order.stage.is_in_shop() {
        return Err(Refusal::LeftTheShop);
    }
    let other_chat = Some(asker).filter(|&asker| order.chat.as_ref() != Some(asker));
    let mut details = order.details.clone();
    match (asked.revision(), &asked.change) {
        (Some((was, revised)), _) => {
            let now = as_seen(order, asked.proof);
            let revised = match is_same(was, &now) {
                true => revised.clone(),
                false => pricing.with_fee(rebase(was, revised, &now, &details)?, Some(&now)),
            };
            details = restore_hidden(&revised, details, other_chat);
            if other_chat.is_some() && !now.has_same_contact(&revised) {
                details.contact_by = other_chat.cloned();
            }
        }
        (None, Change::Cancel) => return Ok(order.at_stage(Stage::Cancelled)),
        (None, Change::Add(items)) => {
            details.items.extend(items.iter().map(|item| with_note_author(item, other_chat)));
            details = pricing.with_fee(details, Some(&order.details));
        }
        (None, Change::Other(words)) => {
            details.remarks.push(Remark { text: words.clone(), by: other_chat.cloned() })
        }
    }
    Ok(order.with_details(details))
}

/// Checks that the customer can still confirm a change: the order is in the shop, and as their summary showed it.
pub fn check_unchanged(asked: &OrderChange, order: &BookedOrder) -> Result<(), Refusal> {
    let now = as_seen(order, asked.proof);
    match asked.revision() {
        _ if !order.stage.is_in_shop() => Err(Refusal::LeftTheShop),
        Some((was, _)) if !is_same_except_pay_by(was, &now) => Err(Refusal::OrderChanged),
        _ => Ok(()),
    }
}

/// Carries a change over to an order that staff have edited since. Fails if both altered one thing differently.
/// `now` is the order as the asker may see it, and `whole` has the address and time that are hidden from them.
fn rebase(
    was: &OrderDetails,
    revised: &OrderDetails,
    now: &OrderDetails,
    whole: &OrderDetails,
) -> Result<OrderDetails, Refusal> {
    fn pick<T: Clone + PartialEq>(was: &T, revised: &T, now: &T) -> Result<T, Refusal> {
        match (revised == was || revised == now, now == was) {
            (true, _) => Ok(now.clone()),
            (_, true) => Ok(revised.clone()),
            _ => Err(Refusal::OrderChanged),
        }
    }
    let has_the_items = Item::missing_from(&revised.items, &now.items).is_empty()
        && Item::missing_from(&now.items, &revised.items).is_empty();
    let address = if revised.address == whole.address { &now.address } else { &revised.address };
    let when = if revised.when == whole.when { &now.when } else { &revised.when };
    Ok(OrderDetails {
        items: pick(
            &was.items,
            if has_the_items { &now.items } else { &revised.items },
            &now.items,
        )?,
        address: pick(&was.address, address, &now.address)?,
        when: pick(&was.when, when, &now.when)?,
        name: pick(&was.name, &revised.name, &now.name)?,
        phone: pick(&was.phone, &revised.phone, &now.phone)?,
        pay_by: pick(&was.pay_by, &revised.pay_by, &now.pay_by)?,
        zone: pick(&was.zone, &revised.zone, &now.zone)?,
        promotion: pick(&was.promotion, &revised.promotion, &now.promotion)?,
        ..now.clone()
    })
}

/// Compares two orders, ignoring the tracking code, which is no part of what a customer agrees to.
fn is_same(seen: &OrderDetails, now: &OrderDetails) -> bool {
    *seen == OrderDetails { tracking_code: seen.tracking_code.clone(), ..now.clone() }
}

/// As `is_same`, also ignoring the way of paying. Asking for the QR code or sending a transfer changes that,
/// and must not invalidate a change that is under way.
fn is_same_except_pay_by(seen: &OrderDetails, now: &OrderDetails) -> bool {
    is_same(seen, &OrderDetails { pay_by: seen.pay_by, ..now.clone() })
}

/// The revised order, with the notes, address and other details that were hidden from its author put back.
/// `other_chat` is that author, unless the order is their own.
fn restore_hidden(
    revised: &OrderDetails,
    current: OrderDetails,
    other_chat: Option<&CustomerId>,
) -> OrderDetails {
    let unless_hidden =
        |new: &Option<String>, old| if new.as_deref() == Some("") { old } else { new.clone() };
    let mut unclaimed = current.items;
    let mut line = |item: &Item| {
        let is_hidden =
            |old: &Item| item.note.is_none() && (other_chat.is_some() || old.by.is_some());
        let same = unclaimed
            .iter()
            .position(|old| old.is_same_kind(item) && (old.note == item.note || is_hidden(old)));
        match same.map(|place| unclaimed.remove(place)) {
            Some(Item { note, by, .. }) => Item { note, by, ..item.clone() },
            None => with_note_author(item, other_chat),
        }
    };
    OrderDetails {
        items: revised.items.iter().map(&mut line).collect(),
        address: unless_hidden(&revised.address, current.address),
        when: unless_hidden(&revised.when, current.when),
        name: revised.name.clone().or(current.name),
        phone: revised.phone.clone().or(current.phone),
        pay_by: revised.pay_by,
        zone: revised.zone.clone(),
        promotion: revised.promotion.clone(),
        delivery_fee: revised.delivery_fee,
        fee_set_by_staff: revised.fee_set_by_staff,
        ..current
    }
}

/// Records which other chat wrote the item's note, so that erasing that chat also removes the note.
fn with_note_author(item: &Item, other_chat: Option<&CustomerId>) -> Item {
    Item { by: other_chat.filter(|_| item.note.is_some()).cloned(), ..item.clone() }
}
