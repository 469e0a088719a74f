//! Finding the adapter that knows a platform's request, while the owner may be changing its secrets.

use std::sync::Arc;

use crate::{
    channel::{Adapter, Rejection},
    domain::Channel,
    shop::Shop,
    store::StoreError,
};

/// What an adapter makes of a request. `None` if no adapter takes such requests.
pub type Reading<T> = Option<Result<T, Rejection>>;

/// Reads a request with the channel's adapter. Unless that finds something `is_wanted`, newer adapters
/// are asked too, and the best reading counts.
pub async fn read_with_any<T>(
    shop: &Shop,
    channel: Channel,
    read: impl AsyncFn(Arc<dyn Adapter>) -> Reading<T>,
    is_wanted: impl Fn(&T) -> bool,
) -> Result<Reading<T>, StoreError> {
    // These order from no reading, through a rejection and an unwanted value, to a wanted one.
    let rank = |reading: &Reading<T>| reading.as_ref().map(|it| it.as_ref().ok().map(&is_wanted));
    let in_use = shop.channels.get(channel);
    let mut best = match &in_use {
        Some(adapter) => read(adapter.clone()).await,
        None => None,
    };
    if rank(&best) == Some(Some(true)) {
        return Ok(best);
    }
    for adapter in shop.newer_adapters(channel, in_use.as_ref()).await? {
        let reading = read(adapter).await;
        if rank(&reading) > rank(&best) {
            best = reading;
        }
    }
    Ok(best)
}
