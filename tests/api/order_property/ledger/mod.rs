//! What the order book must hold, worked out from the summaries that were confirmed and from staff's taps.

mod answers;
mod summary;
mod taps;

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
};

use self::summary::Summary;
use super::{
    Check,
    consent::Consent,
    customers::CHATS,
    order::{Bill, Book, Lines, Order, PICK_UP, Status},
    shop::{ITEMS, Shop},
    staff::Deed,
    told::{Ask, Said},
};

#[derive(Clone)]
pub struct Ledger {
    pub book: Book,
    pub shop: Shop,
    pub drafts: [Option<Summary>; CHATS.len()],
    /// The confirmed changes that staff have yet to decide, oldest first.
    pub waiting: Vec<Summary>,
    /// By chat, the answers to its draft that have been given in this step and not yet acted on.
    pub consents: [Vec<Consent>; CHATS.len()],
    /// The orders whose notes another chat's change has moved in this step, unseen by it.
    pub notes_unknown: BTreeSet<String>,
    /// The lines that each order was confirmed with.
    pub first_lines: BTreeMap<String, Lines>,
    pub outcomes: Vec<&'static str>,
    edits: BTreeMap<String, usize>,
    forms_saved: BTreeSet<String>,
    summaries_shown: usize,
}

/// One thing that happened in a step.
#[derive(Clone, Debug)]
pub enum Event {
    Told {
        chat: usize,
        said: Said,
        repeats_draft: bool,
    },
    /// A tap that the console said it had carried out, with the number of the order that it made.
    Done {
        deed: Box<Deed>,
        new_number: Option<String>,
    },
}

impl Ledger {
    pub fn new(shop: Shop) -> Self {
        Self {
            shop,
            book: Book::new(),
            drafts: Default::default(),
            waiting: Vec::new(),
            consents: Default::default(),
            notes_unknown: BTreeSet::new(),
            first_lines: BTreeMap::new(),
            outcomes: Vec::new(),
            edits: BTreeMap::new(),
            forms_saved: BTreeSet::new(),
            summaries_shown: 0,
        }
    }

    /// The ledger after these events, if the rules allow them and they lead to just this book.
    pub fn after(&self, events: &[Event], book: &Book) -> Result<Self, String> {
        let mut ledger = self.clone();
        for event in events.iter().cloned() {
            match event {
                Event::Told { chat, said, repeats_draft } => {
                    ledger.hear(chat, said, repeats_draft)?
                }
                Event::Done { deed, new_number } => ledger.staff_did(*deed, new_number)?,
            }
        }
        let mut unused = take(&mut ledger.consents).into_iter().flatten();
        ensure!(unused.all(|consent| !consent.is_certain), "an answer that counts was ignored");
        for number in book.keys().chain(ledger.book.keys()) {
            let comparable = |order: &Order| match ledger.notes_unknown.contains(number) {
                true => Order { bill: order.bill.without_notes(), ..order.clone() },
                false => order.clone(),
            };
            let [is, due] = [book, &ledger.book].map(|book| book.get(number).map(comparable));
            ensure!(is == due, "{number} is {is:?}, but what was confirmed makes it {due:?}");
        }
        Ok(Self { book: book.clone(), notes_unknown: BTreeSet::new(), ..ledger })
    }

    /// An item that a yes to the chat's draft would sell.
    pub fn item_in_draft(&self, chat: usize) -> Option<&'static str> {
        let added = self.drafts[chat].as_ref()?.added_units();
        ITEMS.into_iter().find(|&item| added.0.contains_key(item))
    }

    pub fn waiting_in(&self, chat: usize) -> impl Iterator<Item = &Summary> {
        self.waiting.iter().filter(move |change| change.chat == chat)
    }

    /// Whether it revises an order that no longer looks as it did to this chat.
    fn is_outdated(&self, change: &Summary) -> bool {
        let (Ask::Revision { .. }, Some(subject)) = (&change.ask, &change.subject) else {
            return false;
        };
        self.edits_of(&subject.number) != subject.edits
            && change.view_of(&self.book[&subject.number]) != change.view_of(&subject.was)
    }

    fn book_draft(&mut self, draft: Summary, number: String, status: Status) -> Check {
        let Ask::Order { bill, address } = draft.ask else {
            return Err(format!("{number} was made from {draft:?}"));
        };
        self.add_order(number, Order { bill, address, status, chat: Some(draft.chat) })
    }

    fn add_order(&mut self, number: String, order: Order) -> Check {
        self.first_lines.insert(number.clone(), order.bill.lines.clone());
        ensure!(self.book.insert(number.clone(), order).is_none(), "{number} was given twice");
        Ok(())
    }

    /// Additions by phone alone stand side by side.
    fn replace_waiting(&mut self, change: &Summary) {
        let only_adds = |change: &Summary| matches!(change.ask, Ask::Addition(_));
        self.waiting.retain(|earlier| {
            (earlier.chat, earlier.number()) != (change.chat, change.number())
                || only_adds(earlier) && only_adds(change)
        });
    }

    /// Makes a confirmed change. `on_card` is the result that staff were shown.
    fn make(&mut self, change: &Summary, on_card: Option<Bill>) -> Check {
        let number = change.number().ok_or(format!("{change:?} is no change"))?;
        let mut order = self.book[number].clone();
        let is_cancelled_already =
            change.ask == Ask::Cancellation && order.status == Status::Cancelled;
        ensure!(order.status.is_in_shop() || is_cancelled_already, "{number} had left the shop");
        match &change.ask {
            Ask::Cancellation => {
                order.status = Status::Cancelled;
                self.outcomes.push("cancellation carried out");
            }
            Ask::Revision { bill, address, .. } => {
                let is_so_already = change.view_of(&order).0 == *bill;
                ensure!(is_so_already || !self.is_outdated(change), "{change:?} undid an edit");
                order.bill = bill.clone();
                order.address = address.clone().unwrap_or(order.address);
            }
            Ask::Addition(added) => {
                // The asker was not shown the fee or the total, so the card says what they become.
                let (lines, shown) = (order.bill.lines.plus(added), on_card.clone());
                order.bill = Bill { lines, ..shown.unwrap_or(order.bill) };
            }
            Ask::Order { .. } | Ask::Withdrawal => return Err(format!("{change:?} is no change")),
        }
        let is_as_shown = on_card.is_none_or(|it| it.without_notes() == order.bill.without_notes());
        ensure!(is_as_shown, "staff's card did not show {order:?}");
        if order.chat != Some(change.chat) {
            self.notes_unknown.insert(number.to_owned());
            self.outcomes.push("change from another chat approved");
        }
        self.rewrite(number, order);
        Ok(())
    }

    /// An order that was ready for one way of getting it is not yet ready for the other.
    fn rewrite(&mut self, number: &str, mut order: Order) {
        let changes_way = (order.address == PICK_UP) != (self.book[number].address == PICK_UP);
        if changes_way && matches!(order.status, Status::Ready | Status::OutForDelivery) {
            order.status = Status::BeingMade;
        }
        *self.edits.entry(number.to_owned()).or_default() += 1;
        self.book.insert(number.to_owned(), order);
    }

    fn edits_of(&self, number: &str) -> usize {
        self.edits.get(number).copied().unwrap_or_default()
    }
}
