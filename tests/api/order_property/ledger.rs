//! What the order book must hold, worked out from the summaries that were confirmed and from staff's taps.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
};

use jiff::{SignedDuration, Timestamp};

use super::{
    Check,
    consent::Consent,
    customers::CHATS,
    order::{Bill, Book, Lines, Order, PICK_UP, Status},
    shop::{Shop, delivery_fee},
    staff::Deed,
    told::{Ask, Obstacle, Said},
};
use crate::support::clock;

const CONFIRM_WITHIN: SignedDuration = SignedDuration::from_mins(30);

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

#[derive(Clone, Debug)]
pub struct Summary {
    pub id: usize,
    pub chat: usize,
    pub ask: Ask,
    /// The order that it would change.
    pub subject: Option<Subject>,
    /// The id of the waiting change that it would withdraw.
    withdraws: Option<usize>,
    shown_at: Timestamp,
}

#[derive(Clone, Debug)]
pub struct Subject {
    pub number: String,
    was: Order,
    edits: usize,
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

    pub fn waiting_in(&self, chat: usize) -> impl Iterator<Item = &Summary> {
        self.waiting.iter().filter(move |change| change.chat == chat)
    }

    fn hear(&mut self, chat: usize, said: Said, repeats_draft: bool) -> Check {
        match said {
            Said::Summary { ask, number } => self.show(chat, ask, number, repeats_draft)?,
            Said::Placed(number) => self.place(chat, number, Status::Placed)?,
            Said::Accepted(number) if !self.book.contains_key(&number) => {
                self.place(chat, number, Status::BeingMade)?
            }
            Said::Cancelled(number) if self.book[&number].status == Status::Cancelled => {}
            Said::Cancelled(_) | Said::ChangedAtOnce => self.change_at_once(chat)?,
            Said::RequestSent => {
                let change = self.confirm(chat)?;
                ensure!(!self.is_made_at_once(&change), "staff were asked for {change:?}");
                self.replace_waiting(&change);
                self.waiting.push(change);
                self.outcomes.push("request sent");
            }
            Said::Withdrawn => {
                let withdrawal = self.confirm(chat)?;
                ensure!(withdrawal.ask == Ask::Withdrawal, "a request went for {withdrawal:?}");
                self.waiting.retain(|change| Some(change.id) != withdrawal.withdraws);
                self.outcomes.push("request withdrawn");
            }
            Said::Dropped => {
                self.answered(chat, false)?;
                self.drafts[chat] = None;
                self.outcomes.push("draft dropped");
            }
            Said::Refused(obstacle) => {
                let draft = self.answered(chat, true)?;
                let is_true = self.obstacles(&draft).contains(&obstacle);
                ensure!(is_true, "{obstacle:?} is no reason to refuse {draft:?}");
                use Obstacle::*;
                if matches!(obstacle, PriceChanged | Expired) {
                    self.consents[chat].clear();
                }
                self.drafts[chat]
                    .take_if(|_| matches!(obstacle, LeftTheShop | OrderChanged | AlreadyDecided));
                self.outcomes.push("yes refused or asked again");
            }
            Said::OldButton => self.outcomes.push("old button"),
            Said::Accepted(_) | Said::Entered(_) => {}
        }
        Ok(())
    }

    fn show(&mut self, chat: usize, ask: Ask, number: Option<String>, repeats: bool) -> Check {
        self.summaries_shown += 1;
        let (id, shown_at) = (self.summaries_shown, clock::now());
        let draft = match self.drafts[chat].take() {
            Some(earlier) if repeats => Summary { id, shown_at, ask, ..earlier },
            _ => {
                self.consents[chat].retain(|consent| consent.is_certain);
                ensure!(
                    self.consents[chat].is_empty(),
                    "a new summary came before the answer to the last"
                );
                let about_it = |change: &&Summary| change.number() == number.as_deref();
                let last_waiting = self.waiting_in(chat).filter(about_it).last();
                let subject = number.map(|number| Subject {
                    was: self.book[&number].clone(),
                    edits: self.edits_of(&number),
                    number,
                });
                let withdraws = last_waiting.map(|change| change.id);
                Summary { id, chat, ask, subject, withdraws, shown_at }
            }
        };
        ensure!(draft.is_consistent(), "this summary does not add up: {draft:?}");
        self.drafts[chat] = Some(draft);
        Ok(())
    }

