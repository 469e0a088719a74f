//! A summary that a customer was shown: a draft, or once confirmed a change that waits for staff.

use jiff::Timestamp;

use crate::order_property::{
    order::{Bill, Lines, Order, PICK_UP, Status},
    shop::{STAFF_FEE, delivery_fee},
    told::Ask,
};

#[derive(Clone, Debug)]
pub struct Summary {
    pub id: usize,
    pub chat: usize,
    pub ask: Ask,
    /// The order that it would change.
    pub subject: Option<Subject>,
    /// The id of the waiting change that it would withdraw.
    pub withdraws: Option<usize>,
    pub shown_at: Timestamp,
}

#[derive(Clone, Debug)]
pub struct Subject {
    pub number: String,
    pub was: Order,
    /// How often it had been changed by then.
    pub edits: usize,
}

impl Summary {
    pub fn number(&self) -> Option<&str> {
        self.subject.as_ref().map(|subject| &*subject.number)
    }

    /// The bill and the address. Another chat sees no notes, and only whether there is an address.
    pub fn view_of(&self, order: &Order) -> (Bill, Option<String>) {
        let address = Some(order.address.clone());
        match order.chat == Some(self.chat) {
            true => (order.bill.clone(), address),
            false => (order.bill.without_notes(), address.filter(|it| it == PICK_UP)),
        }
    }

    /// What staff's approval makes of the order as it is `now`. `None` if they cannot approve.
    pub fn applied_to(&self, now: &Order) -> Option<Order> {
        let (lines, address) = match &self.ask {
            Ask::Cancellation if now.status.is_in_shop() || now.status == Status::Cancelled => {
                return Some(Order { status: Status::Cancelled, ..now.clone() });
            }
            _ if !now.status.is_in_shop() => return None,
            Ask::Addition(added) => (now.bill.lines.plus(added), now.address.clone()),
            Ask::Revision { bill, address, .. } => {
                let (was, is) = (self.view_of(&self.subject.as_ref()?.was), self.view_of(now));
                let address = match address.as_ref() == Some(&now.address) {
                    true => None,
                    false => merged(&was.1, address, &is.1)?,
                };
                (
                    merged(&was.0.lines, &bill.lines, &is.0.lines)?,
                    address.unwrap_or(now.address.clone()),
                )
            }
            _ => return None,
        };
        let fee = match now.bill.fee {
            _ if address == PICK_UP => 0,
            STAFF_FEE => STAFF_FEE,
            _ => delivery_fee(lines.amount()),
        };
        let discount = now.bill.discount;
        let bill = Bill { total: lines.amount() - discount + fee, lines, fee, discount };
        Some(Order { bill, address, ..now.clone() })
    }

    /// What it would sell, by item. Units that an order already has are not sold again.
    pub fn added_units(&self) -> Lines {
        let mut added = match &self.ask {
            Ask::Order { bill, .. } => bill.lines.without_notes(),
            Ask::Revision { difference: lines, .. } | Ask::Addition(lines) => lines.without_notes(),
            Ask::Cancellation | Ask::Withdrawal => Lines::default(),
        };
        added.0.retain(|_, units| units.quantity > 0);
        added
    }

    pub fn is_consistent(&self) -> bool {
        match (&self.ask, &self.subject) {
            (Ask::Order { bill, address }, _) => {
                let fee = if address == PICK_UP { 0 } else { delivery_fee(bill.lines.amount()) };
                bill.adds_up() && bill.fee == fee
            }
            (Ask::Revision { difference, bill, .. }, Some(subject)) => {
                let in_shop = Order { status: Status::BeingMade, ..subject.was.clone() };
                let is_priced = self.applied_to(&in_shop).is_some_and(|it| it.bill == *bill);
                is_priced && self.view_of(&subject.was).0.lines.plus(difference) == bill.lines
            }
            (_, subject) => subject.is_some(),
        }
    }
}

/// One part of an order, with both the asker's change and any made since. `None` if they altered it differently.
fn merged<T: Clone + PartialEq>(was: &T, asked: &T, is: &T) -> Option<T> {
    let mut altered = [asked, is].into_iter().filter(|&it| it != was);
    let first = altered.next().unwrap_or(was);
    altered.all(|other| other == first).then(|| first.clone())
}
