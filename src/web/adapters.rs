//! Finding the adapter that knows a platform's request, while the owner may be changing its secrets.

use std::sync::Arc;

use strum::VariantArray;

use crate::{
    channel::{Adapter, Rejection, host},
    domain::Channel,
    shop::Shop,
    store::StoreError,
};

/// The result of parsing a request with an adapter. `None` if no adapter takes such requests.
pub type Reading<T> = Option<Result<T, Rejection>>;

/// Reads a webhook's request with each adapter in turn, until one gives a value that `is_wanted`.
///
/// The adapters in use for the channels that share the webhook come first, then any with secrets that were
/// stored since. If none gives a wanted value, the result with the highest [`Rank`] is returned.
pub async fn read_with_any<T>(
    shop: &Shop,
    webhook: Channel,
    read: impl AsyncFn(Arc<dyn Adapter>) -> Reading<T>,
    is_wanted: impl Fn(&T) -> bool,
) -> Result<Reading<T>, StoreError> {
    let rank = |reading: &Reading<T>| match reading {
        None => Rank::Unread,
        Some(Err(Rejection::Forged)) => Rank::Forged,
        Some(Err(_)) => Rank::Rejected,
        Some(Ok(value)) if is_wanted(value) => Rank::Wanted,
        Some(Ok(_)) => Rank::Unwanted,
    };
    let channels = Channel::VARIANTS.iter().filter(|&&channel| host(channel) == webhook);
    let in_use = Vec::from_iter(channels.map(|&channel| (channel, shop.channels.get(channel))));
    let mut best = None;
    let mut finds_wanted = async |adapter| {
        let reading = read(adapter).await;
        if rank(&reading) > rank(&best) {
            best = reading;
        }
        rank(&best) == Rank::Wanted
    };
    for adapter in in_use.iter().filter_map(|(_, adapter)| adapter.clone()) {
        if finds_wanted(adapter).await {
            return Ok(best);
        }
    }
    for (channel, tried) in &in_use {
        for adapter in shop.newer_adapters(*channel, tried.as_ref()).await? {
            if finds_wanted(adapter).await {
                return Ok(best);
            }
        }
    }
    Ok(best)
}

/// How useful an adapter's result is, least useful first.
#[derive(PartialEq, PartialOrd)]
enum Rank {
    Unread,
    Rejected,
    Forged,
    Unwanted,
    Wanted,
}
