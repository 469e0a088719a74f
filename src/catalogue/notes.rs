//! Noticing that a line's note asks for something that costs money. A note is never priced.

use indexmap::IndexSet;

use super::Catalogue;
use crate::domain::{
    Dong, Item,
    text::{fold_words, has_any_phrase},
};

/// A word this long, such as "cheese", names an option by itself. No Vietnamese syllable that is common in notes is.
const MIN_TELLING_WORD: usize = 6;
const SIZE_WORDS: [&str; 3] = ["size", "sz", "upsize"];

impl Catalogue {
    /// The priced options, and sizes, that these lines mention only in their notes.
    pub fn unpaid_in_notes(&self, items: &[Item]) -> IndexSet<&str> {
        let choices = self.options.groups().iter().flat_map(|group| &group.choices);
        let priced = choices.filter(|choice| choice.price > Dong(0));
        let mut found = IndexSet::new();
        for (item, note) in items.iter().filter_map(|item| Some((item, item.note.as_ref()?))) {
            let (words, paid_for) = (fold_words(note), fold_words(&item.full_name()));
            let is_unpaid = |name: &String| {
                has_any_phrase(&words, &[name]) && !has_any_phrase(&paid_for, &[name])
            };
            let named =
                priced.clone().filter(|choice| short_names(&choice.name).iter().any(is_unpaid));
            found.extend(named.map(|choice| &*choice.label));

            let has_dearer = self.offer(item.id()).is_some_and(|offer| {
                offer.product.variants.iter().any(|other| other.price > offer.variant.price)
            });
            found.extend((has_dearer && has_any_phrase(&words, &SIZE_WORDS)).then_some("size"));
        }
        found
    }
}

/// Folded: the whole name, its first two words, and its long words. "Trân châu đen" is often just "trân châu".
fn short_names(name: &str) -> Vec<String> {
    let folded = fold_words(name);
    let words: Vec<_> = folded.split(' ').collect();
    let long = words.iter().filter(|word| word.len() >= MIN_TELLING_WORD).map(ToString::to_string);
    let names = long.chain([words[..words.len().min(2)].join(" "), folded.clone()]);
    names.filter(|name| !name.is_empty()).collect()
}
