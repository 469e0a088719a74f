//! What a visitor does next to take an order to "paid": accept it as staff, then play the bank.

use serde::Serialize;

use crate::{
    domain::{CustomerId, Dong, Stage},
    payments::memo,
    sandbox::{Bubble, Customers, Transfer},
    store::StoreError,
};

#[derive(Serialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum NextStep {
    /// An order waits for staff in the console.
    Accept,
    /// The chat's newest QR code is still to be paid.
    Pay { amount: String },
}

impl Customers {
    pub(super) async fn next_step(
        &self,
        customer: &CustomerId,
    ) -> Result<Option<NextStep>, StoreError> {
        if let Some(transfer) = self.transfer_asked_of(customer)
            && self.is_due(&transfer).await?
        {
            return Ok(Some(NextStep::Pay { amount: transfer.amount.to_string() }));
        }
        let open = self.store.open_orders_of(customer).await?;
        Ok(open.iter().any(|order| order.stage == Stage::Placed).then_some(NextStep::Accept))
    }

    /// The transfer that a bank's app would make of the chat's newest QR code.
    pub(super) fn transfer_asked_of(&self, customer: &CustomerId) -> Option<Transfer> {
        self.thread(customer).bubbles.iter().rev().find_map(transfer_in)
    }

    async fn is_due(&self, transfer: &Transfer) -> Result<bool, StoreError> {
        let Some(number) = memo::candidates(&transfer.memo).pop() else { return Ok(false) };
        let order = self.store.booked(&number).await?;
        Ok(order.is_some_and(|order| order.left_to_pay() == transfer.amount))
    }
}

/// Reads a transfer from a QR picture's address, `/pay/<amount>/<memo>/…`. The id comes from the bubble, so
/// paying it twice is one transfer.
fn transfer_in(bubble: &Bubble) -> Option<Transfer> {
    let mut path = bubble.picture.as_deref()?.strip_prefix("/pay/")?.split('/');
    let (amount, memo) = (Dong(path.next()?.parse().ok()?), path.next()?.to_owned());
    Some(Transfer { id: bubble.time.as_microsecond(), amount, memo })
}
