//! Reads orders out of the console's pages and the export.

use std::collections::HashMap;

use super::{
    customers::{CHATS, conversation},
    order::{Bill, Book, Lines, Order, PICK_UP, Status, dong, number_in},
};
use crate::support::{Browser, between};

pub const ORDERS: &str = "/console/orders";

/// What staff see at one moment.
pub struct Pages {
    pub orders: String,
    pub needs_attention: String,
    /// The chat whose `conversation` is open.
    pub chat: usize,
    pub conversation: String,
    pub export: Vec<HashMap<String, String>>,
}

/// A placed order, a waiting change or a draft, on a conversation's page.
pub struct Card<'a>(pub &'a str);

impl Pages {
    pub fn load(owner: &Browser, chat: usize) -> Self {
        let export = owner.post("/console/orders/export", &[]).body;
        let mut rows = csv::Reader::from_reader(export.as_bytes());
        Self {
            orders: owner.page(ORDERS),
            needs_attention: owner.page("/console/"),
            chat,
            conversation: owner.page(&conversation(chat)),
            export: rows.deserialize().map(Result::unwrap).collect(),
        }
    }

    /// As the Orders page has it.
    pub fn book(&self) -> Book {
        let order = |card: &str| Order {
            bill: bill(card).unwrap(),
            address: address(card),
            status: Status::of(between(between(card, "class=\"tag ", "</span>"), ">", "<"))
                .unwrap(),
            chat: (0..CHATS.len())
                .find(|&chat| between(card, "byline", "</small>").contains(&conversation(chat))),
        };
        articles(&self.orders).map(|card| (number_in(card).unwrap(), order(card))).collect()
    }

    pub fn order_card(&self, number: &str) -> &str {
        between(&self.orders, &format!("<article id=\"{number}\""), "</article>")
    }

    pub fn revenue(&self) -> i64 {
        dong(between(&self.orders, "Revenue</dt>", "</dd>"))
    }

    pub fn cards(&self) -> impl Iterator<Item = Card<'_>> {
        cards(&self.conversation)
    }

    pub fn is_taken_over(&self) -> bool {
        self.conversation.contains("/hand_back\"")
    }
}

impl Card<'_> {
    pub fn is_draft(&self) -> bool {
        self.0.contains("Not confirmed by the customer")
    }

    pub fn is_waiting_change(&self) -> bool {
        !self.is_draft() && !self.title().contains("New order")
    }

    pub fn number(&self) -> Option<String> {
        number_in(self.title())
    }

    /// The order as it will be if staff say yes. A change that cannot be made has none.
    pub fn result(&self) -> Option<Bill> {
        match self.title().contains("New order") {
            true => bill(self.0),
            false => bill(self.0.split_once("<h3")?.1),
        }
    }

    fn title(&self) -> &str {
        between(self.0, "<h2", "</h2>")
    }
}

fn articles(page: &str) -> impl Iterator<Item = &str> {
    page.split("<article ").skip(1).map(|rest| rest.split("</article>").next().unwrap())
}

pub fn cards(page: &str) -> impl Iterator<Item = Card<'_>> {
    articles(page).filter(|card| card.starts_with("id=\"request-")).map(Card)
}

/// The first bill in this HTML.
pub fn bill(html: &str) -> Option<Bill> {
    let list = html.split_once("<ul class=\"bill\">")?.1.split("</ul>").next()?;
    let mut bill = Bill { lines: Lines::default(), ..Bill::default() };
    for row in list.split("<li").skip(1) {
        let row = row.replace("<em class=\"text\">", " (").replace("</em>", ")");
        let texts = row.split('<').filter_map(|tag| Some(tag.split_once('>')?.1.trim()));
        match texts.filter(|text| !text.is_empty()).collect::<Vec<_>>()[..] {
            ["Discount", amount] => bill.discount = dong(amount),
            ["Delivery", amount] => bill.fee = dong(amount),
            ["Total", amount] => bill.total = dong(amount),
            [times, label, amount] => bill.lines.add(&format!("{times} {label}"), dong(amount)),
            _ => panic!("not a row of a bill: {row}"),
        }
    }
    Some(bill)
}

fn address(card: &str) -> String {
    let address = card.split_once("Deliver to</dt>").map(|(_, rest)| between(rest, ">", "<"));
    address.unwrap_or(PICK_UP).to_owned()
}
