//! The whole order book as CSV, newest first.

use crate::{
    config::Profile,
    console::{PageResult, Staff, download},
    domain::{
        BookedOrder, Item, Language, Phone, When,
        audit::{Event, StaffAction},
    },
    report,
    store::BookIndex,
    web::CurrentShop,
};

/// Starts with a byte order mark, as [`report::CSV_HEADER`] does.
const HEADER: &str = "\u{feff}order_id,placed_at,status,items,delivery_fee,total,phone,address,wanted_at,changes,chat_id,discount,recipient,tracking_code,staff_note,sold_by,pay_by,paid,payment_status,zone,promotion,promotion_given\r\n";
const BATCH_SIZE: usize = 200;

pub async fn all(shop: CurrentShop, staff: Staff) -> PageResult {
    staff.require_owner()?;
    shop.store.log(&Event::by_staff(&staff.name, StaffAction::ExportOrders, None)).await?;
    let profile = staff.profile.clone();
    Ok(download::csv("orders", &staff.profile, HEADER, None, async move |before| {
        let orders = shop.store.book(BookIndex::All, None, before, BATCH_SIZE).await?;
        let next = orders.get(BATCH_SIZE - 1).map(|last| Some(last.placed_at));
        Ok((report::csv(orders.iter().map(|order| row(order, &profile))), next))
    }))
}

fn row(booked: &BookedOrder, profile: &Profile) -> [String; 22] {
    let order = &booked.details;
    let text = |words: &Option<String>| as_text(words.as_deref().unwrap_or_default());
    let remarks: Vec<_> = order.remarks.iter().map(|remark| remark.text.as_str()).collect();
    [
        booked.number.to_string(),
        profile.local_time(booked.placed_at),
        booked.stage.status(),
        order.items.iter().map(Item::label_with_note).collect::<Vec<_>>().join("; "),
        order.delivery_fee.map(|fee| fee.0.to_string()).unwrap_or_default(),
        booked.total().0.to_string(),
        order.phone.as_ref().map(spaced).unwrap_or_default(),
        text(&order.address),
        match order.wanted() {
            When::At(time) => time.strftime(When::FORMAT).to_string(),
            _ => text(&order.when),
        },
        as_text(&remarks.join("; ")),
        booked.chat.as_ref().map(ToString::to_string).unwrap_or_default(),
        order.discount_given().0.to_string(),
        text(&order.name),
        text(&order.tracking_code),
        text(&order.staff_note),
        booked.seller.to_string(),
        order.pay_by.map(|way| way.to_string()).unwrap_or_default(),
        booked.paid().0.to_string(),
        booked.payment_status().words(Language::En).to_owned(),
        text(&order.zone),
        as_text(order.promotion.as_ref().map_or("", |promotion| &promotion.code)),
        order.promotion_given().0.to_string(),
    ]
}

/// Writes a phone as `0901 000 001`, since a spreadsheet would take bare digits for a number, and drop the zero.
fn spaced(phone: &Phone) -> String {
    let digits = phone.as_str();
    let (head, tail) = digits.split_at(digits.len().saturating_sub(6));
    let (middle, last) = tail.split_at(tail.len() / 2);
    format!("{head} {middle} {last}")
}

/// Puts an apostrophe before a text without letters, since a spreadsheet would turn `12/3` into a date.
fn as_text(words: &str) -> String {
    let is_all_figures = !words.is_empty() && !words.contains(char::is_alphabetic);
    if is_all_figures { format!("'{words}") } else { words.to_owned() }
}
