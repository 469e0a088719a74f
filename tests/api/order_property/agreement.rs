//! Promise 7: the customer, staff and the model see the same lines, total and status.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{
    Check,
    customers::CHATS,
    ledger::{Ledger, Summary},
    order::{Bill, Book, Lines, Order, PICK_UP, Status, dong, number_in},
    pages::{self, Card, Pages},
    told::{self, Ask, News},
};
use crate::support::Turn;

/// What each order's own chat has been told of it, all messages taken together.
#[derive(Default)]
pub struct Beliefs(BTreeMap<String, Belief>);

#[derive(Debug, PartialEq)]
struct Belief {
    lines: Lines,
    total: Option<i64>,
    status: Option<Status>,
}

impl Beliefs {
    pub fn hear(&mut self, chat: usize, message: &str, ledger: &Ledger) -> Check {
        for News { number, status, total, whole, difference, list } in told::news(message) {
            let order = ledger.book.get(&number).ok_or(format!("no such order: {message}"))?;
            if order.chat != Some(chat) {
                continue;
            }
            let lines = ledger.first_lines[&number].clone();
            let belief = self.0.entry(number).or_insert(Belief { lines, total, status });
            *belief = Belief {
                lines: whole.unwrap_or(belief.lines.plus(&difference)),
                total: total.or(belief.total),
                status: status.or(belief.status),
            };
            let is_listed =
                list.is_none_or(|list| belief.lines.without_notes().are_listed_in(&list));
            ensure!(is_listed, "the customer knew of {belief:?}, and was told: {message}");
        }
        Ok(())
    }

    pub fn agree_with(&self, book: &Book) -> Check {
        for (number, Order { bill, status, .. }) in book.iter().filter(|(_, it)| it.chat.is_some())
        {
            let due = Belief {
                lines: bill.lines.clone(),
                total: Some(bill.total),
                status: Some(*status),
            };
            let belief = self.0.get(number);
            ensure!(belief == Some(&due), "{number} is {due:?}, but its chat was told {belief:?}");
        }
        Ok(())
    }
}

pub fn export_agrees(pages: &Pages, book: &Book) -> Check {
    ensure!(pages.export.len() == book.len(), "the export and Orders have different orders");
    for row in &pages.export {
        let Order { bill, address, status, chat } = &book[&row["order_id"]];
        let chat = chat.map(|chat| format!("{}:{}", CHATS[chat].channel, CHATS[chat].id));
        let amounts = ["delivery_fee", "discount", "total"].map(|column| dong(&row[column]));
        let agrees = bill.lines.are_listed_in(&row["items"])
            && amounts == [bill.fee, bill.discount, bill.total]
            && Status::of(&row["status"]) == Some(*status)
            && row["address"] == address.replace(PICK_UP, "")
            && row["chat_id"] == chat.unwrap_or_default();
        ensure!(agrees, "the export has {row:?}, and Orders {:?}", book[&row["order_id"]]);
        ensure!(bill.adds_up(), "this does not add up: {bill:?}");
    }
    let sold = pages.export.iter().filter(|row| Status::of(&row["status"]).unwrap().is_revenue());
    let revenue: i64 = sold.map(|row| dong(&row["total"])).sum();
    ensure!(pages.revenue() == revenue, "the revenue is {revenue}, not {}", pages.revenue());
    Ok(())
}

/// Needs attention has a card for each placed order and waiting change, and a conversation one for a draft that
/// staff can still confirm.
pub fn cards_agree(pages: &Pages, ledger: &Ledger) -> Check {
    let placed = ledger.book.iter().filter(|(_, order)| order.status == Status::Placed);
    let due = BTreeMap::from_iter(placed.map(|(number, it)| (number.clone(), it.bill.clone())));
    let (changes, orders): (Vec<_>, Vec<_>) =
        pages::cards(&pages.needs_attention).partition(|card| card.is_waiting_change());
    let shown = BTreeMap::from_iter(orders.iter().filter_map(|it| it.number().zip(it.result())));
    let agrees = shown == due && orders.len() == due.len() && changes.len() == ledger.waiting.len();
    ensure!(
        agrees,
        "Needs attention has {shown:?} and {} changes, not {due:?} and {:?}",
        changes.len(),
        ledger.waiting
    );

    conversation_agrees(pages, ledger)
}

