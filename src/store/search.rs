//! Searching for conversations by who the customer is.

use serde_json::json;
use strum::VariantArray;

use super::{Conversation, Store, StoreError, entry::name_terms};
use crate::domain::{Channel, CustomerId, OrderNumber, Phone, text::fold_words};

impl Store {
    /// By a customer's id, the start of any word of their name, a phone or an order number; newest first.
    pub async fn find_conversations(&self, query: &str) -> Result<Vec<Conversation>, StoreError> {
        let query = query.trim();
        let on_any_channel =
            Channel::VARIANTS.iter().filter_map(|&channel| CustomerId::new(channel, query).ok());
        let customers: Vec<_> = query.parse().into_iter().chain(on_any_channel).collect();
        // The space ends a term, so these two match only whole.
        let phone = query.parse::<Phone>().ok().map(|phone| format!("{phone} "));
        let number = query.parse::<OrderNumber>().ok().map(|number| format!("{number} "));
        let name = name_terms(&fold_words(query)).into_iter().next();
        let terms: Vec<_> = [phone, number, name].into_iter().flatten().collect();
        let mut found = self.look_up(json!({ "customers": customers, "terms": terms })).await?;
        found.sort_by_key(|conversation| std::cmp::Reverse(conversation.last_heard));
        Ok(found)
    }
}
