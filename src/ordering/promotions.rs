//! Whether an order may have a promotion code.

use crate::{
    catalogue::spelling,
    config::Profile,
    domain::{BookedOrder, CustomerId, Dong, Phone, Promotion, Refusal, Request},
    store::{BookIndex, Store, StoreError},
};

/// How far back a customer's orders are read for an earlier use of a code.
const MAX_ORDERS_READ: usize = 200;

/// The promotion with this code, if it holds today for goods of this price.
pub fn find(code: &str, goods: Dong, profile: &Profile) -> Result<Promotion, Refusal> {
    let found = spelling::called(profile.promotions.iter(), code, |(code, _)| [*code]);
    let [(code, terms)] = found[..] else { return Err(Refusal::UnknownPromotion) };
    if terms.until.is_some_and(|last_day| last_day < profile.today()) {
        return Err(Refusal::PromotionOver);
    } else if goods < terms.from_total {
        return Err(Refusal::PromotionFrom { total: terms.from_total });
    }
    Ok(Promotion { code: code.clone(), reduction: terms.reduction, from_total: terms.from_total })
}

/// Whether the request would give a code to a customer who has used it up. For a change, that is whoever
/// the `booked` order belongs to, and not the chat that asks.
pub async fn would_repeat(
    request: &Request,
    booked: Option<&BookedOrder>,
    asker: &CustomerId,
    profile: &Profile,
    store: &Store,
) -> Result<bool, StoreError> {
    let Some((promotion, order)) = request.new_promotion() else { return Ok(false) };
    let (chat, phone) = match booked {
        Some(booked) => (booked.chat.as_ref(), booked.details.phone.as_ref()),
        None => (Some(asker), order.phone.as_ref()),
    };
    is_used_up(promotion, chat, phone, profile, store).await
}

/// Whether the code is for one order a customer, and this chat or phone has such an order that stands.
///
/// A summary is checked without the phone, or typing someone's phone would show whether they have ordered.
pub async fn is_used_up(
    promotion: &Promotion,
    chat: Option<&CustomerId>,
    phone: Option<&Phone>,
    profile: &Profile,
    store: &Store,
) -> Result<bool, StoreError> {
    if !profile.promotions.get(&promotion.code).is_some_and(|terms| terms.once_per_customer) {
        return Ok(false);
    }
    for index in [chat.map(BookIndex::Chat), phone.map(BookIndex::Phone)].into_iter().flatten() {
        let orders = store.book(index, None, None, MAX_ORDERS_READ).await?;
        let standing = orders.iter().filter(|order| !order.stage.is_called_off());
        if standing.flat_map(|order| &order.details.promotion).any(|it| it.code == promotion.code) {
            return Ok(true);
        }
    }
    Ok(false)
}