fn conversation_agrees(pages: &Pages, ledger: &Ledger) -> Check {
    let (chat, draft) = (pages.chat, &ledger.drafts[pages.chat]);
    let changes = pages.cards().filter(|card| card.is_waiting_change());
    let shown = Vec::from_iter(changes.filter_map(|card| card.number()));
    let due = Vec::from_iter(ledger.waiting_in(chat).filter_map(|change| change.number()));
    ensure!(shown == due, "chat {chat} waits for changes to {due:?}, and staff see {shown:?}");

    let shows = |card: &Card, change: &Summary| {
        let due = ledger.result_of(change).map(|order| order.bill.without_notes());
        card.number().as_deref() == change.number()
            && card.result().map(|it| it.without_notes()) == due
    };
    for (card, change) in pages.cards().filter(Card::is_waiting_change).zip(ledger.waiting_in(chat))
    {
        let due = ledger.result_of(change);
        ensure!(shows(&card, change), "{change:?} makes {due:?}, and staff see {}", card.0);
    }

    let card = pages.cards().find(|card| card.is_draft());
    let agrees = match draft {
        None => card.is_none(),
        Some(Summary { ask: Ask::Order { bill, .. }, .. }) => {
            card.as_ref().and_then(Card::result).as_ref() == Some(bill)
        }
        Some(change) if ledger.result_of(change).is_none() => card.is_none(),
        Some(change) => card.as_ref().is_some_and(|card| shows(card, change)),
    };
    ensure!(agrees, "the draft is {draft:?}, and staff see {:?}", card.map(|card| card.0));
    Ok(())
}

/// The open orders that come with a customer's message.
pub fn orders_shown_to_model(turn: &Turn, chat: usize) -> Book {
    let order = |note: &str| {
        let note = note.split(']').next()?;
        let status = Status::of(note.split_once(" is ")?.1.split(':').next()?)?;
        let (bill, address) = (told::bill(note), told::address(note)?);
        Some((number_in(note)?, Order { bill, address, status, chat: Some(chat) }))
    };
    turn.question().split("[This chat's order ").skip(1).map(|note| order(note).unwrap()).collect()
}

/// The revised order of each waiting change that comes with a customer's message. Other requests have none.
fn changes_shown_to_model(turn: &Turn) -> Vec<Option<Bill>> {
    let revised = |note: &str| note.split(']').next().filter(|it| it.contains('•')).map(told::bill);
    turn.question().split("[Staff have yet to decide").skip(1).map(revised).collect()
}

/// Whether this call to the model is right for one of these chats. Each thing that it is told may be from before
/// or after staff's tap.
pub fn model_agrees(turn: &Turn, chats: &[usize], ledgers: [&Ledger; 2]) -> Check {
    let books = ledgers.map(|ledger| &ledger.book);
    let shows_open_orders = |chat: usize, book: &Book| {
        let mut open = book.clone();
        open.retain(|_, order| order.chat == Some(chat) && order.status.is_open());
        orders_shown_to_model(turn, chat) == open
    };
    let agrees = chats.iter().any(|&chat| books.iter().any(|book| shows_open_orders(chat, book)));
    ensure!(agrees, "the model was told {:?} of {books:?}", turn.question());
    let revised = |change: &Summary| match &change.ask {
        Ask::Revision { bill, .. } => Some(bill.clone()),
        _ => None,
    };
    let shown = changes_shown_to_model(turn);
    let agrees = chats.iter().any(|&chat| {
        ledgers.iter().any(|it| Vec::from_iter(it.waiting_in(chat).map(revised)) == shown)
    });
    ensure!(agrees, "the model was told {:?} of {:?}", turn.question(), ledgers[1].waiting);
    for call in turn.calls().iter().filter(|call| call.tool == "get_order" && !call.is_error) {
        let agrees = books.iter().any(|book| lookup_agrees(&call.json(), book));
        ensure!(agrees, "the model was told {} of {books:?}", call.result);
    }
    Ok(())
}

fn lookup_agrees(found: &Value, book: &Book) -> bool {
    let field = |name| found[name].as_str().unwrap_or_default();
    // A phone alone is shown no number.
    number_in(field("order_id")).is_none_or(|number| {
        book.get(&number).is_some_and(|Order { bill, status, .. }| {
            bill.lines.without_notes().are_listed_in(field("items"))
                && dong(field("total")) == bill.total
                && Status::of(field("status")) == Some(*status)
        })
    })
}
