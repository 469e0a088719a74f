//! What the model is told after the history, with every message: the time, and what this chat has under way.
//!
//! Orders are in the very words that the customer gets, so that both see the same.

use crate::{
    config::Profile,
    domain::{ChatOrders, Language::En, When},
    sentences::{order_lines, purpose, request_lines},
};

pub fn describe(profile: &Profile, chat: &ChatOrders) -> String {
    let (now, hours) = (profile.now(), profile.opening_hours());
    let mut notes = vec![now.strftime("Now: %A %F %R").to_string()];
    if !hours.is_open_at(now) {
        let until =
            hours.next_opening(now).map(|time| format!(" until {}", time.strftime(When::FORMAT)));
        notes.push(format!("The shop is closed{}", until.unwrap_or_default()));
    }
    notes.extend(chat.open.iter().map(|order| {
        let (stage, details) = (order.stage_words(En), order.details.for_own_chat());
        format!(
            "This chat's order {} is {stage}:\n{}\nMoney received: {} ({})",
            order.number,
            order_lines(&details, En).join("\n"),
            order.paid(),
            order.payment_status().words(En),
        )
    }));
    notes.extend(chat.waiting_changes().map(|(_, asked)| {
        let revised = asked.revised.as_ref().map(|order| order_lines(order, En).join("\n"));
        let revised = revised
            .map(|lines| format!(". A further change starts from the order with it:\n{lines}"));
        format!(
            "Staff have yet to decide the customer's request to {}{}",
            purpose(asked, En),
            revised.unwrap_or_default()
        )
    }));
    notes.extend(chat.draft.iter().map(|draft| {
        format!(
            "The customer has NOT confirmed this summary, and a typed yes no longer can. \
             If they do not want it, cancel the order_id \"draft\". If they do, call the tool again to show it anew:\n{}",
            request_lines(&draft.request, En).join("\n")
        )
    }));
    notes.iter().map(|note| format!("[{note}]")).collect::<Vec<_>>().join("\n")
}
