//! A bank's transfer: the order that it pays, or its place on staff's list. Wake the worker after each step.

use jiff::SignedDuration;

use super::{Payments, Recorded, memo};
use crate::{
    domain::{
        BookedOrder, LedgerEntry, OrderUpdate, Transfer, TransferId, TransferSource,
        TransferStatus, TransferWrite, audit::Event,
    },
    store::{StoreError, UpdateOutcome},
};

/// A transfer is stored for at least this long, which outlasts any service's redeliveries.
const MIN_TRANSFERS_KEPT: SignedDuration = SignedDuration::from_hours(5 * 24);

impl Payments<'_> {
    /// Stores a transfer once, and pays the order that its memo names. True if the transfer has an order.
    pub async fn receive(&self, transfer: Transfer) -> Result<bool, StoreError> {
        loop {
            let named = self.order_named_by(&transfer).await?;
            let number = named.as_ref().map_or("", |order| order.number.as_str());
            let fingerprint = Some(format!("{} {} {number}", transfer.reference, transfer.amount));
            // This may be the very money that staff saw in the bank's app and recorded, so they judge it.
            let order = named.filter(|order| {
                !order.ledger.has_payment_by_hand() || transfer.amount <= order.left_to_pay()
            });
            let (mut update, status) = match &order {
                Some(order) => {
                    let update = self.money_in(order, transfer.amount, Some(&transfer.id), None);
                    (update.await?, TransferStatus::Matched)
                }
                None => {
                    let event = Event::Payment {
                        amount: transfer.amount,
                        order_id: None,
                        transfer: Some(transfer.id.clone()),
                        staff: None,
                    };
                    (OrderUpdate::of_shop(event), TransferStatus::Unmatched)
                }
            };
            update.transfer = Some(TransferWrite {
                fingerprint: fingerprint.filter(|_| !transfer.reference.is_empty()),
                ..self.transfer_write(transfer.clone(), TransferSource::Bank, status)
            });
            match self.store.update_order(update).await? {
                UpdateOutcome::Made => return Ok(order.is_some()),
                UpdateOutcome::Repeated => {
                    let stored = self.store.transfer(&transfer.id).await?;
                    let is_matched = |stored: Transfer| stored.status == TransferStatus::Matched;
                    return Ok(stored.map_or(order.is_some(), is_matched));
                }
                // Someone changed the order meanwhile.
                UpdateOutcome::Outdated => {}
            }
        }
    }

    /// Pays an order with a listed transfer.
    pub async fn attach(
        &self,
        transfer: Transfer,
        order: &BookedOrder,
        staff: &str,
    ) -> Result<Recorded, StoreError> {
        let update = self.money_in(order, transfer.amount, Some(&transfer.id), Some(staff)).await?;
        let write = self.transfer_write(transfer, TransferSource::List, TransferStatus::Matched);
        self.save(OrderUpdate { transfer: Some(write), ..update }).await
    }

    /// Takes a transfer off the list without counting it. It stays known, so that a redelivery counts nothing.
    pub async fn put_aside(&self, transfer: Transfer, staff: &str) -> Result<Recorded, StoreError> {
        let event = Event::TransferPutAside {
            amount: transfer.amount,
            transfer: transfer.id.clone(),
            staff: staff.to_owned(),
        };
        let write = self.transfer_write(transfer, TransferSource::List, TransferStatus::PutAside);
        self.save(OrderUpdate { transfer: Some(write), ..OrderUpdate::of_shop(event) }).await
    }

    /// The write that lists the transfer of an undone entry again. `None` if the entry was made by hand.
    pub(super) async fn detach(
        &self,
        entry: &LedgerEntry,
        order: &BookedOrder,
    ) -> Result<Option<TransferWrite>, StoreError> {
        let Some(id) = &entry.transfer else { return Ok(None) };
        let transfer = self.store.transfer(id).await?.unwrap_or_else(|| expired(id, entry));
        let status = TransferStatus::Detached(order.number.clone());
        Ok(Some(self.transfer_write(transfer, TransferSource::Order, status)))
    }

    /// The order that a transfer pays. `None` unless it went into the shop's account and its memo holds exactly
    /// one number of the book.
    async fn order_named_by(&self, transfer: &Transfer) -> Result<Option<BookedOrder>, StoreError> {
        let ours = self.profile.payment.as_ref().map(|payment| payment.account.as_str());
        if !transfer
            .accounts
            .iter()
            .any(|account| ours.is_some_and(|ours| ours.eq_ignore_ascii_case(account)))
        {
            return Ok(None);
        }
        let mut named = Vec::new();
        for number in memo::candidates(&transfer.memo) {
            named.extend(self.store.booked(&number).await?);
        }
        Ok(named.pop().filter(|_| named.is_empty()))
    }

    fn transfer_write(
        &self,
        transfer: Transfer,
        source: TransferSource,
        status: TransferStatus,
    ) -> TransferWrite {
        let mut transfer = Transfer { status, ..transfer };
        if !transfer.status.is_listed() {
            transfer.memo.clear();
        }
        let kept_for = self.settings.store.retention.max(MIN_TRANSFERS_KEPT);
        TransferWrite { transfer, source, fingerprint: None, kept_for }
    }
}

/// What an order's ledger still knows of a transfer that is no longer stored.
fn expired(id: &TransferId, entry: &LedgerEntry) -> Transfer {
    Transfer {
        id: id.clone(),
        amount: entry.amount,
        memo: String::new(),
        accounts: Vec::new(),
        reference: String::new(),
        received_at: entry.at,
        status: TransferStatus::Matched,
    }
}
