//! A summary that a customer was shown: a draft, or once confirmed a change that waits for staff.

use jiff::Timestamp;

use crate::order_property::{
    order::{Bill, Lines, Order, PICK_UP},
    shop::delivery_fee,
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
                bill.adds_up() && self.view_of(&subject.was).0.lines.plus(difference) == bill.lines
            }
            (_, subject) => subject.is_some(),
        }
    }
}
