//! The payments and refunds of one order.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Dong, PayBy, TransferId};

/// Oldest first. An entry is never removed, so its index names it for good.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger(Vec<LedgerEntry>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LedgerEntry {
    pub kind: EntryKind,
    pub amount: Dong,
    pub at: Timestamp,
    /// `None` for money that staff recorded by hand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transfer: Option<TransferId>,
    /// How the order was to be paid until a transfer came, so that undoing the transfer can restore that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pay_by_before: Option<PayBy>,
    /// It was a mistake, and no longer counts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_undone: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EntryKind {
    Payment,
    Refund,
}

impl LedgerEntry {
    pub fn by_hand(kind: EntryKind, amount: Dong) -> Self {
        let at = Timestamp::now();
        Self { kind, amount, at, transfer: None, pay_by_before: None, is_undone: false }
    }
}

impl Ledger {
    pub fn received(&self) -> Dong {
        self.sum(EntryKind::Payment)
    }

    pub fn refunded(&self) -> Dong {
        self.sum(EntryKind::Refund)
    }

    pub fn paid(&self) -> Dong {
        self.received() - self.refunded()
    }

    /// Rises with every entry and every undoing, so it tells whether a page or a read is out of date.
    pub fn revision(&self) -> usize {
        self.0.len() + self.0.iter().filter(|entry| entry.is_undone).count()
    }

    /// Whether staff have recorded a payment by hand, which a bank may yet report.
    pub fn has_payment_by_hand(&self) -> bool {
        self.counted().any(|entry| entry.kind == EntryKind::Payment && entry.transfer.is_none())
    }

    pub fn first_transfer(&self) -> Option<&LedgerEntry> {
        self.counted().find(|entry| entry.transfer.is_some())
    }

    /// The entries that staff can undo, each with its index. A payment that has been refunded is not among them,
    /// since more would have gone back than came in.
    pub fn undoable(&self) -> impl Iterator<Item = (usize, &LedgerEntry)> {
        let paid = self.paid();
        self.0.iter().enumerate().filter(move |(_, entry)| {
            !entry.is_undone && (entry.kind == EntryKind::Refund || entry.amount <= paid)
        })
    }

    pub fn record(&mut self, entry: LedgerEntry) {
        self.0.push(entry);
    }

    /// Undoes an entry and gives it. `None` unless it is [undoable](Self::undoable).
    pub fn undo(&mut self, index: usize) -> Option<LedgerEntry> {
        self.undoable().find(|(undoable, _)| *undoable == index)?;
        self.0[index].is_undone = true;
        Some(self.0[index].clone())
    }

    fn counted(&self) -> impl Iterator<Item = &LedgerEntry> {
        self.0.iter().filter(|entry| !entry.is_undone)
    }

    fn sum(&self, kind: EntryKind) -> Dong {
        self.counted().filter(|entry| entry.kind == kind).map(|entry| entry.amount).sum()
    }
}
