//! What the model is told after the history, with every message: the time, today's note, the stock, and what this
//! chat has under way. None of it is in the cached prompt, so a change to it costs nothing.
//!
//! Orders are in the very words that the customer gets, so that both see the same.

use crate::{
    config::Profile,
    domain::{ChatOrders, Language::En, When, text::without_brackets},
    sentences::{order_lines, purpose, request_lines},
    tools::Context,
};

pub async fn describe(context: &Context<'_>) -> String {
    let note = context.staff_settings.current_note().map(|note| {
        format!(
            "The owner's note for today, which prevails over all else:\n<today>\n{}\n</today>",
            note.text
        )
    });
    let notes = note.into_iter().chain(stock(context).await).chain(under_way(context.chat));
    let comment =
        context.capabilities.is_for_comment.then(|| include_str!("comment.txt").to_owned());
    notes
        .chain(comment)
        .fold(clock(context.profile), |text, note| format!("{text}\n[{}]", without_brackets(&note)))
}

pub fn clock(profile: &Profile) -> String {
    let (now, hours) = (profile.now(), profile.opening_hours());
    let time = now.strftime("[Now: %A %F %R]").to_string();
    if hours.is_open_at(now) {
        return time;
    }
    let until =
        hours.next_opening(now).map(|time| format!(" until {}", time.strftime(When::FORMAT)));
    format!("{time}\n[The shop is closed{}]", until.unwrap_or_default())
}

/// Of the products and options that the prompt lists. A search gives that of the others.
async fn stock(context: &Context<'_>) -> Vec<String> {
    let catalogue = &context.profile.catalogue;
    let offers = || catalogue.listed().iter().flat_map(|product| product.offers());
    let Ok(stock) = context.availability(offers().collect()).await else {
        return vec!["Stock cannot be checked just now".to_owned()];
    };
    let (mut sold_out, mut counted) = (Vec::new(), Vec::new());
    for offer in offers() {
        match stock.left(offer) {
            Some(0) => sold_out.push(offer.name()),
            Some(left) => counted.push(format!("{} × {left}", offer.name())),
            None => {}
        }
    }
    sold_out
        .extend(catalogue.options.labels().filter(|it| stock.is_option_off(it)).map(str::to_owned));
    let lists = [("Sold out", sold_out), ("Left in stock", counted)].into_iter();
    lists
        .filter(|(_, names)| !names.is_empty())
        .map(|(what, names)| format!("{what}: {}", names.join("; ")))
        .collect()
}

fn under_way(chat: &ChatOrders) -> Vec<String> {
    let mut notes = Vec::new();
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
    notes
}
