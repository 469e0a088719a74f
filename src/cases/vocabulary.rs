//! The shop's own words, which are no customer's name or address.

use std::collections::HashSet;

use super::{
    cues::PUBLIC_NAMES,
    words::{Word, starts, words},
};
use crate::config::Profile;

/// A word as long as this is no Vietnamese syllable, so it is known by itself.
const MIN_FOREIGN_WORD_CHARS: usize = 7;

/// The words of the shop's name, information, products, zones and promotions, all folded.
#[derive(Default)]
pub struct Vocabulary {
    words: HashSet<String>,
    /// Neighbouring words, and words that stand alone. One syllable proves little: "hoa" is in a dress and a name.
    phrases: HashSet<String>,
    owners_capitals: HashSet<String>,
}

impl Vocabulary {
    pub fn of(profile: &Profile) -> Self {
        let products = profile.catalogue.products().iter().flat_map(|product| {
            let variants = product.variants.iter().flat_map(|it| it.code.iter().chain([&it.name]));
            product.also.iter().chain(&product.code).chain([&product.name]).chain(variants)
        });
        let texts = [&profile.name, &profile.info].into_iter().chain(products);
        let mut all = Self::default();
        for text in texts.chain(profile.delivery_zones.keys()).chain(profile.promotions.keys()) {
            let words = words(text);
            let alone = words
                .iter()
                .filter(|it| words.len() == 1 || it.folded.len() >= MIN_FOREIGN_WORD_CHARS);
            all.phrases
                .extend(alone.map(|word| word.folded.clone()).chain(words.windows(2).map(pair)));
            all.words.extend(words.into_iter().map(|word| word.folded));
        }
        all
    }

    pub fn add_capitals(&mut self, text: &str) {
        let capitals = words(text).into_iter().filter(|word| word.is_capitalised);
        self.owners_capitals.extend(capitals.map(|word| word.folded));
    }

    pub fn has(&self, folded: &str) -> bool {
        self.words.contains(folded)
    }

    /// Whether these start with one of the shop's phrases.
    pub fn starts(&self, words: &[Word]) -> bool {
        words.first().is_some_and(|first| self.phrases.contains(&first.folded))
            || words.get(..2).is_some_and(|two| self.phrases.contains(&pair(two)))
    }

    /// Whether the word at `at` is part of something that is not a person.
    pub fn explains_capital(&self, words: &[Word], at: usize) -> bool {
        let is_public = |from: usize| {
            starts(&words[from..], PUBLIC_NAMES).is_some_and(|count| from + count > at)
        };
        self.owners_capitals.contains(&words[at].folded)
            || self.starts(&words[at..])
            || at > 0 && self.phrases.contains(&pair(&words[at - 1..=at]))
            || (at.saturating_sub(2)..=at).any(is_public)
    }
}

fn pair(two: &[Word]) -> String {
    format!("{} {}", two[0].folded, two[1].folded)
}
