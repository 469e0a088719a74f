//! Search and the reading of documents, on any text.

use std::sync::Arc;

use proptest::{collection::vec, prelude::*, string::string_regex};
use shopbot::catalogue::{
    Product,
    documents::{Passage, read_document},
    search::Index,
};

use crate::seeded;

/// Goods, chatter, parts of addresses and codes, and anything else.
const WORD: &str = "(áo|ao|thun|dừa|dứa|bạn|bàn|cảm ơn|đổi trả|size|M|đơn|quận|ts|cafe|AT|0901|[0-9]{1,3}|[a-z]{1,9}|\\PC{1,3})";

/// A bare `&str` would be compiled again for every value.
fn matching(pattern: &str) -> impl Strategy<Value = String> + use<> {
    string_regex(pattern).unwrap()
}

fn text(most_words: usize) -> impl Strategy<Value = String> {
    vec((matching(WORD), matching("[ ,.-]? ?")).prop_map(|(word, gap)| word + &gap), 0..most_words)
        .prop_map(|it| it.concat())
}

/// Each has a letter in its name and in its code.
fn product() -> impl Strategy<Value = Arc<Product>> {
    ("(áo|ok|bạn|q|[a-z]{2,6})", text(6), "[A-Z]{1,3}[-. ]?[0-9]{0,4}(-[A-Z]{1,3})?", text(12))
        .prop_map(|(first, rest, code, description)| {
            let (name, code) = (format!("{first} {rest}"), Some(code));
            Arc::new(Product { name, code, description: Some(description), ..Product::default() })
        })
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_product_is_found_by_its_own_name_and_code(products in vec(product(), 1..6)) {
        let index = Index::new(&products, &[]);
        for (at, product) in products.iter().enumerate() {
            let code = product.code.clone().unwrap();
            for query in [&product.name, &code, &code.to_lowercase().replace(['-', '.', ' '], "")] {
                prop_assert!(index.search(query).products.contains(&at), "search for {query:?}");
                prop_assert!(index.filter(query).contains(&at), "filter by {query:?}");
            }
        }
    }

    #[test]
    fn any_query_gets_a_few_hits_and_none_twice(
        products in vec(product(), 0..20),
        texts in vec(text(12), 0..8),
        query in text(90),
    ) {
        let passage = |text| Passage { document: "a.md".into(), heading: None, text };
        let passages: Vec<_> = texts.into_iter().map(passage).collect();
        let hits = Index::new(&products, &passages).search(&query);
        for (found, most, count) in [(hits.products, 5, products.len()), (hits.passages, 3, passages.len())] {
            let valid = (0..count).filter(|at| found.contains(at)).count();
            prop_assert!(found.len() <= most && valid == found.len(), "{found:?}");
        }
    }

    #[test]
    fn no_passage_is_empty_or_too_long(
        pieces in vec(matching("(\n|\n\n|\n# |\n- |\\||\t|\n\\|-\\|-\\|\n|~~|<!--|ĐỔI TRẢ|\\PC{0,9}|[a-zế ]{300,800})"), 0..30),
        name in "a\\.(txt|md)",
    ) {
        for passage in read_document(&name, pieces.concat().as_bytes()).unwrap_or_default() {
            prop_assert!((1..=Passage::MAX_TEXT_CHARS).contains(&passage.text.chars().count()));
        }
    }
}