    /// The chat's draft, which the customer must have given this answer to.
    fn answered(&mut self, chat: usize, confirms: bool) -> Result<Summary, String> {
        let draft = self.drafts[chat].clone().ok_or("a draft was settled that does not stand")?;
        let consents = &mut self.consents[chat];
        let is_given = consents.first().is_some_and(|consent| consent.confirms == confirms);
        ensure!(is_given, "no answer that counts settled {draft:?}");
        consents.remove(0);
        Ok(draft)
    }

    /// Spends the chat's draft on the customer's yes.
    fn confirm(&mut self, chat: usize) -> Result<Summary, String> {
        let draft = self.answered(chat, true)?;
        let obstacles = self.obstacles(&draft);
        ensure!(obstacles.is_empty(), "a yes was taken despite {obstacles:?}: {draft:?}");
        self.drafts[chat] = None;
        Ok(draft)
    }

    /// Every reason to refuse a yes to this summary now, or to ask again.
    fn obstacles(&self, draft: &Summary) -> Vec<Obstacle> {
        let (shop, added) = (&self.shop, draft.added_units());
        let is_sold_out = added.0.keys().any(|item| shop.sold_out.contains(&**item));
        let is_mispriced = added
            .0
            .iter()
            .any(|(item, units)| units.amount != units.quantity * shop.prices[&**item]);
        let subject = draft.subject.as_ref();
        let has_left = subject.is_some_and(|it| !self.book[&it.number].status.is_in_shop());
        let is_withdrawal = draft.ask == Ask::Withdrawal;
        let is_decided = self.waiting.iter().all(|change| Some(change.id) != draft.withdraws);
        let all = [
            (Obstacle::SoldOut, is_sold_out),
            (Obstacle::PriceChanged, is_mispriced),
            (Obstacle::Expired, clock::now().duration_since(draft.shown_at) > CONFIRM_WITHIN),
            (Obstacle::LeftTheShop, has_left && !is_withdrawal),
            (Obstacle::OrderChanged, self.is_outdated(draft)),
            (Obstacle::AlreadyDecided, is_decided && is_withdrawal),
        ];
        all.into_iter().filter_map(|(obstacle, holds)| holds.then_some(obstacle)).collect()
    }

    /// Whether it revises an order that no longer looks as it did to this chat.
    fn is_outdated(&self, change: &Summary) -> bool {
        let (Ask::Revision { .. }, Some(subject)) = (&change.ask, &change.subject) else {
            return false;
        };
        self.edits_of(&subject.number) != subject.edits
            && change.view_of(&self.book[&subject.number]) != change.view_of(&subject.was)
    }

