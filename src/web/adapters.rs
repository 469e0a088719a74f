//! Finding the adapter that knows a platform's request, while the owner may be changing its secrets.

use std::sync::Arc;

use strum::VariantArray;

use crate::{
    channel::{Adapter, Rejection, host},
    domain::Channel,
    shop::Shop,
    store::StoreError,
};

/// What an adapter makes of a request. `None` if no adapter takes such requests.
pub type Reading<T> = Option<Result<T, Rejection>>;

/// Reads a request to a channel's webhook with the adapters of the channels that share it, and then with
/// newer ones, until one finds something that `is_wanted`. Otherwise the best reading counts.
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

/// How much a reading tells, least first.
#[derive(PartialEq, PartialOrd)]
enum Rank {
    Unread,
    Rejected,
    Forged,
    Unwanted,
    Wanted,
}
