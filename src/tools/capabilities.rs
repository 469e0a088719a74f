//! What a shop can do, which decides the tools that its model gets.

use crate::{config::Profile, orders::Orders};

#[derive(Clone, Copy, PartialEq)]
pub struct Capabilities {
    /// There are orders to look up: from a source, an upload or the built-in book.
    pub has_orders: bool,
    pub takes_orders: bool,
    /// The shop names a bank account for the orders that it takes.
    pub takes_transfers: bool,
    pub has_pictures: bool,
    /// There are products or documents beyond what the prompt holds.
    pub has_search: bool,
    /// The turn answers a public comment, where nobody can be called.
    pub is_for_comment: bool,
}

impl Capabilities {
    /// Whatever the shop can do, under a comment the model can only search.
    pub const FOR_COMMENT: Self = Self {
        has_orders: false,
        takes_orders: false,
        takes_transfers: false,
        has_pictures: false,
        has_search: true,
        is_for_comment: true,
    };

    /// Without `orders`, only the shop file counts.
    pub fn of(profile: &Profile, orders: Option<&Orders>) -> Self {
        let takes_orders = profile.takes_orders();
        let has_upload = orders.is_some_and(Orders::uses_upload);
        Self {
            has_orders: profile.orders.is_some() || has_upload || takes_orders,
            takes_orders,
            takes_transfers: takes_orders && profile.payment.is_some(),
            has_pictures: !profile.pictures.is_empty() || profile.catalogue.has_pictures(),
            has_search: profile.catalogue.is_searched(),
            is_for_comment: false,
        }
    }
}
