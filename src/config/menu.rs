//! The shop file's menu, and finding an item by what a customer calls it.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use crate::domain::{Dong, text::fold_words};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "IndexMap<String, Listing>")]
pub struct Menu {
    listings: IndexMap<String, Listing>,
    /// For each of `SPELLINGS`, from a name so spelled to the places of its items.
    places: [HashMap<String, Vec<usize>>; 2],
}

/// The ways to compare names, the stricter first.
const SPELLINGS: [fn(&str) -> String; 2] =
    [|name| name.trim().to_lowercase().nfc().collect(), fold_words];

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
        self.listings.iter().map(item)
    }

    pub fn is_empty(&self) -> bool {
        self.listings.is_empty()
    }

    /// The items that go by this name. Diacritics count only where they tell items apart: dừa is not dứa.
    pub fn called(&self, name: &str) -> Vec<MenuItem<'_>> {
        let found =
            SPELLINGS.iter().zip(&self.places).find_map(|(spell, places)| places.get(&spell(name)));
        found
            .into_iter()
            .flatten()
            .filter_map(|&place| self.listings.get_index(place))
            .map(item)
            .collect()
    }
}

impl From<IndexMap<String, Listing>> for Menu {
    fn from(listings: IndexMap<String, Listing>) -> Self {
        let places = SPELLINGS.map(|spell| {
            let mut places = HashMap::<_, Vec<_>>::new();
            for (place, MenuItem { name, also, .. }) in listings.iter().map(item).enumerate() {
                let names = also.iter().map(String::as_str).chain([name]);
                for spelled in names.map(spell).collect::<HashSet<_>>() {
                    places.entry(spelled).or_default().push(place);
                }
            }
            places
        });
        Self { listings, places }
    }
}

fn item<'a>((name, listing): (&'a String, &'a Listing)) -> MenuItem<'a> {
    match listing {
        Listing::Price(price) => MenuItem { name, price: *price, also: &[] },
        Listing::Named(Named { price, also }) => MenuItem { name, price: *price, also },
    }
}
