//! Numbering a new order.

use std::time::Duration;

use tokio::time::timeout;

use crate::{
    domain::{BOOK_PREFIX, OrderNumber},
    orders::Orders,
    store::{Store, StoreError},
};

/// The prefix alone makes a clash unlikely, so an order system that is slow or down holds an order up only this long.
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
