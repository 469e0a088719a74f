//! The shop file's menu, and finding an item by what a customer calls it.

use indexmap::IndexMap;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use crate::domain::{Dong, text::fold_words};

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Menu(IndexMap<String, Listing>);

#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "write a price in whole đồng, such as 25000, or { price = 25000, also = [\"another name\"] }"
)]
enum Listing {
    Price(Dong),
    Named(Named),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Named {
    price: Dong,
    #[serde(default)]
    also: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct MenuItem<'a> {
    pub name: &'a str,
    pub price: Dong,
    /// The owner's other names for it.
    pub also: &'a [String],
}

impl Menu {
    pub fn items(&self) -> impl ExactSizeIterator<Item = MenuItem<'_>> {
        self.0.iter().map(|(name, listing)| match listing {
            Listing::Price(price) => MenuItem { name, price: *price, also: &[] },
            Listing::Named(Named { price, also }) => MenuItem { name, price: *price, also },
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The items that go by this name. Diacritics count only where they tell items apart: dừa is not dứa.
    pub fn called(&self, name: &str) -> Vec<MenuItem<'_>> {
        let matching = |spell: fn(&str) -> String| -> Vec<_> {
            let wanted = spell(name);
            let has_name = |item: &MenuItem| {
                spell(item.name) == wanted || item.also.iter().any(|other| spell(other) == wanted)
            };
            self.items().filter(has_name).collect()
        };
        let exact = matching(|name| name.trim().to_lowercase().nfc().collect());
        if exact.is_empty() { matching(fold_words) } else { exact }
    }
}
