//! Finding products and passages by what a customer or staff typed.
//!
//! A message is split into `words`. `roles` tells its subjects from chatter, `codes` finds product codes
//! in it, and `terms` respells it as the shop would. `ranking` scores a `corpus` against the terms.
//! `products` and `passages` then keep only what was plausibly meant, since every hit costs tokens.

mod abbreviations;
mod codes;
mod corpus;
mod passages;
mod phrases;
mod products;
mod ranking;
mod roles;
mod terms;
mod vocabulary;
mod words;

use std::{collections::HashSet, sync::Arc};

use self::{codes::Codes, corpus::Corpus, roles::Message, words::Word};
use super::{Product, documents::Passage};

/// The rest of a longer query is not read.
const MAX_QUERY_BYTES: usize = 2000;
const MAX_FILTER_WORDS: usize = 30;

#[derive(Debug, Default)]
pub struct Index {
    products: Corpus,
    codes: Codes,
    passages: Corpus,
}

/// Places in the products and the passages that the index was built from, best first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hits {
    pub products: Vec<usize>,
    pub passages: Vec<usize>,
}

impl Index {
    pub fn new(products: &[Arc<Product>], passages: &[Passage]) -> Self {
        Self {
            products: products::corpus(products),
            codes: Codes::new(products),
            passages: passages::corpus(passages),
        }
    }

    /// At most 5 products and 3 passages for a customer's whole message or the model's query.
    /// Chatter, an address and a follow-up that names nothing find none.
    pub fn search(&self, query: &str) -> Hits {
        let message = Message::read(words_of(query));
        let codes = self.codes.mentions(&message.tokens);
        let terms = terms::of_message(&message, &codes, &self.products.vocabulary);
        let found = products::find(&self.products, &message, &terms, codes);
        let passages = passages::find(&self.passages, &message, terms, found.rest);
        Hits { products: found.products, passages }
    }

    /// For staff's search box: every product that has the code or all of the words, best first.
    /// The code and the last word may be unfinished. A query without words finds every product, in order.
    pub fn filter(&self, query: &str) -> Vec<usize> {
        let mut words = words_of(query);
        words.truncate(MAX_FILTER_WORDS);
        let Some((last, finished)) = words.split_last() else {
            return (0..self.products.len()).collect();
        };
        let vocabulary = &self.products.vocabulary;
        let mut fits: Vec<_> = finished.iter().map(|word| vocabulary.spellings(word)).collect();
        fits.push(vocabulary.completions(last));
        let tallies = self.products.tally(fits.iter().map(|fits| (&fits[..], 1.0)));
        let has_all = |&product: &usize| usize::from(tallies[product].words) == words.len();
        let mut by_words: Vec<_> = (0..tallies.len()).filter(has_all).collect();
        by_words.sort_by(|&a, &b| tallies[b].score.total_cmp(&tallies[a].score));
        let (by_code, by_start_of_code) = self.codes.exact_and_longer(&words);
        distinct(by_code.into_iter().chain(by_words).chain(by_start_of_code)).collect()
    }
}

fn words_of(query: &str) -> Vec<Word> {
    words::split(&query[..query.floor_char_boundary(MAX_QUERY_BYTES)])
}

fn distinct(places: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    let mut seen = HashSet::new();
    places.filter(move |&place| seen.insert(place))
}