    fn place(&mut self, chat: usize, number: String, status: Status) -> Check {
        let draft = self.confirm(chat)?;
        let is_automatic = status == Status::BeingMade;
        self.book_draft(draft, number.clone(), status)?;
        let is_small = self.book[&number].bill.total < self.shop.auto_accept_under;
        ensure!(is_small || !is_automatic, "{number} is too large to accept automatically");
        self.outcomes.push(if is_automatic { "accepted automatically" } else { "placed" });
        Ok(())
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

    fn is_made_at_once(&self, change: &Summary) -> bool {
        let order = change.number().map(|number| &self.book[number]);
        order.is_some_and(|order| order.status == Status::Placed && order.chat == Some(change.chat))
    }

    fn change_at_once(&mut self, chat: usize) -> Check {
        let change = self.confirm(chat)?;
        ensure!(self.is_made_at_once(&change), "staff were not asked for {change:?}");
        let cancels = change.ask == Ask::Cancellation;
        self.outcomes.push(if cancels { "cancelled at once" } else { "changed at once" });
        self.replace_waiting(&change);
        self.make(&change, None)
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
            Ask::Cancellation => order.status = Status::Cancelled,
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

    fn staff_did(&mut self, deed: Deed, new_number: Option<String>) -> Check {
        let new_number = new_number.ok_or("nobody was told the new order's number");
        match deed {
            Deed::SetStatus { number, shown, status } => {
                ensure!(self.book[&number] == shown, "{number} was no longer as staff saw it");
                let decides = shown.status == Status::Placed;
                self.outcomes.push(if decides { "order decided" } else { "order moved" });
                self.book.insert(number, Order { status, ..shown });
            }
            Deed::Edit { number, shown, bill, address } => {
                let order = self.book[&number].clone();
                let is_as_shown = (&order.bill, &order.address) == (&shown.bill, &shown.address);
                ensure!(is_as_shown, "the edit of {number} undid another change");
                self.rewrite(&number, Order { bill, address, ..order });
                self.outcomes.push("order edited");
            }
            Deed::Enter { order, draft, nonce } => {
                ensure!(self.forms_saved.insert(nonce), "one form made two orders");
                draft.map(|id| self.take_draft(id)).transpose()?;
                self.add_order(new_number?, order)?;
                self.outcomes.push("order entered");
            }
            Deed::DecideChange { id, approves, on_card } => {
                let place = self.waiting.iter().position(|change| change.id == id);
                let change = self.waiting.remove(place.ok_or("that change no longer waited")?);
                if approves {
                    self.make(&change, on_card)?;
                    self.outcomes.push("change approved");
                }
            }
            Deed::ConfirmDraft { id, on_card } => {
                let draft = self.take_draft(id)?;
                self.outcomes.push("draft confirmed by staff");
                if draft.subject.is_none() {
                    return self.book_draft(draft, new_number?, Status::BeingMade);
                }
                self.replace_waiting(&draft);
                self.make(&draft, on_card)?;
            }
            Deed::SoldOut(item, true) => _ = self.shop.sold_out.insert(item),
            Deed::SoldOut(item, false) => _ = self.shop.sold_out.remove(item),
            Deed::PauseShop(_) | Deed::LeavesOrdersAlone => {}
        }
        Ok(())
    }

    fn take_draft(&mut self, id: usize) -> Result<Summary, String> {
        let draft = self.drafts.iter_mut().find_map(|draft| draft.take_if(|it| it.id == id));
        draft.ok_or("staff confirmed a draft that no longer stood".to_owned())
    }
}

impl Summary {
    pub fn number(&self) -> Option<&str> {
        self.subject.as_ref().map(|subject| &*subject.number)
    }

    /// The bill and the address. Another chat sees no notes, and only whether there is an address.
    fn view_of(&self, order: &Order) -> (Bill, Option<String>) {
        let address = Some(order.address.clone());
        match order.chat == Some(self.chat) {
            true => (order.bill.clone(), address),
            false => (order.bill.without_notes(), address.filter(|it| it == PICK_UP)),
        }
    }

    /// What it would sell, by item. Units that an order already has are not sold again.
    fn added_units(&self) -> Lines {
        let mut added = match &self.ask {
            Ask::Order { bill, .. } => bill.lines.without_notes(),
            Ask::Revision { difference: lines, .. } | Ask::Addition(lines) => lines.without_notes(),
            Ask::Cancellation | Ask::Withdrawal => Lines::default(),
        };
        added.0.retain(|_, units| units.quantity > 0);
        added
    }

    fn is_consistent(&self) -> bool {
        match (&self.ask, &self.subject) {
            (Ask::Order { bill, address }, _) => {
                let fee = if address == PICK_UP { 0 } else { delivery_fee(bill.lines.amount()) };
                bill.adds_up() && bill.fee == fee
            }
            (Ask::Revision { difference, bill, .. }, Some(subject)) => {
                bill.adds_up() && self.view_of(&subject.was).0.lines.plus(difference) == bill.lines
            }
            (_, subject) => subject.is_some(),
        }
    }
}
