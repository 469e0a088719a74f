//! Finding products and passages by what a customer or staff typed.

use std::sync::Arc;

use super::{Product, documents::Passage};
use crate::domain::text::fold_words;

#[derive(Debug, Default)]
pub struct Index {
    products: Vec<String>,
    passages: Vec<String>,
}

/// Places in the products and the passages that the index was built from, best first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hits {
    pub products: Vec<usize>,
    pub passages: Vec<usize>,
}

impl Index {
    pub fn new(products: &[Arc<Product>], passages: &[Passage]) -> Self {
        let words = |product: &Arc<Product>| {
            let codes = product.variants.iter().flat_map(|variant| &variant.code);
            let texts = [&product.name].into_iter().chain(&product.also).chain(&product.code);
            texts.chain(codes).map(|text| fold_words(text) + " ").collect()
        };
        Self {
            products: products.iter().map(words).collect(),
            passages: passages.iter().map(|passage| fold_words(&passage.text)).collect(),
        }
    }

    pub fn search(&self, query: &str) -> Hits {
        let query = fold_words(query);
        let best = |texts: &[String], most| {
            let shared = |text: &String| {
                query
                    .split(' ')
                    .take(40)
                    .filter(|word| text.split(' ').any(|it| it == *word))
                    .count()
            };
            let least = query.split(' ').count().min(2);
            let mut found: Vec<_> =
                (0..texts.len()).filter(|&at| shared(&texts[at]) >= least).collect();
            found.sort_by_key(|&at| std::cmp::Reverse(shared(&texts[at])));
            found.into_iter().take(most).collect()
        };
        Hits { products: best(&self.products, 5), passages: best(&self.passages, 3) }
    }

    pub fn filter(&self, query: &str) -> Vec<usize> {
        let query = fold_words(query);
        let has_all = |&at: &usize| query.split(' ').all(|word| self.products[at].contains(word));
        (0..self.products.len()).filter(has_all).collect()
    }
}
