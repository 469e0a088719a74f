//! Numbering a new order.

use std::time::Duration;

use tokio::time::timeout;

use crate::{
    domain::{BOOK_PREFIX, OrderNumber},
    orders::Orders,
    store::{Store, StoreError},
};

/// How long the shop's own system gets to say whether it has a number. The prefix already makes a clash
/// unlikely, so a system that is slow or down is not waited for.
const CLASH_TIMEOUT: Duration = Duration::from_millis(500);

/// A number that neither the book nor the shop's own system has.
pub async fn unused_number(store: &Store, orders: &Orders) -> Result<OrderNumber, StoreError> {
    loop {
        let number = store.next_order_number().await?;
        if !matches!(timeout(CLASH_TIMEOUT, orders.by_number(&number)).await, Ok(Ok(Some(_)))) {
            return Ok(number);
        }
    }
}

/// The number of an order in a trial chat. It looks like the book's, which never gives it out.
pub fn trial_number() -> OrderNumber {
    format!("{BOOK_PREFIX}1000-000").parse().expect("it is a number")
}
