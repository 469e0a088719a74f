//! What the order book must hold, worked out from the summaries that were confirmed and from staff's taps.

mod answers;
mod summary;
mod taps;

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
};

pub use self::summary::Summary;
use super::{
    Check,
    consent::Consent,
    customers::CHATS,
    order::{Bill, Book, Lines, Order, PICK_UP, Status},
    shop::{ITEMS, Shop},
    staff::Deed,
    told::{Ask, News, Said},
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
    /// The chats whose draft the model has asked to drop in this step.
    pub model_drops: BTreeSet<usize>,
    /// What chats must be told in this step of staff's decisions on their changes.
    pub news_due: Vec<(usize, News)>,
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
            model_drops: BTreeSet::new(),
            news_due: Vec::new(),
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
        for chat in take(&mut ledger.model_drops) {
            let [was, is] =
                [self, &ledger].map(|it| it.drafts[chat].as_ref().map(|draft| draft.id));
            ensure!(is.is_none() || is != was, "the draft that the model dropped still stands");
        }
        for number in book.keys().chain(ledger.book.keys()) {
            let [is, due] = [book, &ledger.book].map(|book| book.get(number));
            ensure!(is == due, "{number} is {is:?}, but what was confirmed makes it {due:?}");
        }
        Ok(ledger)
    }

    /// What staff's approval would make of the order that this change is about. `None` if they cannot approve.
    pub fn result_of(&self, change: &Summary) -> Option<Order> {
        change.applied_to(&self.book[change.number()?])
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
        let before = self.book[number].clone();
        let mut order =
            self.result_of(change).ok_or(format!("{change:?} cannot be made to {before:?}"))?;
        let is_own = order.chat == Some(change.chat);
        if let Some(shown) = on_card {
            let is_as_shown = match is_own {
                true => shown == order.bill,
                false => shown.without_notes() == order.bill.without_notes(),
            };
            ensure!(is_as_shown, "staff's card showed {shown:?}, not {order:?}");
            // Another chat sees no notes, so only the card says which units keep them.
            order.bill = shown;
        }
        match change.ask {
            Ask::Cancellation => self.outcomes.push("cancellation carried out"),
            Ask::Revision { .. } => {
                let [was, is] = [&before, &order].map(|it| change.view_of(it).0);
                let (total, difference) = (Some(is.total), is.lines.minus(&was.lines));
                let news = News { number: number.to_owned(), total, difference, ..News::default() };
                self.news_due.push((change.chat, news));
                let is_on_top = self.is_outdated(change);
                self.outcomes.extend(is_on_top.then_some("change approved on top of an edit"));
            }
            _ => {}
        }
        self.outcomes.extend((!is_own).then_some("change from another chat approved"));
        self.rewrite(number, order);
        Ok(())
    }

    /// An order is being made again if it was ready and gains an item, or changes between pick-up and delivery.
    fn rewrite(&mut self, number: &str, mut order: Order) {
        let before = &self.book[number];
        let changes_way = (order.address == PICK_UP) != (before.address == PICK_UP);
        let gains = order.bill.lines.minus(&before.bill.lines).0.values().any(|it| it.quantity > 0);
        if order.status == Status::Ready && (changes_way || gains)
            || order.status == Status::OutForDelivery && changes_way
        {
            order.status = Status::BeingMade;
        }
        *self.edits.entry(number.to_owned()).or_default() += 1;
        self.book.insert(number.to_owned(), order);
    }

    fn edits_of(&self, number: &str) -> usize {
        self.edits.get(number).copied().unwrap_or_default()
    }
}
